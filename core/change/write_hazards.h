#pragma once

#include "core/catalog/publication.h"
#include "core/catalog/table.h"

namespace Tusk {

/// A reason why the application's own UPDATEs or DELETEs on a table would fail.
struct WriteHazard
{
    qint64 table = 0;
    QString reason;
    QStringList operations;
};

/// Finds the IdentityConflicts that publications have, or would have, with tables.
class HazardFinder
{
public:
    /// `tables` must outlive this. `columns` needs only the tables that have generated columns.
    HazardFinder(const QList<CatalogTable> &tables, QHash<qint64, QList<CatalogColumn>> columns, int serverVersion);

    void addPublication(const Publication &publication);
    /// `table` is one of the tables, or a copy with another identity.
    QList<WriteHazard> hazardsOf(const CatalogTable &table) const;
    /// What the first publication added takes of the table; none if it does not cover it.
    std::optional<PublishedTable> limitsOf(const CatalogTable &table) const { return entryFor(table, m_rules.first()); }

private:
    struct Rules
    {
        Publication publication;
        QHash<std::pair<QString, QString>, PublishedTable> named;
    };

    std::optional<PublishedTable> entryFor(const CatalogTable &table, const Rules &rules) const;
    QString conflictOf(const CatalogTable &table, const PublishedTable &entry, const Publication &publication) const;

    QHash<qint64, const CatalogTable *> m_tables;
    QHash<qint64, QList<CatalogColumn>> m_columns;
    int m_serverVersion;
    QList<Rules> m_rules;
};

struct PublicationMember
{
    CatalogTable table;
    PublishedTable limits;
    QString hazard; ///< Why its UPDATEs or DELETEs fail; empty if they do not.
};

/// Every table that the publication covers, by name, schema or ancestor; those with a hazard first.
Result<QList<PublicationMember>> readPublicationMembers(Connection &connection, const Publication &publication,
                                                        const Context &context);

} // namespace Tusk
