#include "ui/slots/history_panel.h"

#include "core/text/units.h"
#include "core/text/whole_file.h"
#include "ui/charts/time_chart.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"

#include <QComboBox>
#include <QFile>
#include <QMenu>
#include <QSaveFile>
#include <QSettings>
#include <QtConcurrentRun>

namespace Tusk {

constexpr qint64 ShortestChartRange = 10'000;

HistoryPanel::HistoryPanel(ServerMonitor &monitor)
    : m_monitor(monitor), m_ranges(new QComboBox), m_lagUnit(new QComboBox), m_banner(new Banner),
      m_chartArea(new QWidget),
      m_charts{new TimeChart(tr("Lag"), ChartUnit::Bytes), new TimeChart(tr("Retained WAL"), ChartUnit::Bytes),
               new TimeChart(tr("LSN"), ChartUnit::Position), new TimeChart(tr("WAL rate"), ChartUnit::BytesPerSecond)}
{
    auto *grid = new QGridLayout(m_chartArea);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    for (int place = 0; TimeChart *chart : std::as_const(m_charts)) {
        chart->setObjectName(QString("chart%1").arg(place));
        grid->addWidget(chart, place / 2, place % 2);
        ++place;
        connect(chart, &TimeChart::rangeDragged, this, &HistoryPanel::showRange);
        connect(chart, &TimeChart::rangeRequested, this, &HistoryPanel::showRange);
        for (TimeChart *other : std::as_const(m_charts))
            connect(chart, &TimeChart::crosshairMoved, other, &TimeChart::setCrosshair);
    }
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(createControls());
    column->addWidget(m_banner);
    column->addWidget(m_chartArea, 1);
    connect(&monitor, &ServerMonitor::updated, this, &HistoryPanel::advance);
    follow(QSettings().value("slots/chartRange", 15 * 60'000).toLongLong());
}

QWidget *HistoryPanel::createControls()
{
    for (const qint64 minutes : {1, 5, 15, 60, 6 * 60, 24 * 60, 7 * 24 * 60, 30 * 24 * 60})
        m_ranges->addItem(tr("Last %1").arg(formatSeconds(double(minutes) * 60)), minutes * 60'000);
    m_ranges->setObjectName("range");
    m_ranges->setAccessibleName(tr("Time range"));
    m_ranges->setMinimumContentsLength(14);
    m_ranges->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_ranges, &QComboBox::activated, this, [this] {
        QSettings().setValue("slots/chartRange", m_ranges->currentData());
        follow(m_ranges->currentData().toLongLong());
    });
    m_lagUnit->addItems({tr("Lag in bytes"), tr("Lag in time")});
    m_lagUnit->setObjectName("lagUnit");
    m_lagUnit->setAccessibleName(tr("Unit of lag"));
    connect(m_lagUnit, &QComboBox::currentIndexChanged, this, [this](int inTime) {
        m_charts[0]->setHeading(tr("Lag"), inTime ? ChartUnit::Seconds : ChartUnit::Bytes);
        plot();
    });

    auto *strip = new ToolStrip;
    const auto addButton = [&](const QString &icon, const QString &text, const std::function<void()> &run) {
        auto *action = new QAction(themedIcon(icon), text, this);
        connect(action, &QAction::triggered, this, run);
        return strip->addButton(action);
    };
    strip->row()->addWidget(m_ranges);
    strip->row()->addWidget(m_lagUnit);
    m_followButton = addButton("follow", tr("Back to now"), [this] { follow(m_range.length()); });
    strip->row()->addStretch();
    addButton("save", tr("PNG"), [this] {
        chooseFileToSave(this, tr("Export the charts"), tr("Images (*.png)"),
                         std::bind_front(&HistoryPanel::exportPng, this));
    })->setToolTip(tr("Export the charts as an image"));
    addButton("save", tr("CSV"), [this] {
        chooseFileToSave(this, tr("Export the samples"), tr("CSV files (*.csv)"),
                         std::bind_front(&HistoryPanel::exportCsv, this));
    })->setToolTip(tr("Export the samples in this range"));
    m_ranges->setToolTip(tr("In a chart: drag or scroll to zoom, Shift and drag to pan. Keys: + − ← →"));
    return strip;
}

void HistoryPanel::setSlots(const QStringList &names)
{
    if (std::exchange(m_slots, names) != names)
        plot();
}

void HistoryPanel::follow(qint64 length)
{
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    showRange({now - length, now});
    load(true);
}

void HistoryPanel::showRange(TimeRange range)
{
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    const qint64 length = std::clamp(range.length(), ShortestChartRange, History::LongestRange);
    const qint64 to = std::clamp(range.from + (range.length() + length) / 2, now - History::LongestRange, now);
    m_follows = now - to < std::max<qint64>(length / 100, 1000);
    m_range = {to - length, to};
    for (TimeChart *chart : std::as_const(m_charts))
        chart->setRange(m_range);
    updateControls();
    load(false);
}

void HistoryPanel::updateControls()
{
    m_ranges->setPlaceholderText(m_follows ? tr("Last %1").arg(formatSeconds(double(m_range.length()) / 1000))
                                           : tr("%1 to %2")
                                                 .arg(formatSeconds(double(m_range.length()) / 1000),
                                                      formatChartTime(m_range.to, "d MMM HH:mm")));
    m_ranges->setCurrentIndex(m_follows ? m_ranges->findData(m_range.length()) : -1);
    m_ranges->update();
    m_followButton->setVisible(!m_follows);
}

void HistoryPanel::showEvent(QShowEvent *)
{
    load(true);
}

void HistoryPanel::advance()
{
    const QString error = m_monitor.historyError().value_or(Error()).message;
    if (!error.isEmpty() && std::exchange(m_shownError, error) != error)
        m_banner->showMessage(Tone::Danger, error);
    // Drawing is the main cost of an idle window, so wait until the lines would move by a pixel or two.
    const bool wouldMove = QDateTime::currentMSecsSinceEpoch() - m_range.to >=
                           std::min<qint64>(2 * m_range.length() / std::max(m_charts[0]->width() - 120, 1), 60'000);
    if (m_lines.subjects.isEmpty() || (m_follows && wouldMove))
        load(true);
}

void HistoryPanel::load(bool wantsNewest)
{
    if (m_isLoading || !isVisible() || !m_monitor.latest())
        return;
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    const qint64 resolution = History::resolutionFor(m_range, now);
    const bool hasStart =
        m_lines.resolution == resolution && m_lines.range.from <= m_range.from && m_lines.range.to >= m_range.from;
    if (hasStart && m_lines.range.to >= m_range.to && !wantsNewest)
        return;
    const qint64 margin = m_range.length() / 2;
    const TimeRange wanted{hasStart ? m_lines.lastBucket : m_range.from - margin,
                           m_follows ? now : std::min(m_range.to + margin, now)};
    m_isLoading = true;
    whenDone(m_monitor.readHistory(wanted, resolution), this, [=, this](const Result<HistoryLines> &lines) {
        m_isLoading = false;
        if (!lines) {
            m_banner->showError(lines.error());
            return;
        }
        if (hasStart)
            m_lines.extend(*lines, m_range.from - margin);
        else
            m_lines = *lines;
        if (m_follows && now > m_range.to)
            m_range = {now - m_range.length(), now};
        plot();
        load(false); // The range may have moved on meanwhile.
    });
}

void HistoryPanel::plot()
{
    const std::array kinds = {m_lagUnit->currentIndex() == 1 ? HistoryChart::LagTime : HistoryChart::Lag,
                              HistoryChart::Retained, HistoryChart::Positions, HistoryChart::WalRate};
    for (int place = 0; place < m_charts.size(); ++place) {
        m_charts[place]->setRange(m_range);
        m_charts[place]->setSeries(chartSeries(m_lines, kinds.at(place), m_slots));
    }
}

void HistoryPanel::exportPng(const QString &path)
{
    const auto write = [path, image = m_chartArea->grab().toImage()] {
        QSaveFile file(path);
        return file.open(QFile::WriteOnly) && image.save(&file, "PNG") && commitWhole(file);
    };
    whenDone(QtConcurrent::run(write), this, [this, path](bool isWritten) {
        if (!isWritten)
            m_banner->showMessage(Tone::Danger, tr("Cannot write %1.").arg(path));
    });
}

void HistoryPanel::exportCsv(const QString &path)
{
    whenDone(QtConcurrent::run(exportHistoryCsv, path, m_lines, m_range, m_slots), this, [this](const Status &written) {
        if (!written)
            m_banner->showError(written.error());
    });
}

} // namespace Tusk
