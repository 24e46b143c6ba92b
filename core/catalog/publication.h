#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// A table that a publication names itself.
struct PublishedTable
{
    QString schema;
    QString name;
    QStringList columns; ///< Empty for all.
    QString rowFilter;

    QString label() const { return schema + '.' + name; }
    bool hasLimits() const { return !columns.isEmpty() || !rowFilter.isEmpty(); }
    bool operator==(const PublishedTable &) const = default;
};

/// A publication as it is, or as it should become.
struct Publication
{
    QString name;
    QString owner;
    bool hasAllTables = false;
    QStringList schemas;
    QList<PublishedTable> tables;
    QStringList operations; ///< Of insert, update, delete and truncate, in that order.
    bool viaPartitionRoot = false;
    bool hasGeneratedColumns = false;

    /// "all tables", "2 tables and 1 schema".
    QString scopeText() const;
    bool operator==(const Publication &) const = default;
};

/// What a server of this version can publish.
QStringList publishableOperations(int serverVersion);
/// Those of the connected database, in one round trip.
Result<QList<Publication>> readPublications(Connection &connection, const Context &context);

} // namespace Tusk
