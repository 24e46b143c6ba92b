#include "core/monitor/series.h"

#include <algorithm>

namespace Tusk {

static const ChartPoint *firstPointFrom(const QList<ChartPoint> &points, qint64 time)
{
    return std::partition_point(points.constData(), points.constData() + points.size(),
                                [time](const ChartPoint &point) { return point.time < time; });
}

std::span<const ChartPoint> pointsAround(const QList<ChartPoint> &points, TimeRange range)
{
    const ChartPoint *first = firstPointFrom(points, range.from);
    const ChartPoint *last = firstPointFrom(points, range.to + 1);
    return {first - (first != points.constData()), last + (last != points.constData() + points.size())};
}

QList<ChartPoint> reduced(std::span<const ChartPoint> points, qint64 step)
{
    step = std::max<qint64>(step, 1);
    QList<ChartPoint> result;
    ChartPoint *open = nullptr;
    qint64 openUntil = 0;
    for (const ChartPoint &point : points) {
        if (open && point.time < openUntil && !point.isGap()) {
            open->low = std::min(open->low, point.low);
            open->high = std::max(open->high, point.high);
            continue;
        }
        result.append(point);
        open = point.isGap() ? nullptr : &result.last();
        openUntil = (point.time / step + 1) * step; // Fixed edges, so that a line keeps its shape while it is panned.
    }
    return result;
}

const ChartPoint *pointAt(const QList<ChartPoint> &points, qint64 time, qint64 tolerance)
{
    const ChartPoint *nearest = nullptr;
    const std::span<const ChartPoint> around = pointsAround(points, {time, time});
    const bool isOnLine = !around.empty() && around.front().time <= time && around.back().time >= time &&
                          !around.front().isGap() && !around.back().isGap();
    for (const ChartPoint &point : around) {
        const qint64 distance = std::abs(point.time - time);
        if (!point.isGap() && (isOnLine || distance <= tolerance) &&
            (!nearest || distance < std::abs(nearest->time - time)))
            nearest = &point;
    }
    return nearest;
}

} // namespace Tusk
