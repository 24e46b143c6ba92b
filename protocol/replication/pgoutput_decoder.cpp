#include "protocol/replication/pgoutput_decoder.h"

#include "protocol/replication/builtin_types.h"
#include "protocol/replication/field_reader.h"

namespace Tusk {
namespace {

std::string_view schemaOrCatalog(std::string_view schema)
{
    return schema.empty() ? "pg_catalog" : schema;
}

std::unexpected<Error> malformed(const QString &what)
{
    return fail(Error::Kind::Protocol, tr("A pgoutput message is malformed: %1.").arg(what));
}

} // namespace

Result<Events> PgoutputDecoder::decodeMessage(const Record &record)
{
    if (record.payload.empty()) // PostgreSQL 10 sends this in place of an origin.
        return Events();
    FieldReader in(record.payload, m_trace);
    const Status read = readFields(in, in.letter("Message type"), record.lsn);
    if (!in.overran()) // Past the end every field reads as zero, which explains any other complaint.
        TUSK_CHECK(read);
    TUSK_CHECK(in.finish(kindName(m_event.kind)));
    if (!m_streamOrigins.empty()) [[unlikely]]
        carryStreamOrigin();
    if (m_event.is(ClosingKinds))
        m_transaction.isOpen = false;
    return oneEvent();
}

Status PgoutputDecoder::readFields(FieldReader &in, char tag, Lsn lsn)
{
    Event &event = m_event;
    switch (tag) {
    case 'I': return readRow(in, EventKind::Insert, lsn);
    case 'U': return readRow(in, EventKind::Update, lsn);
    case 'D': return readRow(in, EventKind::Delete, lsn);
    case 'T': return readTruncate(in, lsn);
    case 'R': readRelation(in, lsn); break;
    case 'Y': readType(in, lsn); break;
    case 'B': {
        const Lsn finalLsn = in.lsn("Final LSN");
        const Timestamp time = in.time("Commit time");
        openTransaction(in.number<quint32>("XID"), time, false);
        startEvent(EventKind::Begin, lsn).finalLsn = finalLsn;
        break;
    }
    case 'C': readCommitFields(in, startEvent(EventKind::Commit, lsn)); break;
    case 'O': {
        const Lsn originLsn = in.lsn("Commit LSN on the origin");
        m_transaction.origin = in.cString("Origin");
        startEvent(EventKind::Origin, lsn).finalLsn = originLsn;
        event.origin = m_transaction.origin;
        if (event.isStreamed)
            m_streamOrigins[event.xid] = m_transaction.origin;
        break;
    }
    case 'M':
        startChange(in, EventKind::Message, lsn).transactional = (in.number<quint8>("Flags") & 1) != 0;
        event.lsn = in.lsn("LSN");
        event.name = in.cString("Prefix");
        event.content = in.bytes("Content", in.number<quint32>("Length"));
        break;
    case 'S':
        openTransaction(in.number<quint32>("XID"), {}, true);
        startEvent(EventKind::StreamStart, lsn).firstSegment = in.number<quint8>("First segment") != 0;
        break;
    case 'E': startEvent(EventKind::StreamStop, lsn); break;
    case 'c':
        event = {.kind = EventKind::StreamCommit, .xid = in.number<quint32>("XID")};
        readCommitFields(in, event);
        break;
    case 'A':
        event = {.kind = EventKind::StreamAbort,
                 .xid = in.number<quint32>("XID"),
                 .subXid = in.number<quint32>("Subtransaction XID"),
                 .lsn = lsn};
        event.subXid = event.subXid == event.xid ? 0 : event.subXid;
        if (in.remaining() > 0) { // Only with streaming 'parallel'.
            event.lsn = in.lsn("Abort LSN");
            event.time = in.time("Abort time");
        }
        break;
    case 'b': {
        const Lsn prepareLsn = in.lsn("Prepare LSN");
        const Lsn endLsn = in.lsn("End LSN");
        const Timestamp time = in.time("Prepare time");
        openTransaction(in.number<quint32>("XID"), time, false);
        startEvent(EventKind::BeginPrepare, lsn).name = in.cString("GID");
        event.finalLsn = prepareLsn;
        event.endLsn = endLsn;
        break;
    }
    case 'P': readPrepare(in, EventKind::Prepare); break;
    case 'p': readPrepare(in, EventKind::StreamPrepare); break;
    case 'K': readPrepare(in, EventKind::CommitPrepared); break;
    case 'r':
        event = {.kind = EventKind::RollbackPrepared, .lsn = lsn};
        in.number<quint8>("Flags");
        event.finalLsn = in.lsn("Prepare end LSN");
        event.endLsn = in.lsn("Rollback end LSN");
        event.since = in.time("Prepare time");
        event.time = in.time("Rollback time");
        event.xid = in.number<quint32>("XID");
        event.name = in.cString("GID");
        break;
    default: return malformed(tr("its type, 0x%1, is unknown").arg(uint(quint8(tag)), 2, 16, QChar('0')));
    }
    return {};
}

void PgoutputDecoder::openTransaction(quint32 xid, Timestamp time, bool isStreamed)
{
    m_transaction = {.isOpen = true, .isStreamed = isStreamed, .xid = xid, .time = time};
}

void PgoutputDecoder::carryStreamOrigin()
{
    if (!m_event.is(kindMask(EventKind::StreamStart, EventKind::StreamCommit, EventKind::StreamAbort,
                             EventKind::StreamPrepare)))
        return;
    const auto found = m_streamOrigins.find(m_event.xid);
    if (found == m_streamOrigins.end())
        return;
    m_transaction.origin = found->second;
    m_event.origin = m_transaction.origin;
    if (m_event.is(OutcomeKinds) && m_event.subXid == 0)
        m_streamOrigins.erase(found);
}

Event &PgoutputDecoder::startChange(FieldReader &in, EventKind kind, Lsn lsn)
{
    Event &event = startEvent(kind, lsn);
    if (event.isStreamed) {
        const auto xid = in.number<quint32>("XID");
        event.subXid = xid == event.xid ? 0 : xid;
    }
    return event;
}

void PgoutputDecoder::readCommitFields(FieldReader &in, Event &event)
{
    in.number<quint8>("Flags");
    event.lsn = in.lsn("LSN");
    event.endLsn = in.lsn("End LSN");
    event.time = in.time("Time");
}

void PgoutputDecoder::readPrepare(FieldReader &in, EventKind kind)
{
    if (kind != EventKind::Prepare)
        m_transaction.isOpen = false;
    readCommitFields(in, startEvent(kind, {}));
    m_event.xid = in.number<quint32>("XID");
    m_event.name = in.cString("GID");
}

void PgoutputDecoder::readType(FieldReader &in, Lsn lsn)
{
    Event &event = startChange(in, EventKind::Type, lsn);
    event.id = in.number<quint32>("Type OID");
    event.content = schemaOrCatalog(in.cString("Schema"));
    event.name = in.cString("Name");
    m_typeNames[event.id] = event.content == "pg_catalog" ? builtinTypeName(event.name)
                                                          : std::string(event.content).append(".").append(event.name);
}

void PgoutputDecoder::readRelation(FieldReader &in, Lsn lsn)
{
    Event &event = startChange(in, EventKind::Relation, lsn);
    auto relation = std::make_shared<Relation>();
    relation->oid = in.number<quint32>("Relation OID");
    relation->schema = schemaOrCatalog(in.cString("Schema"));
    relation->name = in.cString("Name");
    relation->identity = in.letter("Replica identity");
    for (int left = in.number<quint16>("Columns"); left > 0 && !in.overran(); --left) {
        in.group("Column", [&] {
            Column &column = relation->columns.emplace_back();
            column.isKey = (in.number<quint8>("Flags") & 1) != 0;
            column.name = in.cString("Name");
            column.typeOid = in.number<quint32>("Type OID");
            column.typeModifier = in.number<qint32>("Type modifier");
            const auto described = m_typeNames.find(column.typeOid);
            column.type = described != m_typeNames.end() ? described->second : builtinTypeName(column.typeOid);
            if (column.type.empty())
                column.type = "oid " + std::to_string(column.typeOid);
            in.describeGroup(column.name);
        });
    }
    event.relation = relation.get();
    define(std::move(relation));
}

void PgoutputDecoder::define(std::shared_ptr<const Relation> relation)
{
    for (const Column &column : relation->columns)
        m_typeNames[column.typeOid] = column.type;
    m_binaryFormats.erase(relation->oid);
    m_lastRelation = nullptr;
    Decoder::define(std::move(relation));
}

Result<const Relation *> PgoutputDecoder::readRelationOid(FieldReader &in)
{
    const auto oid = in.number<quint32>("Relation OID");
    if (!m_lastRelation || m_lastRelation->oid != oid) {
        const auto found = m_relations.find(oid);
        if (found == m_relations.end())
            return malformed(tr("no Relation message has described OID %1").arg(oid));
        m_lastRelation = found->second.get();
    }
    return m_lastRelation;
}

Status PgoutputDecoder::readRow(FieldReader &in, EventKind kind, Lsn lsn)
{
    Event &event = startChange(in, kind, lsn);
    TUSK_TRY(relation, readRelationOid(in));
    event.relation = relation;

    char part = in.letter("Tuple type");
    if (kind != EventKind::Insert && (part == 'K' || part == 'O')) {
        event.beforeIsKey = part == 'K';
        TUSK_CHECK(readTuple(in, *relation, event.beforeIsKey, m_before));
        event.before = m_before.cells;
        if (kind == EventKind::Delete)
            return {};
        part = in.letter("Tuple type");
    }
    if (kind == EventKind::Delete || part != 'N')
        return malformed(tr("a row of %1 has the wrong kind of tuple").arg(toQString(relation->qualifiedName())));
    TUSK_CHECK(readTuple(in, *relation, false, m_after));
    event.after = m_after.cells;
    return {};
}

[[gnu::flatten]] Status PgoutputDecoder::readTuple(FieldReader &in, const Relation &relation, bool keyOnly,
                                                   Tuple &tuple)
{
    const size_t count = in.number<quint16>("Columns");
    if (count != relation.columns.size())
        return malformed(tr("a row has %1 columns, but %2 has %3")
                             .arg(QString::number(count), toQString(relation.qualifiedName()),
                                  QString::number(relation.columns.size())));

    tuple.cells.resize(count);
    bool isValid = true;
    for (size_t index = 0; index < count; ++index) {
        Cell &cell = tuple.cells[index];
        in.group(relation.columns[index].name, [&] {
            const char form = in.letter("Form");
            if (form == 't' || form == 'b') [[likely]] {
                cell = {.state = Cell::Value, .text = in.bytes("Value", in.number<quint32>("Length"))};
                if (form == 'b')
                    convertBinary(relation, index, tuple);
                in.describeGroup(cell.text);
            } else {
                // A key-only tuple has a placeholder, which looks like NULL, for every other column.
                cell = {.state = form == 'u'                                 ? Cell::Unchanged
                                 : keyOnly && !relation.columns[index].isKey ? Cell::NotSent
                                                                             : Cell::Null};
                isValid = isValid && (form == 'u' || form == 'n');
            }
        });
    }
    if (!isValid)
        return malformed(tr("a value of %1 is in an unknown form").arg(toQString(relation.qualifiedName())));
    return {};
}

void PgoutputDecoder::convertBinary(const Relation &relation, size_t column, Tuple &tuple)
{
    std::vector<BinaryFormat> &formats = m_binaryFormats[relation.oid];
    while (formats.size() < relation.columns.size())
        formats.emplace_back(relation.columns[formats.size()].type);
    if (tuple.converted.size() < formats.size())
        tuple.converted.resize(formats.size());

    Cell &cell = tuple.cells[column];
    std::string &text = tuple.converted[column];
    text.clear();
    cell.isUndecoded = !formats[column].append(cell.text, text);
    cell.text = text;
}

Status PgoutputDecoder::readTruncate(FieldReader &in, Lsn lsn)
{
    Event &event = startChange(in, EventKind::Truncate, lsn);
    auto left = in.number<quint32>("Relations");
    const auto options = in.number<quint8>("Options");
    event.cascade = (options & 1) != 0;
    event.restartIdentity = (options & 2) != 0;
    for (m_truncated.clear(); left > 0 && !in.overran(); --left) {
        TUSK_TRY(relation, readRelationOid(in));
        m_truncated.push_back(relation);
    }
    event.truncated = m_truncated;
    return {};
}

} // namespace Tusk
