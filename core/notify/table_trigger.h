#pragma once

#include "core/catalog/table.h"
#include "core/change/change_plan.h"

namespace Tusk {

struct TableTrigger
{
    CatalogTable table;
    QString channel;
    QStringList operations = {"INSERT", "UPDATE", "DELETE"};
    bool sendsRow = true; ///< Otherwise only its key.
};

/// The function and trigger that make a table notify. What is too big for a payload is left out, so that the trigger
/// never makes a write fail.
Result<ChangePlan> planTableTrigger(const TableTrigger &trigger);

} // namespace Tusk
