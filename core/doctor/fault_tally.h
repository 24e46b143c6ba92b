#pragma once

#include "core/doctor/finding.h"

namespace Tusk::Doctor {

/// The objects at fault, leaving out symptoms and what is only for information.
struct FaultTally
{
    /// The findings may come from several examinations, the most thorough first.
    static FaultTally of(const Findings &findings);

    qsizetype objects = 0;
    bool hasError = false;
};

enum class FixEffect { Cured, Restarting, Remains };

/// What findings from after a fix say of the one that it was for.
FixEffect effectOfFix(const Finding &fixed, const Findings &after);

} // namespace Tusk::Doctor
