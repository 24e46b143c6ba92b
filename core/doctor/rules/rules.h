#pragma once

#include "core/doctor/facts.h"
#include "core/doctor/rules/remedies.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

// Each rule is a pure function from facts to findings, in the file of its name.
namespace Tusk::Doctor {

/// More tables than this, with the same fault and one fix for all, share a finding.
constexpr qsizetype MostSingleFindings = 10;

#define TUSK_RULE(name) Findings name(const Facts &facts);
#include "core/doctor/rules/rule_list.inc"
#undef TUSK_RULE

/// Those of every rule, arranged.
Findings applyRules(const Facts &facts);

} // namespace Tusk::Doctor
