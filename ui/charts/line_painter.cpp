#include "ui/charts/line_painter.h"

#include <QPainter>

namespace Tusk {

/// A column of pixels at a time: the time to fill a polygon grows with the square of its spikes.
static void fillBelow(QPainter &painter, const QPolygonF &line, const QRectF &area, const QColor &color)
{
    const double pixel = 1 / painter.device()->devicePixelRatio();
    const auto columnAt = [&](double x) { return int(std::ceil(std::clamp(x, area.left(), area.right()) / pixel)); };
    QList<QLineF> columns;
    for (qsizetype index = 1; index < line.size(); ++index) {
        const QLineF piece(line[index - 1], line[index]);
        for (int column = columnAt(piece.x1()); column < columnAt(piece.x2()); ++column) {
            const double x = (column + 0.25) * pixel;
            const double y = piece.pointAt(std::min((x - piece.x1()) / piece.dx(), 1.0)).y();
            columns.append({x, std::clamp(y, area.top(), area.bottom()), x, area.bottom()});
        }
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(color, 0));
    painter.drawLines(columns);
    painter.restore();
}

void paintLine(QPainter &painter, const PlotFrame &frame, const QList<ChartPoint> &points, QColor color,
               LineStyle style)
{
    // Only a pen of one device pixel takes the raster engine's fast path.
    painter.setPen(QPen(color, 0));
    painter.setRenderHint(QPainter::Antialiasing, style != LineStyle::Hairline);
    QColor faint = color;
    faint.setAlpha(28);

    QPolygonF run;
    run.reserve(2 * points.size());
    const auto endRun = [&] {
        if (run.isEmpty())
            return;
        if (const double reach = style == LineStyle::Hairline ? 1 : 2; run.last().x() - run.first().x() < 2)
            painter.fillRect(run.boundingRect().adjusted(-reach, -reach, reach, reach), color);
        painter.drawPolyline(run);
        const double scale = painter.device()->devicePixelRatio();
        for (int pass = 1; style != LineStyle::Hairline && pass < 2 * scale; ++pass)
            painter.drawPolyline(run.translated(QPointF(0.3, -0.6) * pass / scale));
        if (style == LineStyle::Filled)
            fillBelow(painter, run, frame.area, faint);
        run.clear();
    };
    for (const ChartPoint &point : points) {
        if (point.isGap()) {
            endRun();
            continue;
        }
        QPointF nearer(frame.x(point.time), frame.y(point.high));
        QPointF farther(nearer.x(), frame.y(point.low));
        if (!run.isEmpty() && std::abs(run.last().y() - farther.y()) < std::abs(run.last().y() - nearer.y()))
            std::swap(nearer, farther);
        run.append(nearer);
        if (point.low != point.high)
            run.append(farther);
    }
    endRun();
}

void paintSparkline(QPainter &painter, const QRectF &area, const QList<ChartPoint> &points, TimeRange range,
                    const QColor &color)
{
    if (range.length() <= 0)
        return;
    PlotFrame frame{area, range};
    const QList<ChartPoint> shown = reduced(pointsAround(points, range), frame.timePerPixel());
    for (const ChartPoint &point : shown)
        frame.top = point.isGap() ? frame.top : std::max(frame.top, point.high);
    painter.save();
    painter.setClipRect(area.adjusted(0, -2, 2, 2), Qt::IntersectClip);
    paintLine(painter, frame, shown, color, LineStyle::Filled);
    painter.restore();
}

} // namespace Tusk
