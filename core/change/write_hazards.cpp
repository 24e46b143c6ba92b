#include "core/change/write_hazards.h"

#include "core/change/row_filter.h"
#include "core/schema/identity_conflicts.h"

namespace Tusk {

HazardFinder::HazardFinder(const QList<CatalogTable> &tables, QHash<qint64, QList<CatalogColumn>> columns,
                           int serverVersion)
    : m_columns(std::move(columns)), m_serverVersion(serverVersion)
{
    for (const CatalogTable &table : tables)
        m_tables.insert(table.oid, &table);
}

void HazardFinder::addPublication(const Publication &publication)
{
    Rules &rules = m_rules.emplace_back(Rules{publication});
    rules.publication.operations = without(publication.operations, {"insert", "truncate"});
    for (const PublishedTable &table : publication.tables)
        rules.named.insert({table.schema, table.name}, table);
}

/// None if the table is not published. A partition goes by its own entry, or via the root by its topmost ancestor's.
std::optional<PublishedTable> HazardFinder::entryFor(const CatalogTable &table, const Rules &rules) const
{
    if (rules.publication.hasAllTables)
        return PublishedTable();
    std::optional<PublishedTable> entry;
    for (const CatalogTable *level = &table; level; level = m_tables.value(level->parent)) {
        const std::pair key(level->schema, level->name);
        if (!rules.named.contains(key) && !rules.publication.schemas.contains(level->schema))
            continue;
        if (level == &table || rules.publication.viaPartitionRoot)
            entry = rules.named.value(key);
        else if (!entry)
            entry = PublishedTable();
    }
    return entry;
}

QString HazardFinder::conflictOf(const CatalogTable &table, const PublishedTable &entry,
                                 const Publication &publication) const
{
    IdentityTerms terms{.isFull = table.identity == CatalogTable::Identity::Full,
                        .hasKey = !table.keyColumns.isEmpty(),
                        .key = table.keyColumns,
                        .columnList = entry.columns};
    if (!entry.rowFilter.isEmpty())
        terms.filterColumns = rowFilterColumns(entry.rowFilter).value_or(QStringList{entry.rowFilter});
    for (const CatalogColumn &column : m_columns.value(table.oid)) {
        if (column.isGenerated && (column.isVirtual || !publication.hasGeneratedColumns))
            terms.unsentGenerated.append(column.name);
    }

    const IdentityConflicts found(terms, m_serverVersion / 10000);
    if (found.lacksIdentity)
        return tr("has no replica identity");
    if (!found.filteredOutside.isEmpty())
        return tr("has a row filter on %1, outside its replica identity").arg(found.filteredOutside.join(", "));
    if (found.listsFull)
        return tr("has a column list, which REPLICA IDENTITY FULL does not allow");
    if (!found.unlisted.isEmpty())
        return tr("has a column list without %1, of its replica identity").arg(found.unlisted.join(", "));
    if (!found.unsentGenerated.isEmpty())
        return tr("has the unpublished generated column %1 in its replica identity").arg(found.unsentGenerated.first());
    return {};
}

QList<WriteHazard> HazardFinder::hazardsOf(const CatalogTable &table) const
{
    QList<WriteHazard> hazards;
    for (const Rules &rules : m_rules) {
        if (table.isPartitioned || rules.publication.operations.isEmpty()) // Rows are written to the partitions.
            continue;
        const std::optional<PublishedTable> entry = entryFor(table, rules);
        const QString reason = entry ? conflictOf(table, *entry, rules.publication) : QString();
        if (!reason.isEmpty())
            hazards.append({table.oid, reason, rules.publication.operations});
    }
    return hazards;
}

Result<QList<PublicationMember>> readPublicationMembers(Connection &connection, const Publication &publication,
                                                        const Context &context)
{
    TUSK_TRY(tables, readTables(connection, context));
    TUSK_TRY(columns, readColumns(connection, {}, context));
    HazardFinder finder(tables, columns, connection.serverVersion());
    finder.addPublication(publication);
    QList<PublicationMember> members;
    for (const CatalogTable &table : std::as_const(tables)) {
        if (const std::optional<PublishedTable> limits = finder.limitsOf(table))
            members.append({table, *limits, finder.hazardsOf(table).value(0).reason});
    }
    std::stable_partition(members.begin(), members.end(),
                          [](const PublicationMember &member) { return !member.hazard.isEmpty(); });
    return members;
}

} // namespace Tusk
