#include "core/schema/identity_conflicts.h"

namespace Tusk {

IdentityConflicts::IdentityConflicts(const IdentityTerms &terms, int majorVersion)
    : lacksIdentity(!terms.isFull && !terms.hasKey), listsFull(terms.isFull && !terms.columnList.isEmpty())
{
    if (!terms.isFull)
        filteredOutside = without(terms.filterColumns, terms.key);
    if (!terms.columnList.isEmpty()) {
        unlisted = without(terms.key, terms.columnList);
    } else if (majorVersion >= 18) {
        unsentGenerated = terms.unsentGenerated;
        unsentGenerated.removeIf([&](const QString &name) { return !terms.isFull && !terms.key.contains(name); });
    }
}

QStringList without(QStringList names, const QStringList &others)
{
    names.removeIf([&](const QString &name) { return others.contains(name); });
    return names;
}

} // namespace Tusk
