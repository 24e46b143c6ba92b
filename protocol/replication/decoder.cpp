#include "protocol/replication/decoder.h"

#include "protocol/replication/field_reader.h"
#include "protocol/wire/byte_writer.h"

namespace Tusk {

QByteArray gapPayload(const QString &reason, Timestamp since, Lsn from)
{
    return ByteWriter().int64(from.value).int64(since.micros).bytes(reason.toUtf8()).body();
}

QByteArray transactionPayload(const Event &event)
{
    return ByteWriter()
        .byte(char(event.inTransaction))
        .byte(char(event.isStreamed))
        .int32(event.xid)
        .int64(event.time.micros)
        .bytes(event.origin)
        .body();
}

Event &Decoder::startEvent(EventKind kind, Lsn lsn)
{
    m_event = {.kind = kind, .lsn = lsn};
    if (m_transaction.isOpen) {
        m_event.inTransaction = true;
        m_event.isStreamed = m_transaction.isStreamed;
        m_event.xid = m_transaction.xid;
        m_event.time = m_transaction.time;
        m_event.origin = m_transaction.origin;
    }
    return m_event;
}

void Decoder::define(std::shared_ptr<const Relation> relation)
{
    const quint32 oid = relation->oid;
    m_relations[oid] = std::move(relation);
}

Result<Events> Decoder::decodeMessage(const Record &record)
{
    startEvent(EventKind::Raw, record.lsn).content = FieldReader(record.payload, m_trace).rest("Payload");
    return oneEvent();
}

Result<Events> Decoder::decodeOwn(const Record &record)
{
    FieldReader in(record.payload, m_trace);
    switch (record.type) {
    case Record::Type::Notification:
    case Record::Type::Recovered:
        m_event = {.kind = EventKind::Notify,
                   .recovered = record.type == Record::Type::Recovered,
                   .id = in.number<quint32>("Sender's pid"),
                   .time = record.time,
                   .name = in.cString("Channel"),
                   .content = in.cString("Payload")};
        break;
    case Record::Type::Gap:
        m_event = {.kind = EventKind::Gap,
                   .lsn = in.lsn("Last whole position"),
                   .endLsn = record.lsn,
                   .time = record.time,
                   .since = in.time("Since"),
                   .content = in.rest("Reason")};
        break;
    case Record::Type::Superseded:
        m_transaction.isOpen = false;
        m_event = {
            .kind = EventKind::StreamAbort, .superseded = true, .xid = in.number<quint32>("XID"), .lsn = record.lsn};
        m_streamOrigins.erase(m_event.xid);
        break;
    case Record::Type::Definition: {
        TUSK_TRY(relation, Relation::fromDefinition(record.payload));
        define(relation);
        return Events();
    }
    case Record::Type::Transaction:
        m_transaction = {in.byte() != 0, in.byte() != 0, in.uint32(), {in.int64()}, std::string(in.ByteReader::rest())};
        if (!m_transaction.origin.empty() && (m_transaction.isStreamed || !m_transaction.isOpen))
            m_streamOrigins[m_transaction.xid] = m_transaction.origin;
        return in.finish("Transaction").transform([] { return Events(); });
    default: return fail(Error::Kind::Protocol, tr("A record has the unknown type %1.").arg(int(record.type)));
    }
    TUSK_CHECK(in.finish(kindName(m_event.kind)));
    return oneEvent();
}

} // namespace Tusk
