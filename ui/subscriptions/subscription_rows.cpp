#include "ui/subscriptions/subscription_rows.h"

namespace Tusk {

static GridCell troubleCount(std::optional<qint64> count)
{
    GridCell cell = GridCell::count(count);
    cell.tone = count > 0 ? Tone::Warning : cell.tone;
    return cell;
}

QList<Grid::Column> subscriptionColumns()
{
    return {{tr("Subscription"), 22},
            {tr("Database"), 13},
            {tr("State"), 18},
            {tr("Applied up to"), 15, false,
             tr("The origin's position: on the publisher, the end of the last transaction applied")},
            {tr("Last message"), 13, true, tr("Time since the publisher was last heard from")},
            {tr("Errors"), 8, true, tr("Since the statistics were reset; from PostgreSQL 15")},
            {tr("Conflicts"), 10, true, tr("Since the statistics were reset; from PostgreSQL 18")},
            {tr("Publications"), 10}};
}

QString subscriptionKey(const Subscription &subscription)
{
    return subscription.database + QChar(0) + subscription.name;
}

GridRow subscriptionRow(const Subscription &subscription, const Alert *alert)
{
    const SubscriptionWorker *worker = subscription.applyWorker();
    GridCell name(subscription.name);
    name.icon = alert ? "error" : worker ? "dot" : "ring";
    name.iconTone = alert ? Tone::Danger : worker ? Tone::Good : Tone::Muted;
    name.tooltip = alert ? alert->text : QString();
    return {subscriptionKey(subscription),
            {name,
             {subscription.database, Tone::Muted},
             {subscription.stateText(), alert ? Tone::Danger : Tone::Text},
             GridCell::position(subscription.origin),
             GridCell::seconds(worker ? worker->secondsSinceMessage : std::nullopt),
             troubleCount(subscription.errors()),
             troubleCount(subscription.conflictCount()),
             subscription.publications.join(", ")}};
}

QList<GridRow> subscriptionFacts(const Subscription &subscription)
{
    FactRows facts;
    facts.heading(tr("Workers"));
    for (const SubscriptionWorker &worker : subscription.workers) {
        const QString job = worker.kind == SubscriptionWorker::Kind::TableSync ? tr("syncing %1").arg(worker.table)
                            : worker.kind == SubscriptionWorker::Kind::Apply   ? tr("applying")
                                                                               : tr("applying in parallel");
        facts.add(tr("Process %1").arg(worker.pid), job);
    }
    if (subscription.workers.isEmpty())
        facts.add(tr("Running"), tr("none"));
    facts.heading(tr("Positions"));
    if (const SubscriptionWorker *worker = subscription.applyWorker()) {
        facts.add(tr("Received"), GridCell::position(worker->received),
                  tr("received_lsn: how far the publisher's WAL has arrived"));
        facts.add(tr("Last keepalive"), GridCell::position(worker->reported),
                  tr("latest_end_lsn: the publisher's position in its last keepalive"));
    }
    facts.add(tr("Origin"), GridCell::position(subscription.origin),
              tr("The end of the last transaction applied. After a restart, the subscription goes on from there."));
    facts.add(tr("Will skip"), GridCell::position(subscription.skipLsn),
              tr("The transaction that finishes at this LSN will be left out"));
    facts.heading(tr("Errors and conflicts"));
    facts.add(tr("While applying"), troubleCount(subscription.applyErrors));
    facts.add(tr("While copying"), troubleCount(subscription.syncErrors));
    for (const auto &[kind, count] : subscription.conflicts.asKeyValueRange())
        facts.add(kind, troubleCount(count));
    facts.heading(tr("Settings"));
    facts.add(tr("Slot"), subscription.slotName.isEmpty() ? tr("none") : subscription.slotName);
    facts.add(tr("Owner"), subscription.owner);
    for (const auto &[option, value] : subscription.options.asKeyValueRange())
        facts.add(option, value);
    return facts.rows;
}

QList<Grid::Column> subscribedTableColumns()
{
    return {{tr("Table"), 28},
            {tr("State"), 19},
            {tr("Rows copied"), 13, true},
            {tr("Copied"), 10, true},
            {tr("Synced at"), 10}};
}

GridRow subscribedTableRow(const SubscriptionTable &table)
{
    const bool isDone = table.state == 'r' || table.state == 's';
    GridCell state(table.stateText());
    state.icon = isDone ? "check" : "clock";
    state.iconTone = isDone ? Tone::Good : Tone::Accent;
    return {QString::number(table.oid),
            {QString(table.schema + '.' + table.name), state, GridCell::count(table.copiedRows),
             GridCell::bytes(table.copiedBytes), GridCell::position(table.lsn)}};
}

} // namespace Tusk
