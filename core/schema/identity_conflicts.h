#pragma once

#include <QStringList>

namespace Tusk {

/// A table's replica identity, and what one publication takes of the table.
struct IdentityTerms
{
    bool isFull = false;
    bool hasKey = false;
    QStringList key; ///< Its columns, if they were read.
    QStringList filterColumns;
    QStringList columnList;
    QStringList unsentGenerated; ///< The generated columns that the publication leaves out unless they are listed.
};

/// Why UPDATEs and DELETEs on a published table fail. The server checks this only when a row is written.
struct IdentityConflicts
{
    IdentityConflicts(const IdentityTerms &terms, int majorVersion);

    bool lacksIdentity;
    QStringList filteredOutside; ///< In the row filter, but not in the identity.
    QStringList unlisted;        ///< In the identity, but not in the column list.
    bool listsFull;              ///< A full identity allows no column list.
    QStringList unsentGenerated; ///< Those in the identity.
};

QStringList without(QStringList names, const QStringList &others);

} // namespace Tusk
