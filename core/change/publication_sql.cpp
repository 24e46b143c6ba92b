#include "core/change/publication_sql.h"

#include "protocol/base/quoting.h"

#include <QSet>

namespace Tusk {
namespace {

QString publishedTableSql(const PublishedTable &table, bool withLimits)
{
    QString sql = "ONLY " + quoteQualified(table.schema, table.name);
    if (withLimits && !table.columns.isEmpty())
        sql += " (" + identifierList(table.columns) + ')';
    if (withLimits && !table.rowFilter.isEmpty())
        sql += " WHERE (" + table.rowFilter + ')';
    return sql;
}

/// What `from` has and `other` lacks, or has with other limits, as a list for FOR, ADD or DROP.
QString membersOnlyIn(const Publication &from, const Publication &other, bool withLimits)
{
    QSet<QString> shared;
    for (const PublishedTable &table : other.tables)
        shared.insert(publishedTableSql(table, true));
    QStringList tables;
    for (const PublishedTable &table : from.tables) {
        if (!shared.contains(publishedTableSql(table, true)))
            tables.append(publishedTableSql(table, withLimits));
    }
    QStringList schemas = from.schemas;
    schemas.removeIf([&](const QString &schema) { return other.schemas.contains(schema); });
    QStringList parts;
    if (!tables.isEmpty())
        parts.append("TABLE " + tables.join(",\n    "));
    if (!schemas.isEmpty())
        parts.append("TABLES IN SCHEMA " + identifierList(schemas));
    return parts.join(",\n  ");
}

QString optionsDiffering(const Publication &from, const Publication &wanted)
{
    QStringList options;
    if (wanted.operations != from.operations)
        options.append("publish = " + quoteLiteral(wanted.operations.join(", ")));
    if (wanted.viaPartitionRoot != from.viaPartitionRoot)
        options.append(QString("publish_via_partition_root = ") + (wanted.viaPartitionRoot ? "true" : "false"));
    if (wanted.hasGeneratedColumns != from.hasGeneratedColumns)
        options.append(QString("publish_generated_columns = ") + (wanted.hasGeneratedColumns ? "stored" : "none"));
    return options.join(", ");
}

bool publishesLess(const Publication &before, const Publication &wanted)
{
    const auto namesOnly = [](Publication publication) {
        for (PublishedTable &table : publication.tables)
            table = {table.schema, table.name};
        return publication;
    };
    return !membersOnlyIn(namesOnly(before), namesOnly(wanted), false).isEmpty() ||
           !std::ranges::all_of(before.operations,
                                [&](const QString &operation) { return wanted.operations.contains(operation); });
}

} // namespace

ChangePlan publicationPlan(const std::optional<Publication> &before, const Publication &wanted, int serverVersion)
{
    if (!before) {
        const Publication empty{.operations = publishableOperations(serverVersion)};
        const QString members = wanted.hasAllTables ? "ALL TABLES" : membersOnlyIn(wanted, empty, true);
        const QString options = optionsDiffering(empty, wanted);
        return {.title = tr("Create publication %1").arg(wanted.name),
                .statements = {"CREATE PUBLICATION " + quoteIdentifier(wanted.name) +
                               (members.isEmpty() ? "" : "\n  FOR " + members) +
                               (options.isEmpty() ? "" : "\n  WITH (" + options + ')')}};
    }

    ChangePlan plan{.title = tr("Alter publication %1").arg(before->name), .name = before->name};
    const auto alter = [&](const char *pattern, const QString &part) {
        if (!part.isEmpty())
            plan.statements.append("ALTER PUBLICATION " + quoteIdentifier(before->name) + QString(pattern).arg(part));
        return !part.isEmpty();
    };
    // In this order, since a partitioned table may have limits only while it is published via its root.
    alter("\n  DROP %1", membersOnlyIn(*before, wanted, false));
    alter(" SET (%1)", optionsDiffering(*before, wanted));
    if (alter("\n  ADD %1", membersOnlyIn(wanted, *before, true)))
        plan.notes.append(tr("A subscription sees added tables only after it is refreshed."));
    QStringList losses;
    if (publishesLess(*before, wanted))
        losses.append(tr("Subscribers will never get the changes that are made while they are left out."));
    if (wanted.name != before->name && alter(" RENAME TO %1", quoteIdentifier(wanted.name)))
        losses.append(tr("Consumers that ask for the old name will stop with an error, or miss changes."));
    plan.loss = losses.join(' ');
    return plan;
}

QString replicaIdentitySql(const CatalogTable &table, const IdentityChoice &choice)
{
    using Identity = CatalogTable::Identity;
    const QString identity = choice.identity == Identity::Index     ? "USING INDEX " + quoteIdentifier(choice.index)
                             : choice.identity == Identity::Full    ? "FULL"
                             : choice.identity == Identity::Nothing ? "NOTHING"
                                                                    : "DEFAULT";
    return QString("ALTER TABLE %1 REPLICA IDENTITY %2").arg(quoteQualified(table.schema, table.name), identity);
}

} // namespace Tusk
