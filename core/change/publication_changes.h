#pragma once

#include "core/catalog/publication.h"
#include "core/catalog/table.h"
#include "core/change/change_plan.h"

namespace Tusk {

struct PublicationEdit
{
    std::optional<Publication> before; ///< None to create one.
    Publication wanted;
    QMap<qint64, IdentityChoice> identities; ///< Replica identities to set as well, by table.
    bool mendsIdentities = false;            ///< Include the fix that a refusal offers.
};

/// Refuses a change that would make UPDATEs or DELETEs fail, naming the tables; the error's fix mends those it can.
Planner editPublication(const PublicationEdit &edit);
Planner dropPublication(const QString &name);

Result<Publication> readPublication(Connection &connection, const QString &name, const Context &context);
/// Finds a table by its name as SQL would read it, or as it is spelt.
Result<CatalogTable> findTable(Connection &connection, const QList<CatalogTable> &tables, const QString &name,
                               const Context &context);

} // namespace Tusk
