#include "core/catalog/table.h"

namespace Tusk {

static const char *keyWidthColumn(const Connection &connection)
{
    return connection.serverVersion() >= 110000 ? "indnkeyatts" : "indnatts";
}

/// With many tables the server would spend longer compiling these queries than running them.
static QString withoutJit(const Connection &connection, const QString &sql)
{
    return connection.serverVersion() >= 110000 ? "SELECT set_config('jit', 'off', true);\n" + sql : sql;
}

QString CatalogTable::identityText() const
{
    if (identity == Identity::Full)
        return tr("full");
    if (!hasIdentity())
        return tr("none");
    return (identity == Identity::Index ? tr("index (%1)") : tr("primary key (%1)")).arg(keyColumns.join(", "));
}

Result<QList<CatalogTable>> readTables(Connection &connection, const Context &context)
{
    // A deferrable primary key is no replica identity. The joins are ours to make: just after many tables were
    // created, the planner's picture of the catalogs is far off, and it picks nested loops.
    const QString sql =
        QString("SELECT c.oid, (SELECT nspname FROM pg_catalog.pg_namespace n WHERE n.oid = relnamespace), relname, "
                "relkind, relhassubclass, relreplident, CASE WHEN relispartition THEN (SELECT inhparent FROM "
                "pg_catalog.pg_inherits "
                "WHERE inhrelid = c.oid) END AS parent FROM pg_catalog.pg_class c "
                "WHERE relkind IN ('r', 'p') AND relpersistence = 'p' AND c.oid >= 16384 ORDER BY 2, 3;\n"
                "SELECT indrelid, indisprimary, indisreplident, "
                "(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = indrelid AND attnum = indkey[place]) "
                "FROM pg_catalog.pg_index, generate_series(0, %1 - 1) place "
                "WHERE (indisprimary OR indisreplident) AND indisvalid AND indimmediate AND indrelid >= 16384")
            .arg(keyWidthColumn(connection));
    TUSK_TRY(results, connection.queryAll(withoutJit(connection, sql), context));

    QHash<qint64, QStringList> primaryKeys;
    QHash<qint64, QStringList> identityIndexes;
    for (const Row &row : results.value(results.size() - 1).rows) {
        const qint64 table = row.integer("indrelid").value_or(0);
        if (row.isTrue("indisprimary"))
            primaryKeys[table].append(row.text("attname"));
        if (row.isTrue("indisreplident"))
            identityIndexes[table].append(row.text("attname"));
    }
    QList<CatalogTable> tables;
    for (const Row &row : results.value(results.size() - 2).rows) {
        using Identity = CatalogTable::Identity;
        const qint64 oid = row.integer("oid").value_or(0);
        const auto identity = Identity(row.text("relreplident").toStdString()[0]);
        tables.append({.oid = oid,
                       .schema = row.text("nspname"),
                       .name = row.text("relname"),
                       .isPartitioned = row.text("relkind") == u"p",
                       .parent = row.integer("parent").value_or(0),
                       .identity = identity,
                       .keyColumns = identity == Identity::Default ? primaryKeys.value(oid)
                                     : identity == Identity::Index ? identityIndexes.value(oid)
                                                                   : QStringList(),
                       .isInherited = row.isTrue("relhassubclass") && row.text("relkind") == u"r"});
    }
    return tables;
}

Result<QHash<qint64, QList<CatalogColumn>>> readColumns(Connection &connection, const QList<qint64> &tables,
                                                        const Context &context)
{
    QStringList oids;
    for (const qint64 oid : tables)
        oids.append(QString::number(oid));
    const int version = connection.serverVersion();
    const QString sql =
        QString("SELECT attrelid, attname%1 FROM pg_catalog.pg_attribute WHERE attnum > 0 AND NOT attisdropped "
                "AND attrelid IN (SELECT unnest($1::oid[])%2) ORDER BY attrelid, attnum")
            .arg(version >= 120000 ? ", attgenerated" : "",
                 version >= 180000 ? " UNION SELECT attrelid FROM pg_catalog.pg_attribute WHERE attgenerated <> ''"
                                   : "");
    TUSK_TRY(result, connection.query(sql, {'{' + oids.join(',') + '}'}, context));
    QHash<qint64, QList<CatalogColumn>> columns;
    for (const Row &row : result.rows)
        columns[row.integer("attrelid").value_or(0)].append(
            {row.text("attname"), !row.text("attgenerated").isEmpty(), row.text("attgenerated") == u"v"});
    return columns;
}

CatalogTable IdentityChoice::appliedTo(CatalogTable table) const
{
    table.identity = identity;
    table.keyColumns = keyColumns;
    return table;
}

Result<IdentityChoices> IdentityChoices::read(Connection &connection, const Context &context)
{
    const QString sql =
        QString("SELECT indrelid, indisprimary, (SELECT relname FROM pg_catalog.pg_class WHERE oid = indexrelid), "
                "(SELECT CASE WHEN bool_and(attnotnull) THEN json_agg(attname) END FROM pg_catalog.pg_attribute "
                "WHERE attrelid = indrelid AND attnum = ANY (indkey[0:%1 - 1])) AS columns FROM pg_catalog.pg_index "
                "WHERE indisunique AND indisvalid AND indimmediate AND indpred IS NULL AND indexprs IS NULL "
                "AND indrelid >= 16384 ORDER BY indisprimary DESC, indnatts, indexrelid")
            .arg(keyWidthColumn(connection));
    TUSK_TRY(result, connection.query(withoutJit(connection, sql), context));
    IdentityChoices choices;
    for (const Row &row : result.rows) {
        using Identity = CatalogTable::Identity;
        if (!row.isNull("columns"))
            choices.m_keys[row.integer("indrelid").value_or(0)].append(
                {row.isTrue("indisprimary") ? Identity::Default : Identity::Index, row.text("relname"),
                 row.textList("columns")});
    }
    return choices;
}

QList<IdentityChoice> IdentityChoices::of(qint64 table) const
{
    return m_keys.value(table) + QList<IdentityChoice>{{CatalogTable::Identity::Full}};
}

Result<IdentityChoice> IdentityChoices::find(const CatalogTable &table, const QString &word) const
{
    using Identity = CatalogTable::Identity;
    const QMap<QString, Identity> kinds{
        {"default", Identity::Default}, {"full", Identity::Full}, {"nothing", Identity::Nothing}};
    const Identity kind = kinds.value(word.toLower(), Identity::Index);
    for (const IdentityChoice &choice : of(table.oid)) {
        if (kind == Identity::Index ? choice.index == word : choice.identity == kind)
            return choice;
    }
    if (kind != Identity::Index)
        return IdentityChoice{kind};
    return fail(Error::Kind::Input,
                tr("%1 has no unique index \"%2\" on columns that are NOT NULL.").arg(table.label(), word));
}

Result<QStringList> readSchemas(Connection &connection, const Context &context)
{
    TUSK_TRY(row, connection.queryRow("SELECT json_agg(nspname ORDER BY nspname) AS names FROM pg_catalog.pg_namespace "
                                      "WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'",
                                      context));
    return row.textList("names");
}

} // namespace Tusk
