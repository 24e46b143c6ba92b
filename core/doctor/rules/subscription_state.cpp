#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

Finding stopper(const SubscriptionFacts &link, const char *id, const QString &summary, const QString &evidence,
                const QList<Fix> &fixes)
{
    Finding finding{.id = id,
                    .object = link.subscription.name,
                    .summary = summary,
                    .evidence = {evidence, workerEvidence(link)},
                    .fixes = fixes,
                    .slot = link.subscription.slotName,
                    .blocks = {link.flow()}};
    finding.evidence.removeAll(QString());
    for (const QString &table : link.copying)
        finding.blocks.append(link.copyOf(table));
    return finding;
}

Findings sourceFindings(const Facts &facts, const SubscriptionFacts &link)
{
    const Subscription &subscription = link.subscription;
    const Snapshot &state = facts.publisher.laterState;
    Findings findings;
    if (!subscription.slotName.isEmpty() && !state.slot(subscription.slotName)) {
        const QString failover = subscription.options.value("failover") == "on" ? ", failover => true" : "";
        const Fix slotOnly{.title = tr("Make only a new slot, then compare and repair the tables"),
                           .steps = {onPublisher(QString("SELECT pg_create_logical_replication_slot(%1, 'pgoutput'%2);")
                                                     .arg(quoteLiteral(subscription.slotName), failover))},
                           .loses = tr("Whatever was written while there was no slot never arrives.")};
        findings.append(stopper(link, "subscription-slot-missing",
                                tr("Subscription %1 gets nothing, because its slot %2 is gone from the publisher, as "
                                   "happens after a failover.")
                                    .arg(subscription.name, subscription.slotName),
                                tr("pg_replication_slots has no %1. A missing slot does not count as an apply error.")
                                    .arg(subscription.slotName),
                                {rebuildSubscription(facts, link), slotOnly}));
        findings.last().isConfirmed = link.namesPublisherPort;
        if (!link.namesPublisherPort)
            findings.last().evidence.append(tr(
                "The subscription's connection string is not known to lead to this server. Make sure that it does."));
    } else if (subscription.origin > state.server.position) {
        findings.append(stopper(link, "subscriber-ahead-of-publisher",
                                tr("Subscription %1 passes over new changes, because it has already applied up to a "
                                   "position that this publisher has not reached.")
                                    .arg(subscription.name),
                                tr("Its origin is at %1 and the publisher at %2, as after a restore or a failover.")
                                    .arg(subscription.origin->toString(), state.server.position.toString()),
                                {rebuildSubscription(facts, link)}));
    }

    QStringList present = subscription.publications;
    present.removeIf([&](const QString &name) { return !facts.publisher.schema.publication(name); });
    for (const QString &name : subscription.publications) {
        if (present.contains(name))
            continue;
        findings.append(stopper(
            link, "subscription-publication-missing",
            tr("Subscription %1 asks for publication %2, which does not exist on the publisher.")
                .arg(subscription.name, name),
            tr("It subscribes to: %1.").arg(nameList(subscription.publications)),
            {present.isEmpty() ? Fix{tr("Create the publication, or subscribe to the right one, then examine again")}
                               : Fix{tr("Stop asking for it"),
                                     {alterSubscription(link, QString("SET PUBLICATION %1 WITH (refresh = false)")
                                                                  .arg(identifierList(present)))}}}));
    }
    if (!link.isRunning && !link.loginProblem.isEmpty())
        findings.append(stopper(
            link, "subscription-login-refused",
            tr("Subscription %1 cannot connect, because the publisher does not let its role %2 replicate.")
                .arg(subscription.name, link.role),
            tr("The role would need: %1.").arg(link.loginProblem),
            {{tr("Let the role replicate"),
              {onPublisher(QString("ALTER ROLE %1 %2;").arg(quoteIdentifier(link.role), link.loginProblem))}}}));
    return findings;
}

Findings workerFindings(const SubscriptionFacts &link)
{
    const Subscription &subscription = link.subscription;
    if (!subscription.isEnabled) {
        Finding finding =
            stopper(link, "subscription-disabled",
                    (wasDisabledByError(subscription)
                         ? tr("Subscription %1 is disabled, as disable_on_error has it do after an error.")
                         : tr("Subscription %1 is disabled, so nothing arrives."))
                        .arg(subscription.name),
                    {}, {{tr("Enable it"), {alterSubscription(link, "ENABLE")}}});
        finding.severity = Severity::Warning;
        finding.suffers = wasDisabledByError(subscription) ? link.flow() : QString();
        return {finding};
    }
    if (!link.isRunning) {
        Finding finding =
            stopper(link, "subscription-not-running",
                    tr("Subscription %1 is enabled, but its apply worker is not running.").arg(subscription.name), {},
                    {{.title = tr("Read the subscriber's log"),
                      .note = tr("Nothing that could be checked explains it. That leaves the connection (address, "
                                 "password, pg_hba.conf), triggers that fire on replicas, and the subscriber's limits "
                                 "on background workers and replication origins. A worker that was just "
                                 "mended takes a few seconds to start.")}});
        finding.isConfirmed = false;
        finding.suffers = link.flow();
        return {finding};
    }
    if (subscription.errors() > 0 && link.copying.isEmpty())
        return {
            {.id = "subscription-past-errors",
             .severity = Severity::Info,
             .object = subscription.name,
             .summary = tr("Subscription %1 has had errors since its counters were last reset.").arg(subscription.name),
             .evidence = {workerEvidence(link)},
             .slot = subscription.slotName}};
    return {};
}

} // namespace

Findings subscriptionStateRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions)
        findings += sourceFindings(facts, link) + workerFindings(link);
    return findings;
}

} // namespace Tusk::Doctor
