#include "core/query/result_cache.h"

#include "core/query/row_tools.h"
#include "core/sql/classify.h"
#include "core/stream/change_feed.h"
#include "protocol/base/quoting.h"
#include "protocol/client/transaction.h"

#include <QDataStream>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace Tusk {
namespace {

QByteArray cacheKey(const Statement &statement)
{
    QByteArray key;
    QDataStream out(&key, QIODevice::WriteOnly);
    out << statement.sql;
    for (const Frontend::Parameter &parameter : statement.parameters)
        out << parameter.type << parameter.value.has_value() << parameter.value.value_or("");
    return key;
}

struct StoreFiller : ResultHandler
{
    Status columns(const QList<Backend::ColumnDescription> &columns) override
    {
        rows = std::make_shared<RowStore>(columns);
        return {};
    }
    Status row(RowStore::Values values) override { return rows->append(values); }

    std::shared_ptr<RowStore> rows;
};

QString jsonList(const QStringList &items)
{
    return QJsonDocument(QJsonArray::fromStringList(items)).toJson(QJsonDocument::Compact);
}

} // namespace

ResultCache::ResultCache(ServerLink &server) : m_session(server.config())
{
    setLimits(64 << 20, 60s);
    connect(&server.service<ChangeFeed>(), &ChangeFeed::tablesChanged, this, &ResultCache::invalidate);
}

void ResultCache::setLimits(qint64 bytes, std::chrono::milliseconds age)
{
    m_entries.setMaxCost(bytes);
    m_ageLimit = age;
}

ResultCache::Ticket ResultCache::ticket() const
{
    Ticket ticket{m_changeCount};
    ticket.since.start();
    return ticket;
}

bool ResultCache::isCurrent(const QStringList &tables, const Ticket &ticket) const
{
    const auto hasChanged = [&](const QString &table) { return m_changedAt.value(table) > ticket.changeCount; };
    return !ticket.since.hasExpired(m_ageLimit.count()) && m_clearedAt <= ticket.changeCount &&
           std::ranges::none_of(tables, hasChanged);
}

std::optional<ResultCache::Hit> ResultCache::find(const Statement &statement)
{
    Entry *entry = m_entries.object(cacheKey(statement));
    if (!entry || !isCurrent(entry->tables, entry->ticket))
        return std::nullopt;
    const Hit hit{entry->rows, std::chrono::milliseconds(entry->ticket.since.elapsed())};
    if (hit.age > m_ageLimit / 2 && !std::exchange(entry->isRefilling, true))
        fill(statement, entry->tables);
    return hit;
}

void ResultCache::store(const Statement &statement, const RowStorePtr &rows, const QStringList &tables,
                        const Ticket &ticket)
{
    const QByteArray key = cacheKey(statement);
    if (isCurrent(tables, ticket))
        m_entries.insert(key, new Entry{rows, tables, ticket}, key.size() + std::max<qint64>(rows->byteCount(), 4096));
}

QFuture<Result<RowStorePtr>> ResultCache::fill(const Statement &statement, const QStringList &tables)
{
    const auto read = [statement](Connection &connection, const Context &context) -> Result<RowStorePtr> {
        StoreFiller filler;
        const auto run = [&] { return connection.run(QList{statement}, filler, context.within(10s)); };
        TUSK_CHECK(inTransaction(connection, context, run, Access::ReadOnly));
        return filler.rows;
    };
    const Ticket begun = ticket();
    QFuture<Result<RowStorePtr>> future = m_session.run(read);
    whenDone(future, this, [this, statement, tables, begun](const Result<RowStorePtr> &rows) {
        if (rows)
            store(statement, *rows, tables, begun);
    });
    return future;
}

void ResultCache::lookUp(const Statement &statement, QObject *receiver,
                         const std::function<void(const QList<QStringList> &)> &handler)
{
    if (const std::optional<Hit> hit = find(statement))
        return handler(rowsAsText(hit->rows));
    whenDone(fill(statement, {}), receiver,
             [handler](const Result<RowStorePtr> &rows) { handler(rows ? rowsAsText(*rows) : QList<QStringList>()); });
}

void ResultCache::invalidate(const QStringList &tables)
{
    ++m_changeCount;
    for (const QString &table : tables)
        m_changedAt.insert(table, m_changeCount);
}

void ResultCache::clear()
{
    m_clearedAt = ++m_changeCount;
    m_changedAt.clear();
    m_entries.clear();
}

Result<std::optional<QStringList>> cacheableTables(Connection &connection, const QString &sql, const Context &context)
{
    static const QRegularExpression changesByItself(R"('\s*(now|today|tomorrow|yesterday)\b|\btablesample\b)",
                                                    QRegularExpression::CaseInsensitiveOption);
    const SqlFacts facts = classifySql(sql);
    if (facts.statementTypes != QStringList{"SelectStmt"} || !facts.isKnownReadOnly || !facts.isDeterministic ||
        sql.contains(changesByItself) || connection.hasSessionState ||
        connection.transactionState() != Backend::TransactionState::Idle)
        return std::nullopt;

    QStringList names;
    for (const SqlRelation &relation : facts.relations)
        names.append(relation.schema.isEmpty() ? quoteIdentifier(relation.name)
                                               : quoteQualified(relation.schema, relation.name));
    // The stream names a partition or its root, as the publication chooses, so both count.
    TUSK_TRY(found, connection.query(R"(
        WITH RECURSIVE family(oid) AS (
            SELECT to_regclass(name)::oid FROM json_array_elements_text($1) name
            UNION SELECT CASE f.oid WHEN inhrelid THEN inhparent ELSE inhrelid END
                  FROM family f JOIN pg_inherits ON f.oid IN (inhrelid, inhparent))
        SELECT json_agg(n.nspname || '.' || c.relname) AS tables,
               coalesce(bool_and(c.relkind IN ('r', 'p') AND c.oid >= 16384 AND NOT c.relrowsecurity), true)
               AND NOT EXISTS (SELECT FROM pg_proc p WHERE p.oid >= 16384 AND p.provolatile <> 'i'
                                  AND p.proname IN (SELECT json_array_elements_text($2))) AS plain
        FROM family JOIN pg_class c ON c.oid = family.oid JOIN pg_namespace n ON n.oid = c.relnamespace)",
                                     {jsonList(names), jsonList(facts.functions)}, context));
    const Row &row = found.rows.first();
    return row.isTrue("plain") ? std::optional(row.textList("tables")) : std::nullopt;
}

} // namespace Tusk
