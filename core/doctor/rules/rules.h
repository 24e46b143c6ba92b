#pragma once

#include "core/doctor/facts.h"
#include "core/doctor/rules/remedies.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

// Each rule is a pure function from facts to findings, in the file of its name.
namespace Tusk::Doctor {

/// More tables than this, with the same fault and one fix for all, share a finding.
constexpr qsizetype MostSingleFindings = 10;

Findings capacityRule(const Facts &facts);
Findings replicaIdentityRule(const Facts &facts);
Findings lostSlotRule(const Facts &facts);
Findings slotCreationRule(const Facts &facts);
Findings laggingSlotRule(const Facts &facts);
Findings pinnedWalRule(const Facts &facts);
Findings serverWalRule(const Facts &facts);
Findings spillRule(const Facts &facts);
Findings vacuumRule(const Facts &facts);
Findings failoverRule(const Facts &facts);
Findings latePublicationRule(const Facts &facts);
Findings unchangedToastRule(const Facts &facts);
Findings subscriptionStateRule(const Facts &facts);
Findings applyLockRule(const Facts &facts);
Findings missingTableRule(const Facts &facts);
Findings tableShapeRule(const Facts &facts);
Findings obstacleRule(const Facts &facts);
Findings rightsRule(const Facts &facts);
Findings initialCopyRule(const Facts &facts);
Findings membershipRule(const Facts &facts);
Findings divergenceRule(const Facts &facts);
Findings notifyChannelRule(const Facts &facts);
Findings notifyPayloadRule(const Facts &facts);
Findings notifyQueueRule(const Facts &facts);

/// Those of every rule, arranged.
Findings applyRules(const Facts &facts);

} // namespace Tusk::Doctor
