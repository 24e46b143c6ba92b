#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

Finding cannotCopy(const Schema &publisher, const MissingRight &right)
{
    const QString table = publisher.table(right.table)->label();
    return {
        .id = "initial-copy-permission-denied",
        .object = table,
        .summary = tr("The initial copy of %1 fails, because the subscription logs in as %2, who may not read it.")
                       .arg(table, right.role),
        .evidence = {tr("On the publisher, role %1 lacks %2. REPLICATION is enough to stream changes, but not to copy.")
                         .arg(right.role, right.what)},
        .fixes = {{tr("Let the role read the table"), stepsOf(Side::Publisher, right.grant)}},
        .table = right.table};
}

Finding cannotApply(const Facts &facts, const SubscriptionFacts &link, const MissingRight &right)
{
    const QString table = facts.subscriber->schema.table(right.table)->label();
    Finding finding{.id = "subscriber-permission-denied",
                    .object = table,
                    .summary =
                        tr("Subscription %1 cannot write to %2, because role %3 lacks a right on the subscriber.")
                            .arg(link.subscription.name, table, right.role),
                    .evidence = {tr("Role %1 lacks %2.").arg(right.role, right.what)},
                    .fixes = {{tr("Grant the right"), stepsOf(Side::Subscriber, right.grant)}},
                    .slot = link.subscription.slotName,
                    .table = right.table,
                    .blocks = {link.copyOf(right.table)}};
    const Backlog *backlog = facts.backlogOf(finding.slot);
    if (const int position = link.pending.value(right.table).value(0, -1); position >= 0)
        pointAt(finding, link, backlog->changes[position], position);
    else if (!backlog)
        finding.blocks.append(link.flow());
    return finding;
}

} // namespace

Findings rightsRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        for (const MissingRight &right : link.cannotRead) {
            if (!link.copying.contains(right.table))
                continue;
            Finding &finding = findings.emplace_back(cannotCopy(facts.publisher.schema, right));
            finding.evidence.append(workerEvidence(link));
            finding.slot = link.subscription.slotName;
            finding.blocks = {link.copyOf(right.table)};
        }
        for (const MissingRight &right : link.cannotWrite)
            findings.append(cannotApply(facts, link, right));
    }
    for (const MissingRight &right : facts.sendersCannotRead)
        findings.emplace_back(cannotCopy(facts.publisher.schema, right)).isConfirmed = false;
    return findings;
}

} // namespace Tusk::Doctor
