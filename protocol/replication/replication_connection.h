#pragma once

#include "protocol/client/connection.h"
#include "protocol/client/read_pacer.h"
#include "protocol/replication/record.h"

namespace Tusk {

struct SystemIdentity
{
    QString systemId;
    qint64 timeline = 0;

    bool operator==(const SystemIdentity &) const = default;
};

/// One message of a running stream.
struct StreamMessage
{
    bool isKeepalive = false;
    bool wantsReply = false;
    Record record; ///< For a keepalive, only the sender's position and time.
};

/// What a Standby Status Update reports. With no flush position the server cannot count us as a standby.
struct StreamFeedback
{
    Lsn written;
    Lsn flushed;
};

/// A logical replication connection. The server runs one stream on it, ever.
class ReplicationConnection
{
public:
    static Result<std::unique_ptr<ReplicationConnection>> open(ConnectionConfig config, const Context &context);
    ~ReplicationConnection();

    Connection &connection() { return *m_connection; }
    Result<SystemIdentity> identifySystem(const Context &context);

    static QString createSlotCommand(const QString &name, const QString &plugin, bool temporary);
    static QString copySlotCommand(const QString &source, const QString &name, const QString &plugin);
    static QString startCommand(const QString &slot, Lsn from, const QMap<QString, QString> &options);

    /// Returns at once: the server answers only when the transactions that are open now have ended.
    void beginCreateSlot(const QString &name, const QString &plugin, bool temporary, const Context &context);
    /// Whether finishCreateSlot() has an answer to read.
    bool hasAnswer();
    /// The position from which the slot has every commit.
    Result<Lsn> finishCreateSlot(const Context &context);
    /// Makes a temporary copy, and returns its confirmed position.
    Result<Lsn> copySlot(const QString &source, const QString &name, const QString &plugin, const Context &context);
    Status dropSlot(const QString &name, const Context &context);

    Status start(const QString &slot, Lsn from, const QMap<QString, QString> &options, const Context &context);
    /// Fills `message` with the next one already received. False when readMore() is due.
    Result<bool> next(StreamMessage &message);
    /// Waits for more of the stream; returns early, with no error, at the deadline or once `interrupted` holds.
    Status readMore(const Context &context, const std::function<bool()> &interrupted);
    void report(const StreamFeedback &feedback);
    /// Ends the stream; once it returns, the server has acted on all that we reported.
    Status stop(const Context &context);

private:
    explicit ReplicationConnection(ConnectionPtr connection) : m_connection(std::move(connection)) {}
    Status handleOther(const Frame &frame);

    ConnectionPtr m_connection;
    ReadPacer m_pacer{8 << 10, 25ms};
    bool m_isCreatingSlot = false;
};

} // namespace Tusk
