#pragma once

#include "core/monitor/series.h"

// Where a chart's ticks go, and how its values read.
namespace Tusk {

enum class ChartUnit { Bytes, BytesPerSecond, Seconds, Count, PerSecond, Position, Number };

struct ChartTick
{
    double value = 0;
    QString label;
};

QString formatChartValue(double value, ChartUnit unit);
/// About `count` round values; the first and the last enclose `low` and `high`. Only positions and numbers start above
/// zero.
QList<ChartTick> valueTicks(double low, double high, ChartUnit unit, int count);
/// At most `count` round times within the range, in the user's time zone.
QList<ChartTick> timeTicks(TimeRange range, int count);
QString formatChartTime(qint64 time, const QString &format = "d MMM HH:mm:ss");

} // namespace Tusk
