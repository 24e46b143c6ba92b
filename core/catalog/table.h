#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// A table that can be published, with what decides whether its updates and deletes can be.
struct CatalogTable
{
    enum class Identity : char { Default = 'd', Nothing = 'n', Full = 'f', Index = 'i' };

    qint64 oid = 0;
    QString schema;
    QString name;
    bool isPartitioned = false;
    qint64 parent = 0; ///< The table that it is a partition of.
    Identity identity = Identity::Default;
    QStringList keyColumns;   ///< Of the primary key or index that is its identity; empty if there is none.
    bool isInherited = false; ///< By tables that are not its partitions.

    QString label() const { return schema + '.' + name; }
    bool hasIdentity() const { return identity == Identity::Full || !keyColumns.isEmpty(); }
    /// "primary key (id)", "full", "none".
    QString identityText() const;
};

struct CatalogColumn
{
    QString name;
    bool isGenerated = false;
    bool isVirtual = false;
};

/// Every publishable table of the connected database, by schema and name. Locks none of them.
Result<QList<CatalogTable>> readTables(Connection &connection, const Context &context);
Result<QStringList> readSchemas(Connection &connection, const Context &context);
/// The columns of these tables and, from PostgreSQL 18, of every table with a generated column.
Result<QHash<qint64, QList<CatalogColumn>>> readColumns(Connection &connection, const QList<qint64> &tables,
                                                        const Context &context);

/// A replica identity that a table could be given.
struct IdentityChoice
{
    CatalogTable::Identity identity = CatalogTable::Identity::Default;
    QString index;
    QStringList keyColumns;

    CatalogTable appliedTo(CatalogTable table) const;
};

class IdentityChoices
{
public:
    static Result<IdentityChoices> read(Connection &connection, const Context &context);
    /// The cheapest first: the primary key, each suitable unique index, and FULL.
    QList<IdentityChoice> of(qint64 table) const;
    /// Takes "default", "full", "nothing" or the name of an index.
    Result<IdentityChoice> find(const CatalogTable &table, const QString &word) const;

private:
    QHash<qint64, QList<IdentityChoice>> m_keys;
};

} // namespace Tusk
