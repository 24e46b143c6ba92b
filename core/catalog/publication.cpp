#include "core/catalog/publication.h"

#include "core/text/units.h"

namespace Tusk {

QString Publication::scopeText() const
{
    if (hasAllTables)
        return tr("all tables");
    const QString tableCount = formatCount(tables.size(), tr("table"), tr("tables"));
    const QString schemaCount = formatCount(schemas.size(), tr("schema"), tr("schemas"));
    return schemas.isEmpty()  ? tableCount
           : tables.isEmpty() ? schemaCount
                              : tr("%1 and %2").arg(tableCount, schemaCount);
}

QStringList publishableOperations(int serverVersion)
{
    return QStringList{"insert", "update", "delete", "truncate"}.first(serverVersion >= 110000 ? 4 : 3);
}

Result<QList<Publication>> readPublications(Connection &connection, const Context &context)
{
    const bool hasLists = connection.serverVersion() >= 150000;
    const QString sql =
        QString("SELECT oid AS id, *, pg_get_userbyid(pubowner) AS owner%1 FROM pg_catalog.pg_publication p "
                "ORDER BY pubname;\n"
                "SELECT prpubid, nspname, relname%2 FROM pg_catalog.pg_publication_rel "
                "JOIN pg_catalog.pg_class c ON c.oid = prrelid JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace "
                "ORDER BY nspname, relname")
            .arg(hasLists ? ", (SELECT json_agg(nspname ORDER BY nspname) FROM pg_catalog.pg_publication_namespace "
                            "JOIN pg_catalog.pg_namespace n ON n.oid = pnnspid WHERE pnpubid = p.oid) AS schemas"
                          : "",
                 hasLists ? ", pg_get_expr(prqual, prrelid) AS row_filter, CASE WHEN prattrs IS NOT NULL THEN "
                            "(SELECT json_agg(attname ORDER BY attnum) FROM pg_catalog.pg_attribute "
                            "WHERE attrelid = prrelid AND attnum = ANY (prattrs)) END AS columns"
                          : "");
    TUSK_TRY(results, connection.queryAll(sql, context));

    QHash<QString, QList<PublishedTable>> tables;
    for (const Row &row : results.value(1).rows)
        tables[row.text("prpubid")].append(
            {row.text("nspname"), row.text("relname"), row.textList("columns"), row.text("row_filter")});
    QList<Publication> publications;
    for (const Row &row : results.value(0).rows) {
        QStringList operations = publishableOperations(connection.serverVersion());
        operations.removeIf([&](const QString &operation) { return !row.isTrue("pub" + operation); });
        publications.append({.name = row.text("pubname"),
                             .owner = row.text("owner"),
                             .hasAllTables = row.isTrue("puballtables"),
                             .schemas = row.textList("schemas"),
                             .tables = tables.value(row.text("id")),
                             .operations = operations,
                             .viaPartitionRoot = row.isTrue("pubviaroot"),
                             .hasGeneratedColumns = row.text("pubgencols") == u"s"});
    }
    return publications;
}

} // namespace Tusk
