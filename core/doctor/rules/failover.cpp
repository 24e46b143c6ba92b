#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

QStringList standbysOf(const Snapshot &state)
{
    QStringList names;
    for (const Slot &slot : state.slots) {
        if (!slot.isLogical && !slot.isTemporary)
            names.append(tr("physical slot %1").arg(slot.name));
    }
    for (const Sender &sender : state.senders) {
        const bool hasSlot = std::ranges::find(state.slots, sender.pid, &Slot::activePid) != state.slots.end();
        if (!hasSlot && sender.replayed)
            names.append(sender.application);
    }
    return names;
}

Finding unsafeFinding(const Facts &facts, const Slot &slot, const QStringList &standbys)
{
    const bool canFailOver = slot.failover.has_value();
    Fix fix{.title = tr("Have the consumer create its slot with failover on"),
            .note = tr("The standby also needs sync_replication_slots, hot_standby_feedback and a primary_slot_name.")};
    if (const SubscriptionFacts *link = facts.subscriptionOf(slot.name);
        link && facts.subscriber->schema.version >= 17) {
        fix.title = tr("Mark the subscription's slot for failover");
        fix.steps = stopWorkerSteps(*link) << alterSubscription(*link, "SET (failover = true)");
        if (link->subscription.isEnabled)
            fix.steps.append(alterSubscription(*link, "ENABLE"));
    }
    return {
        .id = "slot-not-failover-safe",
        .severity = canFailOver ? Severity::Warning : Severity::Info,
        .object = slot.name,
        .summary = tr("Slot %1 would not survive a failover, because it is not copied to the standbys.").arg(slot.name),
        .evidence = {canFailOver ? tr("Its failover flag is off.")
                                 : tr("PostgreSQL copies logical slots to standbys only from version 17."),
                     tr("Signs of a standby: %1.").arg(nameList(standbys))},
        .fixes = {canFailOver ? fix : Fix{tr("Upgrade, or have the failover manager or an extension keep the slot")}},
        .slot = slot.name};
}

Findings stallFindings(const Facts &facts)
{
    const ServerLook &publisher = facts.publisher;
    QStringList waiting;
    QStringList flows;
    for (const Slot &slot : livingSlots(facts)) {
        if (slot.failover == true) {
            waiting.append(slot.name);
            flows.append(flowOf(slot.name));
        }
    }
    const QStringList listed = parsePublicationNames(publisher.health.settings.value("synchronized_standby_slots"));
    QStringList working;
    Findings findings;
    for (const QString &name : listed) {
        const Slot *slot = publisher.laterState.slot(name);
        const QString fault = !slot             ? tr("does not exist")
                              : slot->isLogical ? tr("is not a physical slot")
                              : slot->isLost()  ? tr("is lost")
                                                : tr("is not in use");
        if (slot && !slot->isLogical && !slot->isLost() && slot->isActive())
            working.append(name);
        else if (!waiting.isEmpty() && !publisher.state.server.isStandby)
            findings.append({.id = "synchronized-standby-slots-stall",
                             .object = name,
                             .summary = tr("Failover slots send nothing new, because synchronized_standby_slots makes "
                                           "them wait for slot %1, which %2.")
                                            .arg(name, fault),
                             .evidence = {tr("synchronized_standby_slots is '%1'.").arg(listed.join(", ")),
                                          tr("These slots wait: %1.").arg(nameList(waiting))},
                             .blocks = flows});
    }
    for (Finding &finding : findings)
        finding.fixes = {
            {.title = tr("Stop waiting for that standby"),
             .steps = settingSteps(Side::Publisher, "synchronized_standby_slots", working.join(", ")),
             .loses = tr("Consumers can get ahead of that standby, and would not match it after a failover."),
             .note = tr("If the standby can be started again, do that instead.")}};
    return findings;
}

} // namespace

Findings failoverRule(const Facts &facts)
{
    Findings findings = stallFindings(facts);
    const QStringList standbys = standbysOf(facts.publisher.state);
    for (const Slot &slot : livingSlots(facts)) {
        if (!standbys.isEmpty() && slot.isLogical && !slot.isTemporary && slot.failover != true &&
            copyBehind(slot).isEmpty())
            findings.append(unsafeFinding(facts, slot, standbys));
    }
    return findings;
}

} // namespace Tusk::Doctor
