#pragma once

#include "core/change/change_plan.h"
#include "core/doctor/finding.h"

namespace Tusk::Doctor {

struct FixTargets
{
    ConnectionConfig publisher;
    std::optional<ConnectionConfig> subscriber;
};

/// Fails if a server that the fix writes to is missing or read-only.
Status checkCanApply(const Fix &fix, const FixTargets &targets);
/// What applyFix() will do, for the preview. A fix that loses something wants `name` typed.
ChangePlan previewOf(const Fix &fix, const QString &name);
/// Runs the steps in order, each on its own server, and stops at the first that fails.
Status applyFix(const Fix &fix, const FixTargets &targets, const Context &context);

} // namespace Tusk::Doctor
