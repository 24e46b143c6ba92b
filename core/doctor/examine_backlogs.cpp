#include "core/doctor/examination.h"
#include "core/stream/stream_queries.h"

namespace Tusk::Doctor {
namespace {

/// A subscriber stops at its first transaction that fails, which may be a large one.
constexpr qsizetype MostChangesToRehearse = 100'000;
constexpr qsizetype MostChangesToSample = 5'000;

BacklogRequest requestFor(const Subscription &subscription, const Schema &schema)
{
    BacklogRequest request{.mostChanges = MostChangesToRehearse, .wantsSql = true};
    std::ranges::copy_if(subscription.publications, std::back_inserter(request.watch.publications),
                         [&](const QString &name) { return schema.publication(name) != nullptr; });
    // The slot's confirmed position trails what has been applied.
    request.watch.startLsn = subscription.origin.value_or(Lsn());
    if (subscription.options.value("origin") == "none" && schema.version >= 16)
        request.watch.pluginOptions.insert("origin", "none");
    return request;
}

} // namespace

void Examination::readBacklogs()
{
    const Snapshot &state = facts.publisher.state;
    const Schema &schema = facts.publisher.schema;
    const Result<Row> position = inspectRow(publisher, QString("SELECT %1 AS lsn").arg(StreamableLsnSql), context);
    const Lsn end = std::min(state.server.position, position ? position->lsn("lsn").value_or(Lsn()) : Lsn());

    QList<Slot> slots = state.slots;
    slots.removeIf([&](const Slot &slot) {
        return !slot.isLogical || slot.isTemporary || slot.isLost() || !slot.confirmed || slot.synced == true ||
               !copyBehind(slot).isEmpty();
    });
    std::ranges::stable_sort(slots, std::greater(), [&](const Slot &slot) {
        return std::pair(facts.subscriptionOf(slot.name) != nullptr, slot.lag);
    });

    const Context limit = context.within(2 * options.timeLimit);
    for (const Slot &slot : slots) {
        const QString subject = tr("The changes pending in slot %1").arg(slot.name);
        const SubscriptionFacts *link = facts.subscriptionOf(slot.name);
        BacklogRequest request =
            link ? requestFor(link->subscription, schema) : BacklogRequest{.mostChanges = MostChangesToSample};
        if (end && std::max(*slot.confirmed, request.watch.startLsn) >= end) {
            facts.backlogs.insert(slot.name, {.isComplete = true});
            continue;
        }
        if (slot.database != state.server.database) {
            skip("pending-changes", subject,
                 {.message = tr("It belongs to database %1. Examine that one.").arg(slot.database)});
            continue;
        }
        bool isGuess = false;
        if (!link && slot.plugin == "pgoutput") {
            request.watch.publications =
                readConsumerPublications(publisher, slot.name, context).value_or(QStringList());
            isGuess = request.watch.publications.isEmpty();
            for (int index = 0; isGuess && index < schema.publications.size(); ++index)
                request.watch.publications.append(schema.publications[index].name);
        }
        if (!succeeded(limit.check(), "pending-changes", subject))
            continue;
        request.watch.slot = slot.name;
        request.watch.endLsn = end;
        request.watch.duration = std::clamp<std::chrono::milliseconds>(1ms * limit.deadline.remainingTime(), 1ms,
                                                                       std::max(options.timeLimit, 1ms));
        request.watch.mayTakeLastSlot = options.mayTakeLastSlot;
        Result<Backlog> backlog = readBacklog(publisher.config(), request, context.within(options.timeLimit + 10s));
        if (!succeeded(backlog, "pending-changes", subject))
            continue;
        backlog->arePublicationsGuessed = isGuess;
        facts.backlogs.insert(slot.name, *backlog);
        if (!backlog->isComplete && backlog->newerPublications.isEmpty())
            skip("pending-changes", subject,
                 {.message = tr("Only the start was read, which holds %1.").arg(backlog->describe())});
    }
}

} // namespace Tusk::Doctor
