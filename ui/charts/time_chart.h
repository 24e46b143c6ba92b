#pragma once

#include "ui/charts/chart_scale.h"
#include "ui/charts/line_painter.h"

#include <QChartView>

#include <optional>

class QCategoryAxis;

namespace Tusk {

/// Lines over time, with gaps, a legend and a crosshair that shows values. It takes any number of points, and draws
/// two for each pixel at most. It never moves by itself: its owner answers the signals with setRange().
class TimeChart : public QChartView
{
    Q_OBJECT

public:
    TimeChart(const QString &title, ChartUnit unit, QWidget *parent = nullptr);

    void setHeading(const QString &title, ChartUnit unit);
    void setSeries(QList<ChartSeries> series);
    const QList<ChartSeries> &series() const { return m_series; }
    /// With no range, the chart shows all of its points.
    void setRange(std::optional<TimeRange> range);
    TimeRange range() const;
    void setCrosshair(std::optional<qint64> time);
    /// What the crosshair shows: its time, then "name: value" for each line, the greatest first.
    QStringList readout() const;

    QSize sizeHint() const override { return {480, 200}; }

Q_SIGNALS:
    void crosshairMoved(std::optional<qint64> time);
    /// The user dragged across this range.
    void rangeDragged(Tusk::TimeRange range);
    /// The user zoomed (wheel, + and -) or panned (Shift or the middle button and a drag, the arrow keys).
    void rangeRequested(Tusk::TimeRange range);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void showEvent(QShowEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *event) override;

private:
    struct Reading
    {
        int line;
        ChartPoint point;
        QString text;
    };
    struct Drag
    {
        double startX;
        double x;
        TimeRange range;
        bool pans;
    };

    void applyTheme();
    void layOut();
    void zoom(double factor, qint64 around);
    void moveCrosshair(std::optional<qint64> time);
    QColor colorOf(int line) const;
    QList<Reading> readings() const;
    void paintLegend(QPainter &painter) const;
    void paintCrosshair(QPainter &painter, qint64 time) const;

    QString m_title;
    ChartUnit m_unit = ChartUnit::Count;
    QList<ChartSeries> m_series;
    QList<QList<ChartPoint>> m_visible;
    std::optional<TimeRange> m_range;
    std::optional<qint64> m_crosshair;
    std::optional<Drag> m_drag;
    PlotFrame m_frame;
    QCategoryAxis *m_timeAxis;
    QCategoryAxis *m_valueAxis;
};

} // namespace Tusk
