#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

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
            finding.fixes.prepend({.title = tr("Leave %1 out until the subscriber has caught up").arg(newer),
                                   .steps = {alterSubscription(*link, "SET PUBLICATION " + identifierList(older))},
                                   .note = tr("Then empty the tables that only it publishes, and add it again.")});
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
