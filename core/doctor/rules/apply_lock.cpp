#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// Follows sessions that are themselves waiting, to the one at the head of the queue.
qint64 headOfQueue(const ServerHealth &health, const Activity &waiter)
{
    QSet<qint64> seen;
    qint64 pid = waiter.blockers.first();
    for (const Activity *next = health.activityOf(pid); next && !next->blockers.isEmpty() && !seen.contains(pid);
         next = health.activityOf(pid)) {
        seen.insert(pid);
        pid = next->blockers.first();
    }
    return pid;
}

Finding stallFinding(const ServerLook &subscriber, const SubscriptionFacts &link, const Activity &worker)
{
    const Schema::Table *table = subscriber.schema.table(worker.wantedTable);
    const QString what = table ? table->label() : tr("a row");
    Finding finding{.id = "subscriber-apply-stalled",
                    .object = table ? table->label() : link.subscription.name,
                    .evidence = {tr("Worker %1 waits for a lock (%2) on %3.")
                                     .arg(QString::number(worker.pid), worker.wantedMode, what)},
                    .slot = link.subscription.slotName,
                    .table = table ? table->sqlName() : QString(),
                    .blocks = {link.flow()}};
    if (table)
        finding.blocks.append(link.copyOf(finding.table));
    QString holderName = tr("another session");
    const QList<PreparedTransaction> &prepared = subscriber.laterHealth.prepared;
    const auto holdingPrepared = std::ranges::find_if(prepared, [&](const PreparedTransaction &each) {
        return each.xid == worker.wantedXid || each.lockedTables.contains(QString::number(worker.wantedTable));
    });
    if (const Activity *holder = subscriber.laterHealth.activityOf(headOfQueue(subscriber.laterHealth, worker))) {
        holderName = holder->label();
        finding.evidence.append(tr("It is held up by %1.").arg(holder->describe()));
        finding.fixes = {endSession(Side::Subscriber, *holder, subscriber.schema.version)};
    } else if (holdingPrepared != prepared.end()) {
        holderName = tr("the prepared transaction %1").arg(holdingPrepared->gid);
        finding.evidence.append(holdingPrepared->describe());
        finding.fixes = finishPrepared(Side::Subscriber, *holdingPrepared, subscriber.state.server.database);
    }
    finding.summary = tr("Subscription %1 is stalled, because %2 holds a lock on %3 on the subscriber.")
                          .arg(link.subscription.name, holderName, what);
    return finding;
}

} // namespace

Findings applyLockRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        for (const SubscriptionWorker &worker : link.subscription.workers) {
            const Activity *first = facts.subscriber->health.activityOf(worker.pid);
            const Activity *later = facts.subscriber->laterHealth.activityOf(worker.pid);
            if (!first || !later || later->blockers.isEmpty() || first->blockers != later->blockers ||
                first->wantedXid != later->wantedXid || first->wantedTable != later->wantedTable)
                continue;
            // Parallel workers wait for one another by design.
            const bool waitsForOwn = std::ranges::find(link.subscription.workers, later->blockers.first(),
                                                       &SubscriptionWorker::pid) != link.subscription.workers.end();
            if (!waitsForOwn)
                findings.append(stallFinding(*facts.subscriber, link, *later));
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
