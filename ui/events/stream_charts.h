#pragma once

#include "core/listing/stream_series.h"

#include <QObject>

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
    TimeChart *throughputChart() const { return m_charts.last().first; }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    using Lines = QList<ChartSeries> (*)(const QList<StreamSample> &);

    CapturePane *m_pane;
    QList<std::pair<TimeChart *, Lines>> m_charts;
    std::optional<TimeRange> m_zoom;
};

} // namespace Tusk
