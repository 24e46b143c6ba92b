#pragma once

#include "core/monitor/tracker.h"

#include <array>

namespace Tusk {

/// The order is that of the stored format.
enum class Metric { Lag, Unsent, Unconfirmed, Retained, LagSeconds, Position, Restart, WalRate };
constexpr size_t MetricCount = 8;

/// The least and greatest of each metric over one stretch of time, for each slot and, under no name, the server.
struct HistoryBucket
{
    /// For each metric its least, then its greatest; NaN where unknown.
    using Extremes = std::array<double, 2 * MetricCount>;

    static HistoryBucket of(const Observation &observation);
    void merge(const HistoryBucket &other);
    QByteArray pack() const;
    /// Calls `take(name, extremes)` for each subject. False if the bytes are damaged.
    static bool unpack(const QByteArray &packed, const std::function<void(QByteArrayView, const Extremes &)> &take);

    qint64 follows = 0; ///< Sampling went on without a break from this time to `first`.
    qint64 first = 0;
    qint64 last = 0;
    std::map<QByteArray, Extremes> subjects;
};

} // namespace Tusk
