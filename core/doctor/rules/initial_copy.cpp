#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

Finding failingCopy(const SubscriptionFacts &link, const SubscriptionTable &table, const QString &name)
{
    const QString label = table.schema + '.' + table.name;
    Finding finding{
        .id = "initial-copy-failing",
        .object = label,
        .summary = tr("The initial copy of %1 does not get done, so none of its changes are applied.").arg(label),
        .evidence = {tr("Its state is %1 (%2), and no worker is copying it.").arg(table.state, table.stateText()),
                     workerEvidence(link)},
        .fixes = {{.title = tr("Read the subscriber's log"),
                   .note = tr("Nothing that could be checked explains it. A copy that was just mended takes a few "
                              "seconds to start again.")}},
        .isConfirmed = false,
        .slot = link.subscription.slotName,
        .table = name,
        .suffers = link.copyOf(name)};
    if (link.withRows.contains(name))
        finding.evidence.append(tr("The subscriber's table may already have rows."));
    return finding;
}

Findings copiesOf(const SubscriptionFacts &link)
{
    Findings findings;
    QStringList underWay;
    for (const QString &name : link.copying) {
        const SubscriptionTable table = link.subscribed.value(name);
        // A table in state i is only waiting for its turn, unless nothing else is being copied.
        if (!link.withCopyWorker.contains(name) &&
            (table.state != 'i' || (link.withCopyWorker.isEmpty() && link.copying.first() == name)))
            findings.append(failingCopy(link, table, name));
        else
            underWay.append(table.schema + '.' + table.name);
    }
    if (!underWay.isEmpty())
        findings.append(
            {.id = "initial-copy-running",
             .severity = Severity::Info,
             .object = link.subscription.name,
             .summary = tr("Subscription %1 has yet to finish copying %2.")
                            .arg(link.subscription.name, formatCount(underWay.size(), tr("table"), tr("tables"))),
             .evidence = {tr("Being copied, or waiting: %1.").arg(nameList(underWay))},
             .slot = link.subscription.slotName});
    return findings;
}

} // namespace

Findings initialCopyRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions)
        findings += copiesOf(link);
    for (const Slot &slot : livingSlots(facts)) {
        const Slot *later = facts.publisher.laterState.slot(slot.name);
        const QString copy = copyBehind(slot);
        const bool isKnown = std::ranges::any_of(facts.subscriptions, [&](const SubscriptionFacts &link) {
            return copy.startsWith(QString::number(link.subscription.oid) + '_');
        });
        if (copy.isEmpty() || isKnown || slot.isActive() || !later || later->isActive() || facts.isQuick)
            continue;
        findings.append(
            {.id = "initial-copy-failing",
             .severity = Severity::Warning,
             .object = slot.name,
             .summary =
                 tr("A subscriber's initial copy of a table is not getting done: its slot %1 is idle.").arg(slot.name),
             .evidence = {tr("Each copy has a slot named so, and drops it when done. This one is an effect, not an "
                             "abandoned slot.")},
             .fixes = {{tr("Examine again with that subscriber")}},
             .isConfirmed = false,
             .slot = slot.name,
             .blocks = {copy}});
    }
    return findings;
}

} // namespace Tusk::Doctor
