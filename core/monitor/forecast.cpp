#include "core/monitor/forecast.h"

#include "core/text/units.h"

namespace Tusk {
namespace {

using Samples = std::span<const ChartPoint>;

constexpr size_t FewestSamples = 5;
constexpr double FarthestReach = 5000; // Times the span of the samples: 8 s of them reach 11 h.
constexpr qint64 CaughtUpBytes = 1 << 20;

struct Trend
{
    double rate = 0;
    double seconds = 0;
};

double secondsSpanned(Samples samples)
{
    return double(samples.back().time - samples.front().time) / 1000;
}

double averageRate(Samples samples)
{
    return (samples.back().high - samples.front().high) / secondsSpanned(samples);
}

bool areAlike(double rate, double other, double factor)
{
    return rate * other > 0 && rate / other < factor && other / rate < factor;
}

/// A trend holds if it has not stopped, both halves have it, which one burst does not, and the samples stay near its
/// line, which a sawtooth's do not.
std::optional<Trend> trendOf(Samples samples, double leastSeconds)
{
    if (samples.size() < FewestSamples || secondsSpanned(samples) < leastSeconds)
        return std::nullopt;
    const size_t middle = samples.size() / 2;
    const Trend trend{averageRate(samples), secondsSpanned(samples)};
    const auto isNearLine = [&](const ChartPoint &sample) {
        const double expected = samples.front().high + trend.rate * double(sample.time - samples.front().time) / 1000;
        return std::abs(sample.high - expected) <= 0.3 * std::abs(trend.rate * trend.seconds);
    };
    const bool goesOn = averageRate(samples.last(std::max<size_t>(samples.size() / 8, 3))) * trend.rate > 0;
    if (!goesOn || !areAlike(averageRate(samples.first(middle + 1)), averageRate(samples.subspan(middle)), 3) ||
        !std::ranges::all_of(samples, isNearLine))
        return std::nullopt;
    return trend;
}

/// The longest trend that agrees with the latest one.
std::optional<Trend> currentTrend(Samples samples, double leastSeconds)
{
    std::optional<Trend> found;
    for (const qint64 window : {0, 10'000, 30'000, 90'000, 240'000, 600'000}) {
        size_t count = std::min(samples.size(), FewestSamples);
        while (count < samples.size() && samples.back().time - samples.last(count).front().time < window)
            ++count;
        const std::optional<Trend> trend = trendOf(samples.last(count), leastSeconds);
        if (trend && found && !areAlike(trend->rate, found->rate, 2))
            break;
        found = trend ? trend : found;
    }
    return found;
}

std::optional<Forecast> forecastOf(Forecast::Kind kind, qint64 bytes, const Trend &trend)
{
    const double seconds = double(std::max<qint64>(bytes, 0)) / std::abs(trend.rate);
    if (seconds > trend.seconds * FarthestReach)
        return std::nullopt;
    return Forecast{kind, seconds, std::abs(trend.rate), trend.seconds};
}

std::optional<Forecast> forecastByTrend(const Slot &slot, const ForecastInput &input)
{
    // A healthy slot's restart_lsn moves in steps up to half a minute apart, and what it retains grows in between.
    if (const auto growth = currentTrend(input.retained, input.isStalled ? 4 : 75); growth && growth->rate > 0) {
        const auto diskRoom =
            input.walVolumeSize ? std::optional(input.walVolumeSize - slot.retained.value_or(0)) : std::nullopt;
        if (slot.safeWalSize && (!diskRoom || *slot.safeWalSize < *diskRoom))
            return forecastOf(Forecast::Kind::Lost, *slot.safeWalSize, *growth);
        if (diskRoom)
            return forecastOf(Forecast::Kind::DiskFull, *diskRoom, *growth);
    }
    if (const auto trend = currentTrend(input.lag, 4); trend && trend->rate < 0 && slot.lag > CaughtUpBytes)
        return forecastOf(Forecast::Kind::CatchesUp, slot.lag.value_or(0), *trend);
    return std::nullopt;
}

std::optional<Forecast> forecastByIdling(const Slot &slot, double timeout)
{
    if (timeout <= 0 || slot.isActive() || slot.synced == true || !slot.inactiveSeconds)
        return std::nullopt;
    // A consumer that polls or reconnects is away for moments, and each return starts the timeout afresh.
    if (*slot.inactiveSeconds < std::min(timeout / 2, 60.0))
        return std::nullopt;
    return Forecast{.kind = Forecast::Kind::Lost, .seconds = std::max(timeout - *slot.inactiveSeconds, 0.0)};
}

} // namespace

QString Forecast::text() const
{
    if (kind == Kind::Lost && seconds == 0)
        return tr("lost at the next checkpoint");
    const QString time = formatSeconds(std::max(std::round(seconds), 1.0));
    return (kind == Kind::CatchesUp ? tr("catches up in about %1")
            : kind == Kind::Lost    ? tr("lost in about %1")
                                    : tr("disk full in about %1"))
        .arg(time);
}

std::optional<Forecast> forecastSlot(const Slot &slot, const ForecastInput &input)
{
    if (!slot.retained || slot.isOurs()) // A watch hands over to a fresh slot before any limit.
        return std::nullopt;
    if (slot.walStatus == u"unreserved")
        return Forecast{.kind = Forecast::Kind::Lost};

    const std::optional<Forecast> byTrend = forecastByTrend(slot, input);
    const std::optional<Forecast> byIdling = forecastByIdling(slot, input.idleTimeout);
    if (!byTrend || !byIdling)
        return byTrend ? byTrend : byIdling;
    return byTrend->kind != Forecast::Kind::CatchesUp && byTrend->seconds < byIdling->seconds ? byTrend : byIdling;
}

} // namespace Tusk
