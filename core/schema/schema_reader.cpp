#include "core/schema/schema.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

constexpr auto UserTable = "c.relkind IN ('r', 'p') AND c.relpersistence <> 't' AND c.oid >= 16384";

quint32 oidIn(const Row &row, const char *column)
{
    return quint32(row.integer(column).value_or(0));
}

char letterIn(const Row &row, const char *column)
{
    const QString text = row.text(column);
    return text.isEmpty() ? '\0' : text.front().toLatin1();
}

QStringList columnNames(const Schema::Table &table, const QStringList &numbers)
{
    QStringList names;
    for (const QString &number : numbers) {
        const auto found = std::ranges::find(table.columns, number.toInt(), &Schema::Column::number);
        if (found != table.columns.end() && !names.contains(found->name))
            names.append(found->name);
    }
    return names;
}

QStringList schemaQueries(int version, Schema::Detail detail)
{
    const QString narrowed = version >= 15
                                 ? "c.oid IN (SELECT prrelid FROM pg_publication_rel WHERE prqual IS NOT NULL "
                                   "OR prattrs IS NOT NULL UNION SELECT inhrelid FROM pg_inherits JOIN "
                                   "pg_publication_rel ON prrelid = inhparent WHERE prqual IS NOT NULL "
                                   "OR prattrs IS NOT NULL)"
                                 : "false";
    return {
        QString(R"(SELECT c.oid, relnamespace, nspname, relname, relkind, relreplident, relpersistence, inhparent
FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace
LEFT JOIN pg_inherits ON relispartition AND inhrelid = c.oid WHERE %1 ORDER BY nspname, relname)")
            .arg(UserTable),
        // Where tables are many they are mostly alike, and then share one row for each column.
        QString(R"(SELECT string_agg(attrelid::text, ' ') AS tables, attname, attnum, atttypid, atttypmod,
  format_type(atttypid, atttypmod) AS type, (SELECT collname FROM pg_collation AS l WHERE l.oid = attcollation),
  atttypid IN (SELECT enumtypid FROM pg_enum) AS is_enum, attnotnull,
  atthasdef OR attidentity <> '' OR atttypid IN (SELECT oid FROM pg_type WHERE typdefault IS NOT NULL) AS has_default,
  %1 AS generated
FROM pg_attribute JOIN pg_class AS c ON c.oid = attrelid WHERE attnum > 0 AND NOT attisdropped AND %2 AND %3
GROUP BY attnum, atttypid, attname, atttypmod, attcollation, attnotnull, has_default, generated ORDER BY attnum)")
            .arg(version >= 12 ? "attgenerated" : "''", UserTable,
                 detail == Schema::Detail::EveryColumn ? "true" : narrowed),
        QString(R"(SELECT indrelid, relname, indkey, %1 AS key_count, indisprimary, indisreplident, indimmediate
FROM pg_index JOIN pg_class AS i ON i.oid = indexrelid
WHERE indisunique AND indisvalid AND indexprs IS NULL AND indpred IS NULL AND indrelid >= 16384
  AND relnamespace <> 'pg_toast'::regnamespace
ORDER BY indisprimary DESC, indnatts, relname)")
            .arg(version >= 11 ? "indnkeyatts" : "indnatts"),
        "SELECT oid, * FROM pg_publication ORDER BY pubname",
        "SELECT * FROM pg_publication_rel",
        version >= 15 ? "SELECT pnpubid, pnnspid FROM pg_publication_namespace" : "SELECT WHERE false",
    };
}

void addTables(Schema &schema, const ResultSet &tables, const ResultSet &columns, const ResultSet &keys)
{
    for (const Row &row : tables.rows) {
        schema.tables.append({.oid = oidIn(row, "oid"),
                              .schemaOid = oidIn(row, "relnamespace"),
                              .parent = oidIn(row, "inhparent"),
                              .schema = row.text("nspname"),
                              .name = row.text("relname"),
                              .identity = letterIn(row, "relreplident"),
                              .isPartitioned = letterIn(row, "relkind") == 'p',
                              .isLogged = letterIn(row, "relpersistence") == 'p'});
        schema.tableByOid.insert(schema.tables.last().oid, schema.tables.size() - 1);
        schema.tableBySqlName.insert(schema.tables.last().sqlName(), schema.tables.size() - 1);
    }
    for (const Row &row : columns.rows) {
        const Schema::Column column{.name = row.text("attname"),
                                    .number = row.text("attnum").toInt(),
                                    .type = row.text("type"),
                                    .typeOid = oidIn(row, "atttypid"),
                                    .typeModifier = row.text("atttypmod").toInt(),
                                    .collation = row.text("collname"),
                                    .isEnum = row.isTrue("is_enum"),
                                    .isNotNull = row.isTrue("attnotnull"),
                                    .hasDefault = row.isTrue("has_default"),
                                    .generated = letterIn(row, "generated")};
        for (const QString &oid : row.text("tables").split(' '))
            schema.tables[schema.tableByOid.value(oid.toUInt())].columns.append(column);
    }
    for (const Row &row : keys.rows) {
        const int index = schema.tableByOid.value(oidIn(row, "indrelid"), -1);
        if (index < 0)
            continue;
        Schema::Table &table = schema.tables[index];
        table.keys.append(
            {.name = row.text("relname"),
             .columns = columnNames(table, row.text("indkey").split(' ').mid(0, row.text("key_count").toInt())),
             .isPrimary = row.isTrue("indisprimary"),
             .isChosenIdentity = row.isTrue("indisreplident"),
             .isImmediate = row.isTrue("indimmediate")});
    }
}

Schema::Member memberOf(const Schema::Table &table, const Row &row)
{
    static const QRegularExpression variable(R"(:varattno (\d+))");
    QStringList filtered;
    for (const QRegularExpressionMatch &match : variable.globalMatch(row.text("prqual")))
        filtered.append(match.captured(1));
    return {.columns = columnNames(table, row.text("prattrs").split(' ')),
            .hasFilter = !row.isNull("prqual"),
            .filterColumns = columnNames(table, filtered)};
}

} // namespace

Result<Schema> Schema::read(Connection &connection, Detail detail, const Context &context)
{
    Schema schema{.version = connection.serverVersion() / 10000, .encoding = connection.parameter("server_encoding")};
    TUSK_TRY(results, inspectAll(connection, schemaQueries(schema.version, detail), context));
    addTables(schema, results[0], results[1], results[2]);

    QHash<quint32, int> publicationByOid;
    for (const Row &row : results[3].rows) {
        publicationByOid.insert(oidIn(row, "oid"), schema.publications.size());
        schema.publications.append({.name = row.text("pubname"),
                                    .hasAllTables = row.isTrue("puballtables"),
                                    .inserts = row.isTrue("pubinsert"),
                                    .updates = row.isTrue("pubupdate"),
                                    .deletes = row.isTrue("pubdelete"),
                                    .truncates = row.isTrue("pubtruncate"),
                                    .viaRoot = row.isTrue("pubviaroot"),
                                    .sendsGenerated = letterIn(row, "pubgencols") == 's'});
    }
    const auto publicationIn = [&](const Row &row, const char *column) -> Publication & {
        return schema.publications[publicationByOid.value(oidIn(row, column))];
    };
    bool hasFilters = false;
    for (const Row &row : results[4].rows) {
        if (const Table *table = schema.table(oidIn(row, "prrelid")))
            publicationIn(row, "prpubid").members.insert(table->oid, memberOf(*table, row));
        hasFilters = hasFilters || !row.isNull("prqual");
    }
    for (const Row &row : results[5].rows)
        publicationIn(row, "pnpubid").schemas.insert(oidIn(row, "pnnspid"));
    if (!hasFilters)
        return schema;

    // Spelling a filter out does lock its table.
    TUSK_TRY(filters, inspect(connection, R"(SELECT prpubid, prrelid, pg_get_expr(prqual, prrelid) AS filter
FROM pg_publication_rel WHERE prqual IS NOT NULL
  AND prrelid NOT IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())))",
                              context));
    for (const Row &row : filters) {
        if (publicationByOid.contains(oidIn(row, "prpubid")))
            publicationIn(row, "prpubid").members[oidIn(row, "prrelid")].filter = row.text("filter");
    }
    return schema;
}

} // namespace Tusk
