#include "ui/charts/chart_scale.h"

#include "core/settings/preferences.h"
#include "core/text/units.h"
#include "protocol/base/lsn.h"

namespace Tusk {
namespace {

constexpr double DaySeconds = 86400;

double decimalStep(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double clockStep(double leastSeconds)
{
    if (leastSeconds <= 1)
        return decimalStep(std::max(leastSeconds, 0.001));
    for (const double step : {2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200}) {
        if (step >= leastSeconds)
            return step;
    }
    return decimalStep(std::max(1.0, leastSeconds / DaySeconds)) * DaySeconds;
}

QDateTime shownTime(qint64 time)
{
    return Preferences::current().display(Timestamp::fromUnixMicros(time * 1000));
}

} // namespace

QString formatChartValue(double value, ChartUnit unit)
{
    switch (unit) {
    case ChartUnit::Bytes: return formatBytes(value);
    case ChartUnit::BytesPerSecond: return tr("%1/s").arg(formatBytes(value));
    case ChartUnit::Seconds: return formatSeconds(value);
    case ChartUnit::Count: return formatCompact(value);
    case ChartUnit::PerSecond: return tr("%1/s").arg(formatCompact(value));
    case ChartUnit::Number: return QString::number(value, 'g', 13);
    case ChartUnit::Position: return Lsn{quint64(value)}.toString();
    }
    return {};
}

QList<ChartTick> valueTicks(double low, double high, ChartUnit unit, int count)
{
    if (unit != ChartUnit::Position && (unit != ChartUnit::Number || low == high))
        low = std::min(low, 0.0);
    const double least = (high - low) / std::max(count, 1);
    double step = 0;
    if (unit == ChartUnit::Seconds)
        step = clockStep(least);
    else if (unit == ChartUnit::Number)
        step = decimalStep(least > 0 ? std::max(least, std::abs(high) * 1e-12) : 1);
    else if (unit == ChartUnit::Count || unit == ChartUnit::PerSecond)
        step = decimalStep(std::max(least, 1.0));
    else
        step = std::exp2(std::ceil(std::log2(std::max(least, 256.0))));

    QList<ChartTick> ticks;
    for (auto index = qint64(std::floor(low / step)); ticks.size() < 2 || ticks.last().value < high; ++index)
        ticks.append({double(index) * step, formatChartValue(double(index) * step, unit)});
    return ticks;
}

QList<ChartTick> timeTicks(TimeRange range, int count)
{
    const double least = double(range.length()) / 1000 / std::max(count, 1);
    const bool isBrief = range.length() < 2000; // It may hold no whole second.
    const qint64 step = std::llround(1000 * clockStep(isBrief ? 1.5 * least : std::max(1.0, least)));
    const auto day = qint64(1000 * DaySeconds);
    const qint64 offset = shownTime(range.from).offsetFromUtc() * 1000LL;
    QList<ChartTick> ticks;
    for (qint64 local = ((range.from + offset) / step + 1) * step; local - offset < range.to; local += step) {
        const qint64 time = local - shownTime(local - offset).offsetFromUtc() * 1000LL * (step >= day) -
                            offset * (step < day); // Days keep to midnight when the clocks change.
        const char *format = isBrief            ? "HH:mm:ss.zzz"
                             : step < 60'000    ? "HH:mm:ss"
                             : local % day == 0 ? "d MMM"
                                                : "HH:mm";
        ticks.append({double(time), formatChartTime(time, format)});
    }
    return ticks;
}

QString formatChartTime(qint64 time, const QString &format)
{
    return shownTime(time).toString(format);
}

} // namespace Tusk
