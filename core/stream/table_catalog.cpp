#include "core/stream/table_catalog.h"

#include "core/event/source_info.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Tusk {

Result<std::shared_ptr<const TableCatalog>> readTableCatalog(Connection &connection, const QString &plugin,
                                                             const Context &context)
{
    // pgoutput names the key itself, except under identity FULL.
    const QString sql = QString(R"(SELECT json_build_object('schema', n.nspname, 'table', c.relname,
  'identity', c.relreplident, 'inherited', c.relhassubclass AND c.relkind = 'r',
  'key', a.key, 'generated', a.generated, 'columns', a.columns) AS facts
FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_index AS i
  ON i.indrelid = c.oid AND i.indimmediate
  AND CASE c.relreplident WHEN 'i' THEN i.indisreplident WHEN 'n' THEN false ELSE i.indisprimary END,
LATERAL (SELECT json_agg(attname ORDER BY attnum) FILTER (WHERE attnum = ANY (i.indkey[0:%1 - 1])) AS key,
    json_agg(attname) FILTER (WHERE %2) AS generated,
    json_agg(json_build_array(attname, format_type(atttypid, NULL)) ORDER BY attnum)
      FILTER (WHERE c.relreplident = 'f' AND %3) AS columns
  FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS a
WHERE c.relkind IN ('r', 'p') AND c.relpersistence = 'p' AND c.oid >= 16384
  AND (%3 OR c.relreplident = 'f' OR c.relhassubclass
    OR c.oid IN (SELECT attrelid FROM pg_catalog.pg_attribute WHERE %2)))")
                            .arg(connection.serverVersion() >= 110000 ? "i.indnkeyatts" : "i.indnatts",
                                 connection.serverVersion() >= 120000 ? "attgenerated <> ''" : "false",
                                 plugin == "pgoutput" ? "false" : "true");
    TUSK_TRY(result, connection.query(sql, context));
    QJsonArray tables;
    for (const Row &row : result.rows)
        tables.append(QJsonDocument::fromJson(row.text("facts").toUtf8()).object());
    return tableCatalogFromJson(tables);
}

} // namespace Tusk
