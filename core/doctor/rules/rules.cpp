#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

/// With disable_on_error, a cure is not complete until the subscription runs again.
static void enableAfterFixes(const SubscriptionFacts &link, Findings &findings)
{
    if (!wasDisabledByError(link.subscription) || link.subscription.slotName.isEmpty())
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

/// With two_phase on, the server refuses a refresh that copies. By then a fix may have emptied the tables.
static void withholdCopyingFixes(const SubscriptionFacts &link, Findings &findings)
{
    if (link.subscription.options.value("two_phase") != "on")
        return;
    const QString refresh = alterSubscription(link, "REFRESH PUBLICATION").sql;
    const auto copies = [&refresh](const Step &step) { return step.sql == refresh; };
    for (Finding &finding : findings) {
        for (Fix &fix : finding.fixes) {
            if (std::ranges::none_of(fix.steps, copies))
                continue;
            if (!fix.loses.isEmpty())
                fix.steps.clear();
            fix.note = tr("Subscription %1 has two_phase on, so the server refuses a refresh that copies. Create the "
                          "subscription anew, or refresh with copy_data = false and then compare and repair.")
                           .arg(link.subscription.name);
        }
    }
}

/// The server enables no subscription that lacks a slot. By then a fix may have emptied the tables.
static void withholdEnablingFixes(const SubscriptionFacts &link, Findings &findings)
{
    if (!link.subscription.slotName.isEmpty())
        return;
    const QString enable = alterSubscription(link, "ENABLE").sql;
    for (Finding &finding : findings) {
        for (Fix &fix : finding.fixes) {
            if (std::ranges::find(fix.steps, enable, &Step::sql) == fix.steps.end())
                continue;
            fix.steps.clear();
            fix.note = tr("Subscription %1 has no slot, so it cannot be enabled. Create a slot on the publisher, set "
                          "the subscription's slot_name to it, and examine again.")
                           .arg(link.subscription.name);
        }
    }
}

Findings applyRules(const Facts &facts)
{
    Findings findings;
#define TUSK_RULE(name) findings += name(facts);
#include "core/doctor/rules/rule_list.inc"
#undef TUSK_RULE
    for (const SubscriptionFacts &link : facts.subscriptions) {
        withholdCopyingFixes(link, findings);
        withholdEnablingFixes(link, findings);
        enableAfterFixes(link, findings);
    }
    return arrange(findings);
}

} // namespace Tusk::Doctor
