#pragma once

#include "core/catalog/slot.h"
#include "core/monitor/series.h"

namespace Tusk {

struct Forecast
{
    enum class Kind { CatchesUp, Lost, DiskFull };

    Kind kind = Kind::CatchesUp;
    double seconds = 0;
    double bytesPerSecond = 0;
    double basisSeconds = 0; ///< How long the trend has been seen to hold.

    /// "lost in about 2 h".
    QString text() const;
};

/// A slot's recent samples, with no break in them.
struct ForecastInput
{
    std::span<const ChartPoint> retained;
    std::span<const ChartPoint> lag;
    bool isStalled = false;   ///< Nothing is consuming it, or its consumer is far behind.
    qint64 walVolumeSize = 0; ///< 0 if unknown.
    double idleTimeout = 0;   ///< idle_replication_slot_timeout in seconds; 0 if there is none.
};

/// None unless the slot is running into the idle timeout, or the samples show a steady trend, and have shown it long
/// enough for how far ahead it points.
std::optional<Forecast> forecastSlot(const Slot &slot, const ForecastInput &input);

} // namespace Tusk
