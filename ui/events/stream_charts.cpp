#include "ui/events/stream_charts.h"

#include "core/filter/filter_text.h"
#include "ui/charts/time_chart.h"
#include "ui/events/capture_pane.h"
#include "ui/filter/filter_bar.h"

#include <QEvent>
#include <QTimer>

namespace Tusk {

StreamCharts::StreamCharts(CapturePane *pane) : QObject(pane), m_pane(pane)
{
    m_panels = {{"lsnChart", tr("LSN"), ChartUnit::Position, positionSeries},
                {"lagChart", tr("Lag"), ChartUnit::Bytes, lagBytesSeries},
                {"delayChart", tr("Lag time"), ChartUnit::Seconds, lagTimeSeries},
                {"throughputChart", tr("Throughput"), ChartUnit::PerSecond, throughputSeries}};
    for (Panel &panel : m_panels) {
        panel.page = new QWidget;
        panel.page->installEventFilter(this);
        m_pane->addSidePanel(panel.title, panel.page);
    }
}

void StreamCharts::makeChart(Panel &panel)
{
    panel.chart = new TimeChart({}, panel.unit);
    panel.chart->setObjectName(panel.name);
    panel.chart->setAccessibleName(panel.title);
    flushColumn(panel.page)->addWidget(panel.chart);
    panel.chart->show();
    connect(panel.chart, &TimeChart::rangeRequested, this, [this](TimeRange range) {
        m_zoom = range;
        refresh();
    });
    if (panel.lines == throughputSeries)
        connect(panel.chart, &TimeChart::rangeDragged, this, &StreamCharts::filterByTime);
}

void StreamCharts::filterByTime(TimeRange range)
{
    const CapturePtr &capture = m_pane->capture();
    const auto timeAt = [&capture](qint64 arrival) {
        return eventTimeAt(arrival, capture->samples(), capture->source().plugin);
    };
    if (capture)
        m_pane->filterBar()->apply(timeFilter(timeAt(range.from), timeAt(range.to)));
}

void StreamCharts::refresh()
{
    const QList<StreamSample> samples = m_pane->capture() ? m_pane->capture()->samples() : QList<StreamSample>();
    // Zooming out to everything follows new samples again.
    if (m_zoom &&
        (samples.isEmpty() || m_zoom->length() >= samples.last().time.unixMillis() - samples.first().time.unixMillis()))
        m_zoom.reset();
    for (Panel &panel : m_panels) {
        if (!panel.page->isVisible())
            continue;
        if (!panel.chart)
            makeChart(panel);
        panel.chart->setSeries(panel.lines(samples));
        panel.chart->setRange(m_zoom);
    }
}

bool StreamCharts::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Show) // Later, so that the list is not kept waiting for a new chart.
        QTimer::singleShot(1ms, this, &StreamCharts::refresh);
    return false;
}

} // namespace Tusk
