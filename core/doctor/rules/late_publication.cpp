#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

static Fix leaveOutNewer(const SubscriptionLink &link, const QStringList &older, const QString &newer)
{
    // SET PUBLICATION refreshes and copies, which the server refuses for these.
    const bool mayRefresh = link.subscription.isEnabled && link.subscription.options.value("two_phase") != "on";
    return {.title = tr("Leave %1 out until the subscriber has caught up").arg(newer),
            .steps = {alterSubscription(link, "SET PUBLICATION " + identifierList(older) +
                                                  (mayRefresh ? "" : " WITH (refresh = false)"))},
            .note = mayRefresh ? tr("Then empty the tables that only it publishes, and add it again.")
                               : tr("Then add it again with copy_data = false, and compare and repair the tables that "
                                    "only it publishes.")};
}

Findings latePublicationRule(const Facts &facts)
{
    const bool skips = facts.publisher.schema.version >= 18;
    Findings findings;
    for (const auto &[name, backlog] : facts.backlogs.asKeyValueRange()) {
        if (backlog.newerPublications.isEmpty())
            continue;
        QStringList older = backlog.publications;
        older.removeIf([&newer = backlog.newerPublications](const QString &each) { return newer.contains(each); });
        const QString newer = nameList(backlog.newerPublications);
        Finding finding{.id = "publication-created-after-slot",
                        .object = name,
                        .summary =
                            (skips ? tr("The consumer of slot %1 silently misses changes, because they were written "
                                        "before publication %2 was created.")
                                   : tr("The consumer of slot %1 fails with \"publication does not exist\", because "
                                        "the slot holds changes from before publication %2 was created."))
                                .arg(name, newer),
                        .evidence = {tr("Reading a copy of the slot, the server could not find %1: decoding sees the "
                                        "catalog as it was at each change.")
                                         .arg(newer)},
                        .fixes = {recreateSlot(facts, *facts.publisher.state.slot(name))},
                        .slot = name};
        if (backlog.arePublicationsGuessed && !older.isEmpty()) {
            finding.severity = Severity::Warning;
            finding.isConfirmed = false;
            finding.evidence.append(
                tr("A slot does not record its publications. If its consumer reads only %1, nothing is wrong.")
                    .arg(nameList(older)));
        } else if (!skips) {
            finding.blocks = {flowOf(name)};
        }
        if (const SubscriptionFacts *link = facts.subscriptionOf(name); link && !older.isEmpty() && !skips)
            finding.fixes.prepend(leaveOutNewer(*link, older, newer));
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
