#include "core/doctor/backlog.h"

#include "core/event/event_text.h"
#include "core/export/sql_statements.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"
#include "protocol/base/text.h"

#include <QElapsedTimer>

namespace Tusk::Doctor {
namespace {

PendingChange::Tuple tupleOf(std::span<const Cell> cells)
{
    PendingChange::Tuple tuple;
    tuple.values.reserve(qsizetype(cells.size()));
    for (const Cell &cell : cells) {
        if (cell.state == Cell::Unchanged || cell.state == Cell::NotSent)
            tuple.unknown.append(tuple.values.size());
        tuple.values.append(cell.state == Cell::Value ? SqlValue(toQString(cell.text)) : std::nullopt);
    }
    return tuple;
}

std::optional<SqlValue> knownValue(const PendingChange::Tuple &tuple, int column)
{
    if (column < 0 || column >= tuple.values.size() || tuple.unknown.contains(column))
        return std::nullopt;
    return std::make_optional(tuple.values[column]);
}

class BacklogSink : public StreamSink
{
public:
    explicit BacklogSink(const BacklogRequest &request)
        : m_mostChanges(request.mostChanges), m_wantsSql(request.wantsSql)
    {}

    Result<ResumePoint> begin(const SourceInfo &source) override
    {
        if (m_wantsSql)
            m_sql.emplace(SqlDirection::Replay, source.plugin);
        return ResumePoint();
    }

    Status add(const Record &record, Events events) override
    {
        m_bytes += qint64(record.payload.size());
        for (const Event &event : events) {
            if (event.is(OpeningKinds))
                m_commit = event.finalLsn;
            else if (event.kind == EventKind::Commit && !backlog.changes.isEmpty() &&
                     backlog.changes.last().xid == event.xid)
                backlog.transactions.insert(event.lsn, event.endLsn);
            else if (event.is(RowKinds))
                keep(event, *event.relation);
            else if (!event.is(FramingKinds) && event.kind != EventKind::Truncate)
                ++backlog.otherMessages;
            for (const Relation *table : event.truncated)
                keep(event, *table);
        }
        return {};
    }

    bool isFull() const override
    {
        constexpr qint64 MostBytes = 64 << 20;
        return backlog.changes.size() + backlog.otherMessages >= m_mostChanges || m_bytes > MostBytes;
    }

    void notice(const QString &text) override
    {
        const std::scoped_lock lock(m_mutex);
        m_notices.append(text);
    }

    /// PostgreSQL 18 only warns of a publication that it cannot find, and leaves its changes out.
    QString warnings()
    {
        const std::scoped_lock lock(m_mutex);
        return m_notices.join('\n');
    }

    Backlog backlog;

private:
    QString sqlOf(const Event &event, const Relation &relation)
    {
        TextBuffer sql;
        if (event.kind != EventKind::Truncate) {
            const Status written = m_sql->writeRow(event, sql);
            return written ? sql.toQString().trimmed() : "-- " + written.error().message.simplified();
        }
        QStringList tables; // Those with foreign keys must go in one statement.
        for (const Relation *table : event.truncated)
            tables.append(toQString(m_sql->target(*table)));
        return event.truncated.front() == &relation ? "TRUNCATE " + tables.join(", ") + ';' : QString();
    }

    void keep(const Event &event, const Relation &relation)
    {
        backlog.changes.append({.kind = event.kind,
                                .relation = relation.shared_from_this(),
                                .lsn = event.lsn,
                                .commitLsn = m_commit,
                                .xid = event.xid,
                                .before = tupleOf(event.before),
                                .after = tupleOf(event.after),
                                .sql = m_sql ? sqlOf(event, relation) : QString()});
    }

    qsizetype m_mostChanges;
    bool m_wantsSql;
    std::optional<SqlStatements> m_sql;
    Lsn m_commit;
    qint64 m_bytes = 0;
    std::mutex m_mutex;
    QStringList m_notices;
};

QStringList namedIn(const QString &message, const QStringList &publications)
{
    QStringList named;
    std::ranges::copy_if(publications, std::back_inserter(named),
                         [&](const QString &name) { return message.contains('"' + name + '"'); });
    return named;
}

} // namespace

QString PendingChange::table() const
{
    return quoteQualified(toQString(relation->schema), toQString(relation->name));
}

QString PendingChange::tableLabel() const
{
    return toQString(relation->qualifiedName());
}

int PendingChange::columnIndex(const QString &column) const
{
    const auto found = std::ranges::find(relation->columns, column.toStdString(), &Column::name);
    return found == relation->columns.end() ? -1 : int(found - relation->columns.begin());
}

std::optional<SqlValue> PendingChange::newValue(const QString &column) const
{
    return knownValue(after, columnIndex(column));
}

std::optional<SqlValue> PendingChange::oldValue(const QString &column) const
{
    const int index = columnIndex(column);
    if (kind == EventKind::Insert || index < 0 || !relation->columns[size_t(index)].isKey)
        return std::nullopt;
    return knownValue(before.values.isEmpty() ? after : before, index);
}

QStringList PendingChange::columns() const
{
    QStringList names;
    for (const Column &column : relation->columns)
        names.append(toQString(column.name));
    return names;
}

QStringList PendingChange::keyColumns() const
{
    QStringList names;
    for (const Column &column : relation->columns) {
        if (column.isKey)
            names.append(toQString(column.name));
    }
    return names;
}

QString PendingChange::describe() const
{
    const QStringList key = kind == EventKind::Truncate ? QStringList() : keyColumns().mid(0, 4);
    SqlValues values;
    for (const QString &column : key)
        values.append(oldValue(column).value_or(newValue(column).value_or(std::nullopt)));
    const QString what = tr("%1 on %2").arg(toQString(kindLabel(kind)), tableLabel());
    return key.isEmpty() ? what : what + " (" + describeValues(key, values) + ')';
}

QString Backlog::describe() const
{
    const QString amount = formatCount(changes.size() + otherMessages, tr("change"), tr("changes"));
    if (!isComplete)
        return tr("at least %1").arg(amount);
    return transactions.isEmpty()
               ? amount
               : tr("%1 in %2").arg(amount, formatCount(transactions.size(), tr("transaction"), tr("transactions")));
}

Result<Backlog> readBacklog(const ConnectionConfig &config, BacklogRequest request, const Context &context)
{
    WatchOptions &options = request.watch;
    options.mode = WatchMode::Copy;
    options.reconnects = false;
    const QStringList publications = options.publications;
    QStringList newer;
    for (;;) {
        BacklogSink sink(request);
        QElapsedTimer clock;
        clock.start();
        const Status watched = watch(config, options, sink, context);
        TUSK_CHECK(context.check());
        const QStringList missing = !watched && watched.error().sqlState() == "42704"
                                        ? namedIn(watched.error().message, options.publications)
                                        : QStringList();
        if (!watched && missing.isEmpty())
            return fail(watched.error());
        newer += missing + namedIn(sink.warnings(), options.publications);
        options.publications.removeIf([&](const QString &name) { return missing.contains(name); });
        if (!watched && !options.publications.isEmpty())
            continue;
        sink.backlog.publications = publications;
        sink.backlog.newerPublications = newer;
        sink.backlog.isComplete =
            watched && newer.isEmpty() && !sink.isFull() && clock.elapsed() < options.duration.count();
        return sink.backlog;
    }
}

} // namespace Tusk::Doctor
