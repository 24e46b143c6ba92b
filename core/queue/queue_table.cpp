#include "core/queue/queue_table.h"

#include "core/schema/typed_name.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

/// A name as typed, and as SQL would read it.
struct Spellings
{
    QString typed;
    QString folded;
};

Spellings spellingsOf(const QString &part)
{
    static const QRegularExpression plain(R"(^[A-Za-z_][A-Za-z0-9_$]*$)");
    const QString typed = part.startsWith('"') ? nameAsRead(part) : part;
    return {typed, plain.match(part).hasMatch() ? part.toLower() : typed};
}

constexpr auto FindQueueTableSql = R"(
SELECT c.oid, n.nspname, c.relname, c.relkind,
       EXISTS (SELECT FROM pg_catalog.pg_index i WHERE i.indrelid = c.oid AND i.indisvalid AND i.indpred IS NULL
               AND pg_catalog.pg_get_indexdef(i.indexrelid, 1, true) = 'channel'
               AND pg_catalog.pg_get_indexdef(i.indexrelid, 2, true) = 'created_at') AS has_index,
       EXISTS (SELECT FROM pg_catalog.pg_trigger t JOIN pg_catalog.pg_proc p ON p.oid = t.tgfoid
               WHERE t.tgrelid = c.oid AND t.tgtype & 4 <> 0 AND t.tgenabled IN ('O', 'A') AND p.prosrc ~* 'notify')
       OR EXISTS (SELECT FROM pg_catalog.pg_rewrite r WHERE r.ev_class = c.oid AND r.ev_type = '3'
                  AND pg_catalog.pg_get_ruledef(r.oid) ~* 'pg_notify') AS notifies
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relname IN ($3, $4) AND CASE WHEN $1 = '' THEN pg_catalog.pg_table_is_visible(c.oid) ELSE n.nspname::text IN ($1, $2) END
ORDER BY n.nspname::text = $1 DESC, c.relname = $3 DESC LIMIT 1)";

constexpr auto QueueColumnsSql = R"(
SELECT a.attname, coalesce(base.typname, t.typname) AS type,
       a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL AS has_default
FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
     LEFT JOIN pg_catalog.pg_type base ON base.oid = t.typbasetype
WHERE a.attrelid = $1 AND a.attnum > 0 AND NOT a.attisdropped)";

constexpr auto IndexedChannelsSql = R"(
WITH RECURSIVE step AS (
    (SELECT channel FROM %1 ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT (SELECT m.channel FROM %1 m WHERE m.channel > step.channel ORDER BY 1 LIMIT 1) FROM step WHERE channel IS NOT NULL)
SELECT channel FROM step WHERE channel IS NOT NULL LIMIT %2)";

constexpr auto SampledChannelsSql = "SELECT DISTINCT channel FROM (SELECT channel FROM %1 LIMIT 100000) m WHERE "
                                    "channel IS NOT NULL ORDER BY 1 LIMIT %2";

} // namespace

Result<QueueTable> QueueTable::describe(Connection &connection, const QString &name, const Context &context)
{
    const std::optional<TypedTableName> parts = TypedTableName::parse(name);
    if (!parts)
        return fail(Error::Kind::Input, tr("\"%1\" is not a table name.").arg(name),
                    tr("Write it as schema.table, with double quotes around a part that holds a dot or a quote."));
    const Spellings schema = spellingsOf(parts->schema);
    const Spellings relation = spellingsOf(parts->table);
    TUSK_CHECK(checkObjectName(relation.typed));
    if (!schema.typed.isEmpty())
        TUSK_CHECK(checkObjectName(schema.typed));

    TUSK_TRY(found,
             connection.query(FindQueueTableSql,
                              {"" + schema.typed, "" + schema.folded, relation.typed, relation.folded}, context));
    if (found.rows.isEmpty()) {
        TUSK_TRY(home,
                 connection.query("SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname::text IN ($1, $2) OR "
                                  "$1 = '' AND nspname = current_schema() ORDER BY nspname::text = $1 DESC",
                                  {"" + schema.typed, "" + schema.folded}, context));
        return QueueTable{.schema = home.rows.isEmpty() ? schema.folded : home.rows.first().text("nspname"),
                          .name = relation.folded,
                          .schemaExists = !home.rows.isEmpty()};
    }

    const Row &row = found.rows.first();
    QueueTable table{.schema = row.text("nspname"),
                     .name = row.text("relname"),
                     .schemaExists = true,
                     .exists = true,
                     .isPartitioned = row.text("relkind") == "p",
                     .hasIndex = row.isTrue("has_index"),
                     .notifies = row.isTrue("notifies")};
    if (row.text("relkind") != "r" && !table.isPartitioned)
        return fail(Error::Kind::Input, tr("%1 is not a table.").arg(table.label()));
    TUSK_TRY(columns, connection.query(QueueColumnsSql, {row.text("oid")}, context));
    for (const Row &column : columns.rows)
        table.columns[column.text("attname")] = {column.text("type"), column.isTrue("has_default")};
    return table;
}

Result<QueueTable> QueueTable::open(Connection &connection, const QString &name, const Context &context)
{
    TUSK_TRY(table, describe(connection, name, context));
    if (!table.exists)
        return fail(Error::Kind::Input, tr("The queue table %1 does not exist.").arg(table.label()),
                    tr("\"queue init\" creates it; or name another table."));
    TUSK_CHECK(table.checkColumns());
    return table;
}

Status QueueTable::checkColumns() const
{
    QStringList missing = {"channel", "data", "created_at"};
    missing.removeIf([this](const QString &column) { return columns.contains(column); });
    if (!missing.isEmpty())
        return fail(Error::Kind::Input,
                    tr("%1 cannot serve as a queue: it has no column %2.").arg(label(), missing.join(tr(" and no "))),
                    tr("A queue table needs channel text, data json and created_at timestamptz."));
    if (const QString type = columns["created_at"].type; !type.startsWith("timestamp"))
        return fail(
            Error::Kind::Input,
            tr("%1 cannot serve as a queue: its created_at is of type %2, not a timestamp.").arg(label(), type));
    return {};
}

Result<QStringList> readQueueChannels(Connection &connection, const QueueTable &table, const Context &context)
{
    const QString sql = table.hasIndex ? IndexedChannelsSql : SampledChannelsSql;
    TUSK_TRY(found,
             connection.query(sql.arg(table.quotedName(), QString::number(MostQueueChannels)), context.within(3s)));
    QStringList channels;
    for (const Row &row : found.rows)
        channels.append(row.text("channel"));
    return channels;
}

QString QueueTable::quotedName() const
{
    return quoteQualified(schema, name);
}

} // namespace Tusk
