#include "ui/totals/totals_panel.h"

#include "core/filter/filter_text.h"
#include "core/listing/stream_series.h"
#include "ui/charts/time_chart.h"
#include "ui/events/job_strip.h"
#include "ui/totals/totals_model.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QComboBox>
#include <QHeaderView>
#include <QSortFilterProxyModel>

namespace Tusk {

struct TotalsPanel::Counting
{
    explicit Counting(const CapturePtr &capture) : reader(capture), counter(capture->source().plugin) {}

    CaptureReader reader;
    TotalsCounter counter;
};

TotalsPanel::TotalsPanel()
    : m_sections(new QComboBox), m_summary(plainLabel({}, "muted")), m_note(plainLabel({}, "muted")),
      m_model(new TotalsModel(this)), m_table(new QTableView), m_pages(new QStackedWidget),
      m_states(new StateStack(m_pages)), m_progress(new ProgressStrip), m_totals(TotalsCounter({}).totals())
{
    m_sections->setObjectName("totalsSection");
    m_sections->setAccessibleName(tr("Which totals"));
    for (const Totals::Section &section : m_totals.sections)
        m_sections->addItem(section.title);
    m_sections->addItem(tr("Changes over time"));
    m_summary->setObjectName("totalsSummary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_note->setWordWrap(true);
    m_note->setContentsMargins(Space::Small, Space::Tiny, Space::Small, Space::Tiny);

    auto *sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(m_model);
    sorted->setSortRole(TotalsModel::SortRole);
    m_table->setObjectName("totals");
    m_table->setModel(sorted);
    styleTable(m_table, tr("Totals"));
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setResizeContentsPrecision(30);
    m_table->horizontalHeader()->setStretchLastSection(false); // Or the last figure strays far from the others.
    m_table->sortByColumn(-1, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);

    m_pages->addWidget(m_table);

    auto *strip = new ToolStrip;
    strip->row()->setContentsMargins(Space::Small, Space::Tiny, Space::Small, Space::Tiny);
    strip->row()->addWidget(m_sections);
    strip->row()->addWidget(m_summary, 1);
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(strip);
    column->addWidget(m_progress);
    column->addWidget(m_states, 1);
    column->addWidget(m_note);

    const auto pick = [this](const QModelIndex &cell) {
        Q_EMIT filterPicked(cell.data(TotalsModel::FilterRole).toString());
    };
    connect(m_table, &QTableView::clicked, this, pick);
    connect(m_table, &QTableView::activated, this, pick);

    connect(m_sections, &QComboBox::currentIndexChanged, this, [this] {
        m_table->sortByColumn(-1, Qt::AscendingOrder);
        m_isCancelled = false;
        showSection();
    });
    connect(m_progress, &ProgressStrip::cancelled, this, [this] {
        m_isCancelled = true;
        m_progress->hide();
        showSection();
    });
    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &TotalsPanel::count);
    tick->start(500ms);
    showSection();
}

void TotalsPanel::makeChart()
{
    m_chart = new TimeChart({}, ChartUnit::PerSecond);
    m_chart->setObjectName("totalsChart");
    m_chart->setAccessibleName(tr("Changes over time"));
    m_pages->addWidget(m_chart);
    connect(m_chart, &TimeChart::rangeDragged, this, [this](TimeRange range) {
        Q_EMIT filterPicked(
            timeFilter(Timestamp::fromUnixMicros(range.from * 1000), Timestamp::fromUnixMicros(range.to * 1000)));
    });
}

void TotalsPanel::setCapture(const CapturePtr &capture)
{
    m_worker.post([old = std::exchange(m_counting, capture ? std::make_shared<Counting>(capture) : nullptr)] {});
    m_totals = TotalsCounter({}).totals();
    m_examined = 0;
    m_isCancelled = false;
    m_progress->hide();
    showSection();
    count();
}

void TotalsPanel::showEvent(QShowEvent *)
{
    m_isCancelled = false;
    count();
}

void TotalsPanel::count()
{
    const qint64 events = m_counting ? m_counting->reader.capture().eventCount() : 0;
    if (m_examined >= events || !isVisible() || m_isCancelled || std::exchange(m_isCounting, true))
        return;
    const auto step = [counting = m_counting] {
        counting->counter.extend(counting->reader, QDeadlineTimer(300ms));
        return std::pair(counting->counter.totals(), counting->counter.eventsExamined());
    };
    whenDone(m_worker.run(step), this,
             [this, events, counting = std::weak_ptr(m_counting)](const std::pair<Totals, qint64> &counted) {
                 m_isCounting = false;
                 if (!m_counting || counting.lock() != m_counting)
                     return;
                 std::tie(m_totals, m_examined) = counted;
                 showSection();
                 if (m_examined >= events || m_isCancelled) {
                     m_progress->hide();
                     return;
                 }
                 m_progress->showProgress(tr("Counting"), double(m_examined) / double(events));
                 count();
             });
}

void TotalsPanel::showSection()
{
    const bool showsChart = m_sections->currentIndex() == m_totals.sections.size();
    const Totals::Section section = m_totals.sections.value(m_sections->currentIndex());
    m_summary->setText(m_isCancelled ? tr("Stopped after %1").arg(describeTotals(m_totals)) : describeTotals(m_totals));
    m_summary->setToolTip(m_summary->text());
    m_note->setText(showsChart ? tr("By the changes' own times. Drag across the chart to list that time.")
                               : section.note);
    if (showsChart && !m_chart)
        makeChart();
    m_pages->setCurrentIndex(showsChart ? 1 : 0);
    if (showsChart) {
        m_chart->setSeries(changeRateSeries(m_totals));
        m_chart->setRange(
            TimeRange{m_totals.time.low.unixMillis(), m_totals.time.high.unixMillis() + m_totals.bucketMicros / 1000});
    } else {
        m_model->setSection(section);
    }
    if (showsChart ? m_totals.throughput.isEmpty() : section.lines.isEmpty())
        m_states->showEmpty("search", tr("None so far"));
    else
        m_states->showContent();
}

} // namespace Tusk
