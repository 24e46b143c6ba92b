#include "core/monitor/tracker.h"

namespace Tusk {
namespace {

constexpr qint64 RecentMillis = 600'000;

void appendRecent(QList<ChartPoint> &points, qint64 time, std::optional<qint64> value, bool isJoined)
{
    if ((!isJoined || !value) && !points.isEmpty() && !points.last().isGap())
        points.append(ChartPoint::gap(points.last().time));
    if (value)
        points.emplace_back(time, double(*value));
    while (!points.isEmpty() && points.first().time < time - RecentMillis)
        points.removeFirst();
}

std::span<const ChartPoint> unbrokenEnd(const QList<ChartPoint> &points)
{
    const auto gap = std::find_if(points.rbegin(), points.rend(), std::mem_fn(&ChartPoint::isGap));
    return std::span(points.constData(), points.size()).last(gap - points.rbegin());
}

/// False after a restore, or when the address leads to another cluster.
bool continuesWal(const ServerFacts &before, const ServerFacts &now)
{
    return before.systemId == now.systemId && before.position <= now.position;
}

} // namespace

Result<Observation> Tracker::poll(Connection &connection, const Options &options, const Context &context)
{
    TUSK_TRY(snapshot,
             readSnapshot(connection, context, m_last ? std::optional(m_last->snapshot.server.rights) : std::nullopt));
    if (!m_last || !continuesWal(m_last->snapshot.server, snapshot.server)) {
        m_clock = {};
        // The dates only sharpen lag times, so a huge folder that is slow to list is done without.
        for (const WalClock::Mark &mark :
             readWalFileMarks(connection, snapshot, context.within(3s)).value_or(QList<WalClock::Mark>()))
            m_clock.add(mark);
    }
    return add(std::move(snapshot), options);
}

Observation Tracker::add(Snapshot snapshot, const Options &options)
{
    Observation now{.snapshot = std::move(snapshot)};
    const ServerFacts &server = now.snapshot.server;
    now.follows = now.time();
    m_clock.add({server.position, now.time()});
    if (m_last) {
        const ServerFacts &before = m_last->snapshot.server;
        const std::chrono::milliseconds elapsed(now.time() - m_last->time());
        now.serverRestarted = before.startedAt != server.startedAt;
        if (!m_wasInterrupted && !now.serverRestarted && continuesWal(before, server) && elapsed > 0ms &&
            elapsed <= 2 * options.interval + 5s) {
            now.follows = m_last->time();
            now.walRate = double(server.position - before.position) * 1000 / double(elapsed.count());
        }
        for (const Slot &slot : std::as_const(m_last->snapshot.slots)) {
            const bool isTableSync = slot.name.startsWith(u"pg_") && slot.name.contains(u"_sync_");
            if (!slot.isTemporary && !isTableSync && !now.snapshot.slot(slot.name))
                now.droppedSlots.append(slot.name);
        }
    }
    for (const Slot &slot : std::as_const(now.snapshot.slots))
        now.slotTrends.insert(slot.name, follow(slot, now, options));

    const Observation last = m_last.value_or(Observation());
    for (const Subscription &subscription : std::as_const(now.snapshot.subscriptions)) {
        SubscriptionTrend trend = last.subscriptionTrends.value(subscription.oid);
        const auto before = std::ranges::find(last.snapshot.subscriptions, subscription.oid, &Subscription::oid);
        if (before != last.snapshot.subscriptions.end() && subscription.errors() > before->errors())
            trend.lastError = now.time();
        if (!trend.lastWell || !now.walRate || !subscription.isEnabled || subscription.applyWorker())
            trend.lastWell = now.time();
        now.subscriptionTrends.insert(subscription.oid, trend);
    }
    m_wasInterrupted = false;
    m_last = now;
    return now;
}

SlotTrend Tracker::follow(const Slot &slot, const Observation &now, const Options &options) const
{
    const Slot *before = m_last ? m_last->snapshot.slot(slot.name) : nullptr;
    SlotTrend trend = m_last ? m_last->slotTrends.value(slot.name) : SlotTrend();
    const bool isJoined = now.walRate.has_value();
    appendRecent(trend.retained, now.time(), slot.retained, isJoined);
    appendRecent(trend.lag, now.time(), slot.lag, isJoined);

    // A consumer that polls holds its slot only for moments, but it moves it.
    const bool isInUse =
        slot.isActive() || (before && (before->confirmed != slot.confirmed || before->restart != slot.restart));
    trend.wasSeenInUse = trend.wasSeenInUse || isInUse;
    if (isInUse || !before)
        trend.lastUsed = now.time();
    const double unusedSeconds = double(now.time() - trend.lastUsed) / 1000;
    trend.idleSeconds = slot.isActive() ? std::nullopt : std::optional(slot.inactiveSeconds.value_or(unusedSeconds));

    const std::optional<Lsn> confirmed = slot.consumed();
    trend.lagSeconds = slot.lag && confirmed ? m_clock.ageAfter(*confirmed, now.time()) : std::nullopt;
    if (slot.sender && slot.lag > 0)
        trend.lagSeconds = std::max(trend.lagSeconds, slot.sender->flushLag);

    const bool isAbandoned = !slot.isActive() && (!trend.wasSeenInUse || unusedSeconds > 60);
    const bool isConsuming = slot.isActive() || (trend.wasSeenInUse && unusedSeconds < 10);
    trend.forecast = forecastSlot(slot, {.retained = unbrokenEnd(trend.retained),
                                         .lag = isConsuming ? unbrokenEnd(trend.lag) : std::span<const ChartPoint>(),
                                         .isStalled = isAbandoned || trend.lagSeconds > 60,
                                         .walVolumeSize = options.walVolumeSize,
                                         .idleTimeout = now.snapshot.server.idleSlotTimeout});
    return trend;
}

} // namespace Tusk
