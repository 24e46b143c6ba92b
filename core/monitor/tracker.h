#pragma once

#include "core/monitor/forecast.h"
#include "core/monitor/wal_clock.h"

namespace Tusk {

/// What only a run of samples can tell about a slot.
struct SlotTrend
{
    QList<ChartPoint> retained; ///< The last ten minutes.
    QList<ChartPoint> lag;
    std::optional<double> lagSeconds;  ///< At least this old is the first WAL that it has not confirmed.
    std::optional<double> idleSeconds; ///< How long it has had no consumer; before PostgreSQL 17, as far as we saw.
    std::optional<Forecast> forecast;
    qint64 lastUsed = 0; ///< When it was last seen in use, or else first seen.
    bool wasSeenInUse = false;
};

struct SubscriptionTrend
{
    qint64 lastError = 0; ///< When an error counter was last seen to rise.
    qint64 lastWell = 0;  ///< When it was last seen running or disabled, or else first seen.
};

/// A snapshot in the light of those before it.
struct Observation
{
    Snapshot snapshot;
    qint64 follows = 0; ///< The time of the sample before; its own time after a break.
    std::optional<double> walRate;
    QMap<QString, SlotTrend> slotTrends;
    QMap<qint64, SubscriptionTrend> subscriptionTrends;
    QStringList droppedSlots; ///< Permanent ones, since the sample before.
    bool serverRestarted = false;

    qint64 time() const { return snapshot.time.unixMillis(); }
};

class Tracker
{
public:
    struct Options
    {
        std::chrono::milliseconds interval = 2s;
        qint64 walVolumeSize = 0; ///< 0 if unknown.
    };

    /// One round trip; the first poll of a server takes three.
    Result<Observation> poll(Connection &connection, const Options &options, const Context &context);
    Observation add(Snapshot snapshot, const Options &options);
    /// The next sample will not be joined to the last.
    void interrupt() { m_wasInterrupted = true; }

private:
    SlotTrend follow(const Slot &slot, const Observation &now, const Options &options) const;

    std::optional<Observation> m_last;
    WalClock m_clock;
    bool m_wasInterrupted = false;
};

} // namespace Tusk
