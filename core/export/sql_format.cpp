#include "core/export/sql_format.h"

#include "core/text/units.h"
#include "protocol/base/text.h"

namespace Tusk {

void SqlFormat::begin(const SourceInfo &source, TextBuffer &)
{
    m_source = source;
    m_statements = SqlStatements(m_direction, source.plugin);
}

void SqlFormat::writeHeader(TextBuffer &out)
{
    if (std::exchange(m_hasHeader, true))
        return;
    out << (m_direction == SqlDirection::Undo ? "-- Undoes committed changes, last first.\n"
                                              : "-- Replays committed changes.\n")
        << "-- What triggers and foreign keys did is among them. To keep those from acting again, first run:\n"
           "--   SET session_replication_role = replica;\n";
    if (m_source.plugin.name == "wal2json")
        out << "-- wal2json reports NaN and Infinity as NULL.\n";
    out << "SET client_encoding = " << (m_source.plugin.databaseEncoding == "SQL_ASCII" ? "'SQL_ASCII'" : "'UTF8'")
        << "; SET DateStyle = ISO; SET IntervalStyle = postgres; SET TimeZone = 'UTC'; SET extra_float_digits = 3;\n";
}

Status SqlFormat::write(const Record &, const Event &event, TextBuffer &out)
{
    if (event.kind != EventKind::Truncate || event.lsn != m_truncate.lsn)
        TUSK_CHECK(endTruncate());
    if (m_hasHadLoss && (event.is(kindMask(EventKind::Begin, EventKind::BeginPrepare)) || event.firstSegment))
        m_begunSinceLoss.insert(event.xid);

    if (event.is(RowKinds | kindMask(EventKind::Truncate, EventKind::Raw)))
        return addChange(event);
    if (event.is(kindMask(EventKind::Commit, EventKind::StreamCommit, EventKind::CommitPrepared))) {
        Status committed = commit(event, out);
        m_hasRefused = m_hasRefused || !committed;
        return committed;
    }
    if (isLoss(event)) {
        m_leftOut += qint64(std::exchange(m_pending, {}).size());
        m_begunSinceLoss.clear();
        m_hasHadLoss = true;
        m_lastLoss = toQString(event.content);
    } else if (const auto found = m_pending.find(event.xid);
               found != m_pending.end() && event.is(kindMask(EventKind::StreamAbort, EventKind::RollbackPrepared))) {
        if (event.subXid)
            found->second.aborted.insert(event.subXid);
        else
            m_pending.erase(found);
    }
    return {};
}

Status SqlFormat::addChange(const Event &event)
{
    const auto refusal = [&](const QString &why) { return fail(sqlRefusal(m_direction, event, why)); };
    Status written;
    m_text.clear();
    if (event.kind == EventKind::Raw) {
        written = refusal(tr("it is a message that Tuskscope cannot decode"));
        m_hasRefused = m_hasRefused || !event.inTransaction;
        if (!event.inTransaction)
            return written;
    } else if (event.kind != EventKind::Truncate) {
        written = m_statements.writeRow(event, m_text);
    } else if (m_direction == SqlDirection::Undo) {
        written = refusal(tr("the server did not send the old values"));
    } else {
        for (const Relation *relation : event.truncated)
            m_truncatedTables += (m_truncatedTables.empty() ? "" : ", ") + m_statements.target(*relation);
        m_truncate = event;
    }

    Pending &pending = m_pending[event.xid];
    if (!written && (pending.refusals.isEmpty() ||
                     (pending.refusals.last().first != event.subXid && pending.refusals.last().first != 0)))
        pending.refusals.append({event.subXid, written.error()});
    return m_text.size() > 0 && written ? pending.statements.append(event.subXid, m_text.view()) : Status();
}

Status SqlFormat::endTruncate()
{
    if (m_truncatedTables.empty())
        return {};
    return m_pending[m_truncate.xid].statements.append(
        m_truncate.subXid, "TRUNCATE " + std::exchange(m_truncatedTables, {}) +
                               (m_truncate.restartIdentity ? " RESTART IDENTITY;\n" : ";\n"));
}

Status SqlFormat::checkNoGapBetween()
{
    const std::optional<QString> loss = std::exchange(m_lastLoss, std::nullopt);
    if (!std::exchange(m_hasStatements, true) || !loss)
        return {};
    return fail(Error::Kind::Refused, tr("SQL across a gap would miss changes. The gap: %1").arg(*loss),
                tr("Choose the changes on one side of it, with a filter on lsn or time."));
}

Status SqlFormat::commit(const Event &event, TextBuffer &out)
{
    const bool isWhole = !m_hasHadLoss || m_begunSinceLoss.remove(event.xid);
    const auto entry = m_pending.extract(event.xid);
    if (entry.empty() || !isWhole) {
        m_leftOut += entry.empty() ? 0 : 1;
        return {};
    }
    const Pending &pending = entry.mapped();
    for (const auto &[subXid, refusal] : pending.refusals) {
        if (!pending.aborted.contains(subXid))
            return fail(refusal);
    }
    if (pending.statements.isEmpty())
        return {};
    TUSK_CHECK(checkNoGapBetween());

    const bool undoes = m_direction == SqlDirection::Undo;
    m_text.clear();
    (m_text << "-- Transaction ").number(event.xid);
    if (event.time)
        (m_text << ", committed ").write(event.time);
    m_text << '\n';
    if (!undoes) {
        writeHeader(out);
        out << '\n' << m_text.view() << "BEGIN;\n";
    }
    TUSK_CHECK(pending.statements.visit(false, [&](quint32 subXid, std::string_view statement) -> Status {
        if (pending.aborted.contains(subXid))
            return {};
        if (undoes)
            return m_undo.append(0, statement);
        out << statement;
        return drain();
    }));
    if (undoes)
        return m_undo.append(0, m_text.view());
    out << "COMMIT;\n";
    return {};
}

Status SqlFormat::finish(TextBuffer &out)
{
    m_leftOut += qint64(std::exchange(m_pending, {}).size());
    if (m_undo.isEmpty() || m_hasRefused)
        return {};
    writeHeader(out);
    out << "BEGIN;\n";
    TUSK_CHECK(m_undo.visit(true, [&](quint32, std::string_view statement) {
        out << statement;
        return drain();
    }));
    out << "COMMIT;\n";
    return {};
}

QStringList SqlFormat::notes() const
{
    if (m_leftOut == 0)
        return {};
    return {tr("Left out of the SQL: %1 not seen whole, from begin to commit.")
                .arg(formatCount(m_leftOut, tr("transaction"), tr("transactions")))};
}

} // namespace Tusk
