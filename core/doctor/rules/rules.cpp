#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

/// With disable_on_error, a cure is not complete until the subscription runs again.
static void enableAfterFixes(const SubscriptionFacts &link, Findings &findings)
{
    if (!wasDisabledByError(link.subscription))
        return;
    const Step enable = alterSubscription(link, "ENABLE");
    for (Finding &finding : findings) {
        for (Fix &fix : finding.fixes) {
            const bool enables = std::ranges::find(fix.steps, enable.sql, &Step::sql) != fix.steps.end();
            if (finding.blocks.contains(link.flow()) && !fix.steps.isEmpty() && !enables)
                fix.steps.append(enable);
        }
    }
}

Findings applyRules(const Facts &facts)
{
    Findings findings;
    for (const auto rule : {capacityRule,          replicaIdentityRule, lostSlotRule,
                            slotCreationRule,      laggingSlotRule,     pinnedWalRule,
                            serverWalRule,         spillRule,           vacuumRule,
                            failoverRule,          latePublicationRule, unchangedToastRule,
                            subscriptionStateRule, applyLockRule,       missingTableRule,
                            tableShapeRule,        obstacleRule,        rightsRule,
                            initialCopyRule,       membershipRule,      divergenceRule,
                            notifyChannelRule,     notifyPayloadRule,   notifyQueueRule})
        findings += rule(facts);
    for (const SubscriptionFacts &link : facts.subscriptions)
        enableAfterFixes(link, findings);
    return arrange(findings);
}

} // namespace Tusk::Doctor
