#pragma once

#include "core/listing/stream_series.h"
#include "ui/charts/chart_scale.h"

#include <QObject>

class QWidget;

namespace Tusk {

class CapturePane;
class TimeChart;

/// The side panels that chart a capture's lag, positions and throughput.
class StreamCharts : public QObject
{
    Q_OBJECT

public:
    explicit StreamCharts(CapturePane *pane);

    /// Shows the samples of the pane's capture.
    void refresh();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    using Lines = QList<ChartSeries> (*)(const QList<StreamSample> &);

    struct Panel
    {
        const char *name;
        QString title;
        ChartUnit unit;
        Lines lines;
        QWidget *page = nullptr;
        TimeChart *chart = nullptr; ///< Costly to make, so none until its page has been shown.
    };

    void makeChart(Panel &panel);
    void filterByTime(TimeRange range);

    CapturePane *m_pane;
    QList<Panel> m_panels;
    std::optional<TimeRange> m_zoom;
};

} // namespace Tusk
