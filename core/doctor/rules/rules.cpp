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
#define TUSK_RULE(name) findings += name(facts);
#include "core/doctor/rules/rule_list.inc"
#undef TUSK_RULE
    for (const SubscriptionFacts &link : facts.subscriptions)
        enableAfterFixes(link, findings);
    return arrange(findings);
}

} // namespace Tusk::Doctor
