#include "ui/events/stream_charts.h"

#include "core/filter/filter_text.h"
#include "ui/charts/time_chart.h"
#include "ui/events/capture_pane.h"
#include "ui/filter/filter_bar.h"

#include <QEvent>

namespace Tusk {

StreamCharts::StreamCharts(CapturePane *pane) : QObject(pane), m_pane(pane)
{
    const auto add = [this](const char *name, const QString &title, ChartUnit unit, Lines lines) {
        auto *chart = new TimeChart({}, unit);
        chart->setObjectName(name);
        chart->setAccessibleName(title);
        chart->installEventFilter(this);
        m_charts.append({chart, lines});
        m_pane->addSidePanel(title, chart);
        connect(chart, &TimeChart::rangeRequested, this, [this](TimeRange range) {
            m_zoom = range;
            refresh();
        });
    };
    add("lsnChart", tr("LSN"), ChartUnit::Position, positionSeries);
    add("lagChart", tr("Lag"), ChartUnit::Bytes, lagBytesSeries);
    add("delayChart", tr("Lag time"), ChartUnit::Seconds, lagTimeSeries);
    add("throughputChart", tr("Throughput"), ChartUnit::PerSecond, throughputSeries);
    connect(throughputChart(), &TimeChart::rangeDragged, this, [this](TimeRange range) {
        const CapturePtr &capture = m_pane->capture();
        const auto timeAt = [&capture](qint64 arrival) {
            return eventTimeAt(arrival, capture->samples(), capture->source().plugin);
        };
        if (capture)
            m_pane->filterBar()->apply(timeFilter(timeAt(range.from), timeAt(range.to)));
    });
}

void StreamCharts::refresh()
{
    const QList<StreamSample> samples = m_pane->capture() ? m_pane->capture()->samples() : QList<StreamSample>();
    // Zooming out to everything follows new samples again.
    if (m_zoom &&
        (samples.isEmpty() || m_zoom->length() >= samples.last().time.unixMillis() - samples.first().time.unixMillis()))
        m_zoom.reset();
    for (const auto &[chart, lines] : m_charts) {
        if (!chart->isVisible())
            continue;
        chart->setSeries(lines(samples));
        chart->setRange(m_zoom);
    }
}

bool StreamCharts::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Show)
        refresh();
    return false;
}

} // namespace Tusk
