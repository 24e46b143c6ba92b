#pragma once

#include "core/monitor/series.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace Tusk {

/// Maps times and values onto a rectangle.
struct PlotFrame
{
    QRectF area;
    TimeRange range;
    double bottom = 0;
    double top = 1;

    double x(qint64 time) const
    {
        return area.left() + double(time - range.from) * area.width() / double(range.length());
    }
    double y(double value) const { return area.bottom() - (value - bottom) * area.height() / (top - bottom); }
    qint64 timeAt(double x) const
    {
        return range.from + qint64((x - area.left()) * double(range.length()) / area.width());
    }
    qint64 timePerPixel() const { return qint64(double(range.length()) / std::max(area.width(), 1.0)); }
};

enum class LineStyle { Hairline, Smooth, Filled };

/// Draws the points with their gaps. QLineSeries cannot break a line, and a series for each piece is too slow.
void paintLine(QPainter &painter, const PlotFrame &frame, const QList<ChartPoint> &points, QColor color,
               LineStyle style);
/// A chart the size of a table cell, from zero to its greatest value.
void paintSparkline(QPainter &painter, const QRectF &area, const QList<ChartPoint> &points, TimeRange range,
                    const QColor &color);

} // namespace Tusk
