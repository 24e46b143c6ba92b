#pragma once

#include "protocol/replication/event.h"

#include <unordered_map>

namespace Tusk {

/// One protocol field of a message, and where its bytes are in the payload.
struct MessageField
{
    QString name;
    QString value;
    qsizetype offset = 0;
    qsizetype size = 0;
    int depth = 0;
};

using Events = std::span<const Event>;

/// Turns records into events. This base handles our own record types, and shows a plugin's messages raw;
/// a subclass decodes one plugin's. See plugins.cpp.
class Decoder
{
public:
    virtual ~Decoder() = default;

    /// A record may hold no event, or many. They live until the next call.
    Result<Events> decode(const Record &record)
    {
        return record.type == Record::Type::Plugin ? decodeMessage(record) : decodeOwn(record);
    }

    /// While set, each decoded field is appended there.
    void traceInto(QList<MessageField> *fields) { m_trace = fields; }

protected:
    virtual Result<Events> decodeMessage(const Record &record);
    /// Makes this the definition of its OID.
    virtual void define(std::shared_ptr<const Relation> relation);

    /// Resets m_event to this kind, within the open transaction.
    Event &startEvent(EventKind kind, Lsn lsn);
    Events oneEvent() const { return {&m_event, 1}; }

    struct Transaction
    {
        bool isOpen = false;
        bool isStreamed = false;
        quint32 xid = 0;
        Timestamp time;
        std::string origin;
    };

    Transaction m_transaction;
    /// Of the streamed transactions that are open, by XID. Only the first segment names the origin.
    std::unordered_map<quint32, std::string> m_streamOrigins;
    std::unordered_map<quint32, std::shared_ptr<const Relation>> m_relations;
    QList<MessageField> *m_trace = nullptr;
    Event m_event;

private:
    Result<Events> decodeOwn(const Record &record);
};

/// The payload of a Gap record. `since` and `from` are the last time and position known to be whole.
QByteArray gapPayload(const QString &reason, Timestamp since, Lsn from = {});
/// The payload of the Transaction record that puts a decoder where it was for this event.
QByteArray transactionPayload(const Event &event);

} // namespace Tusk
