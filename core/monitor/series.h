#pragma once

#include <QList>
#include <QString>

#include <cmath>
#include <limits>
#include <span>

namespace Tusk {

/// A sample, or the least and greatest of several. Times in charts are Unix milliseconds.
struct ChartPoint
{
    ChartPoint() = default;
    ChartPoint(qint64 at, double value) : time(at), low(value), high(value) {}
    ChartPoint(qint64 at, double least, double greatest) : time(at), low(least), high(greatest) {}
    /// Breaks the line: nothing is known from here to the next point.
    static ChartPoint gap(qint64 at) { return {at, std::numeric_limits<double>::quiet_NaN()}; }
    bool isGap() const { return std::isnan(low); }

    qint64 time = 0;
    double low = 0;
    double high = 0;
};

struct ChartSeries
{
    QString name;
    QList<ChartPoint> points; ///< In order of time.
    int color = -1;           ///< For Theme::seriesColor(); by default its place in the chart.
};

struct TimeRange
{
    qint64 from = 0;
    qint64 to = 0;

    qint64 length() const { return to - from; }
    bool operator==(const TimeRange &) const = default;
};

/// The points in the range, and one more on each side so that a line reaches the edge.
std::span<const ChartPoint> pointsAround(const QList<ChartPoint> &points, TimeRange range);
/// At most one point for each `step` of an unbroken run, keeping the least and greatest value, and every gap.
QList<ChartPoint> reduced(std::span<const ChartPoint> points, qint64 step);
/// The point nearest to `time`; null in a gap, or beyond the ends, when none is within `tolerance`.
const ChartPoint *pointAt(const QList<ChartPoint> &points, qint64 time, qint64 tolerance);

} // namespace Tusk
