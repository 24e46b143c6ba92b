#include "core/doctor/table_rules.h"

#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk::Doctor {
namespace {

constexpr auto TreeSql = R"(WITH RECURSIVE tree (id, bound) AS (SELECT %1::oid, 'true'::text COLLATE "C"
  UNION ALL SELECT inhrelid, coalesce(pg_get_partition_constraintdef(inhrelid), 'true')
  FROM pg_inherits JOIN tree ON inhparent = id WHERE %2)
)";

// The apply worker fires no triggers, and so does not enforce a deferrable constraint.
constexpr auto UniquesSql = R"(SELECT i.relname, %2 AS nulls_equal,
  concat('(', bound, ') AND (', coalesce(pg_get_expr(indpred, indrelid), 'true'), ')') AS predicate,
  (SELECT json_agg(pg_get_indexdef(indexrelid, k, false) ORDER BY k) FROM generate_series(1, %1) AS k) AS terms,
  (SELECT json_agg(format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) ORDER BY k)
   FROM generate_series(1, %1) AS k JOIN pg_opclass AS c ON c.oid = indclass[k - 1]
   JOIN pg_amop ON amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype AND amopstrategy = 3
   JOIN pg_operator AS o ON o.oid = amopopr) AS operators,
  coalesce((SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', indrelid::regclass, conname) FROM pg_constraint
            WHERE conindid = indexrelid AND contype IN ('p', 'u')), format('DROP INDEX %s;', indexrelid::regclass)) AS drop
FROM tree JOIN pg_index ON indrelid = id JOIN pg_class AS i ON i.oid = indexrelid
WHERE indisunique AND indisready AND indimmediate AND (bound = 'true' OR NOT i.relispartition)
ORDER BY indisprimary DESC, indexrelid)";

constexpr auto ChecksSql =
    R"(SELECT conname::text, concat('NOT (', bound, ') OR ', pg_get_expr(conbin, conrelid)) AS condition,
  format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname) AS drop
FROM tree JOIN pg_constraint ON conrelid = id WHERE contype = 'c' AND %1 AND (bound = 'true' OR coninhcount = 0)
UNION ALL SELECT '', coalesce(string_agg('(' || bound || ')', ' OR ') FILTER (WHERE relkind <> 'p'), 'false'), ''
FROM tree JOIN pg_class AS c ON c.oid = id HAVING bool_or(relkind = 'p'))";

QStringList columnsIn(const Schema::Table &table, const QString &sql)
{
    static const QRegularExpression name(R"('(?:[^']|'')*+'|::\w+|("(?:[^"]|"")++"|\w++)(?!\())");
    QSet<QString> names;
    for (const QRegularExpressionMatch &match : name.globalMatch(sql))
        names.insert(match.captured(1));
    QStringList columns;
    for (const Schema::Column &column : table.columns) {
        if (names.contains(column.name) || names.contains(quoteIdentifier(column.name)))
            columns.append(column.name);
    }
    return columns;
}

} // namespace

Result<TableRules> TableRules::read(Connection &connection, const Schema::Table &table, const Context &context)
{
    const QString tree = QString(TreeSql).arg(QString::number(table.oid), table.isPartitioned ? "true" : "false");
    const int version = connection.serverVersion();
    const QString uniques =
        QString(UniquesSql)
            .arg(version >= 110000 ? "indnkeyatts" : "indnatts", version >= 150000 ? "indnullsnotdistinct" : "false");
    const QString checks = QString(ChecksSql).arg(version >= 180000 ? "conenforced" : "true");
    TUSK_TRY(results, inspectAll(connection, {tree + uniques, tree + checks}, context));
    TableRules rules;
    for (const Row &row : results[0].rows) {
        const QStringList terms = row.textList("terms");
        rules.uniques.append({.name = row.text("relname"),
                              .terms = terms,
                              .operators = row.textList("operators"),
                              .predicate = row.text("predicate"),
                              .areNullsEqual = row.isTrue("nulls_equal"),
                              .dropSql = row.text("drop"),
                              .columns = columnsIn(table, terms.join(", ") + ", " + row.text("predicate"))});
    }
    for (const Row &row : results[1].rows)
        rules.checks.append(
            {row.text("conname"), row.text("condition"), columnsIn(table, row.text("condition")), row.text("drop")});
    return rules;
}

} // namespace Tusk::Doctor
