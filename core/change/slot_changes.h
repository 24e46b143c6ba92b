#pragma once

#include "core/change/change_plan.h"

namespace Tusk {

struct NewSlot
{
    QString name;
    bool isPhysical = false;
    QString plugin = "pgoutput";
    bool twoPhase = false;
    bool failover = false;
    bool reservesWal = false; ///< For a physical slot: from now on, rather than from its first use.
};

Planner createSlot(const NewSlot &slot);
/// With no plugin, the copy has the original's. Copying and advancing need a connection to the slot's database.
Planner copySlot(const QString &from, const QString &to, const QString &plugin = {});
/// `target` is an LSN, or "current".
Planner advanceSlot(const QString &name, const QString &target);
Planner dropSlot(const QString &name);
Planner disconnectConsumer(const QString &name);

} // namespace Tusk
