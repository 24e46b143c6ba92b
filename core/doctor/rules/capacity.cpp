#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// The initial copies that have no worker, and so may be waiting for room.
QStringList waitingCopies(const Facts &facts)
{
    QStringList copies;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        for (const QString &table : link.copying) {
            if (link.subscription.isEnabled && link.withCopyWorker.isEmpty())
                copies.append(link.copyOf(table));
        }
    }
    return copies;
}

Finding walLevelFinding(const Facts &facts)
{
    const ServerLook &publisher = facts.publisher;
    Finding finding{
        .id = "wal-level-too-low",
        .severity = publisher.schema.publications.isEmpty() && facts.subscriptions.isEmpty() && !facts.table
                        ? Severity::Info
                        : Severity::Error,
        .object = "wal_level",
        .summary = tr("The server cannot decode changes, because wal_level is %1 and not logical.")
                       .arg(publisher.state.server.walLevel),
        .evidence = {tr("The database has %1. Creating one does not fail, but creating a logical slot does.")
                         .arg(
                             formatCount(publisher.schema.publications.size(), tr("publication"), tr("publications")))},
        .fixes = {{.title = tr("Set wal_level to logical, then restart the publisher"),
                   .steps = {onPublisher("ALTER SYSTEM SET wal_level = logical;")},
                   .note = tr("It takes effect only after a restart of the server.")}}};
    for (const SubscriptionFacts &link : facts.subscriptions)
        finding.blocks.append(link.flow());
    return finding;
}

std::optional<Finding> slotsFinding(const Facts &facts)
{
    const Snapshot &state = facts.publisher.state;
    QList<Slot> slots = state.slots;
    slots.removeIf(std::mem_fn(&Slot::isOurs));
    if (slots.size() < state.server.maxSlots || (slots.isEmpty() && facts.publisher.schema.publications.isEmpty()))
        return std::nullopt;

    QStringList waiting = waitingCopies(facts);
    QStringList names;
    QList<Fix> drops;
    for (const Slot &slot : slots) {
        names.append(slot.isActive() ? slot.name : tr("%1 (inactive)").arg(slot.name));
        waiting.removeAll(copyBehind(slot));
        if (!slot.isActive() && !facts.subscriptionOf(slot.name) && copyBehind(slot).isEmpty())
            drops.insert(slot.isLost() ? 0 : drops.size(), dropSlot(slot));
    }
    const QList<Fix> raise{raiseLimit(Side::Publisher, "max_replication_slots", state.server.maxSlots)};
    return Finding{.id = "replication-slots-exhausted",
                   .severity = waiting.isEmpty() ? Severity::Warning : Severity::Error,
                   .object = "max_replication_slots",
                   .summary =
                       waiting.isEmpty()
                           ? tr("All %1 replication slots are in use, so no new consumer or initial copy can start.")
                                 .arg(state.server.maxSlots)
                           : tr("An initial copy needs a slot of its own, and all %1 replication slots are in use.")
                                 .arg(state.server.maxSlots),
                   .evidence = {tr("max_replication_slots is %1, and these slots exist: %2.")
                                    .arg(state.server.maxSlots)
                                    .arg(nameList(names))},
                   .fixes = waiting.isEmpty() ? raise + drops : drops + raise,
                   .blocks = waiting};
}

std::optional<Finding> sendersFinding(const Facts &facts)
{
    const Snapshot &state = facts.publisher.state;
    QStringList names;
    for (const Sender &sender : state.senders)
        names.append(sender.application);
    if (names.size() < state.server.maxSenders || (names.isEmpty() && state.slots.isEmpty()))
        return std::nullopt;
    QStringList waiting = waitingCopies(facts);
    for (const SubscriptionFacts &link : facts.subscriptions) {
        if (!link.isRunning && link.subscription.isEnabled)
            waiting.append(link.flow());
    }
    return Finding{.id = "wal-senders-exhausted",
                   .severity = waiting.isEmpty() ? Severity::Warning : Severity::Error,
                   .object = "max_wal_senders",
                   .summary = tr("All %1 WAL senders are in use, so no further consumer or initial copy can connect.")
                                  .arg(state.server.maxSenders),
                   .evidence = {tr("max_wal_senders is %1, and these are connected: %2.")
                                    .arg(state.server.maxSenders)
                                    .arg(nameList(names))},
                   .fixes = {raiseLimit(Side::Publisher, "max_wal_senders", state.server.maxSenders)},
                   .blocks = waiting};
}

std::optional<Finding> workersFinding(const Facts &facts)
{
    if (!facts.subscriber)
        return std::nullopt;
    qint64 workers = 0;
    for (const Subscription &subscription : facts.subscriber->laterState.subscriptions)
        workers += subscription.workers.size();
    QStringList waiting = waitingCopies(facts);
    const bool allowsNoCopy =
        !waiting.isEmpty() && facts.subscriber->health.number("max_sync_workers_per_subscription") == 0;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        if (!allowsNoCopy && !link.isRunning && link.subscription.isEnabled)
            waiting.append(link.flow());
    }
    const QString setting = allowsNoCopy ? "max_sync_workers_per_subscription" : "max_logical_replication_workers";
    const qint64 limit = facts.subscriber->health.number(setting).value_or(INT_MAX);
    if (waiting.isEmpty() || workers < limit)
        return std::nullopt;
    return Finding{
        .id = "subscriber-workers-exhausted",
        .object = setting,
        .summary =
            tr("The subscriber cannot start the worker that it needs, because %1 is %2.").arg(setting).arg(limit),
        .evidence = {tr("It runs %1.").arg(formatCount(workers, tr("replication worker"), tr("replication workers")))},
        .fixes = {allowsNoCopy ? Fix{tr("Allow initial copies"), settingSteps(Side::Subscriber, setting, "2")}
                               : raiseLimit(Side::Subscriber, setting, limit)},
        .blocks = waiting};
}

} // namespace

Findings capacityRule(const Facts &facts)
{
    Findings findings;
    if (facts.publisher.state.server.walLevel != "logical")
        findings.append(walLevelFinding(facts));
    for (const std::optional<Finding> &finding : {slotsFinding(facts), sendersFinding(facts), workersFinding(facts)}) {
        if (finding)
            findings.append(*finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
