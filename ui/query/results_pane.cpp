#include "ui/query/results_pane.h"

#include "core/query/console_session.h"
#include "core/text/units.h"
#include "ui/charts/time_chart.h"
#include "ui/query/message_log.h"
#include "ui/query/result_view.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QProgressBar>
#include <QStackedWidget>
#include <QTabBar>

namespace Tusk {

ResultsPane::ResultsPane(ConsoleSession &session, ResultCache &cache, QWidget *parent)
    : QWidget(parent), m_session(session), m_tabs(new QTabBar), m_pages(new QStackedWidget), m_messages(new MessageLog),
      m_result(new ResultView(cache)), m_resultStates(new StateStack(m_result)), m_progress(new QProgressBar),
      m_summary(plainLabel({}, "muted"))
{
    m_tabs->setObjectName("results");
    m_tabs->setAccessibleName(tr("Results"));
    m_tabs->setExpanding(false);
    m_tabs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_pages->addWidget(m_messages);
    m_pages->addWidget(m_resultStates);
    m_summary->setObjectName("summary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(160);

    auto *strip = new ToolStrip;
    strip->setMinimumHeight(m_result->tools()->sizeHint().height() + Space::Small);
    strip->row()->setContentsMargins(0, 0, Space::Small, 0);
    strip->row()->addWidget(m_tabs, 1, Qt::AlignBottom);
    strip->row()->addWidget(m_result->tools());
    auto *footer = new QHBoxLayout;
    footer->setContentsMargins(Space::Medium, Space::Tiny, Space::Medium, Space::Tiny);
    footer->addWidget(m_summary, 1);
    footer->addWidget(m_progress);
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(strip);
    column->addWidget(m_pages, 1);
    column->addLayout(footer);

    connect(&session, &ConsoleSession::progressed, this, &ResultsPane::takeNews);
    connect(m_tabs, &QTabBar::currentChanged, this, [this] {
        m_followsRun = false;
        showCurrent();
    });
    updateTabs();
    showCurrent();
}

void ResultsPane::beginRun(bool isRepeat)
{
    m_isRepeat = isRepeat;
    m_followsRun = !isRepeat;
    m_news = {};
    if (!isRepeat) {
        m_series = {};
        m_unreadCount = 0;
    }
}

void ResultsPane::takeNews(const RunLog::News &news)
{
    m_news = news;
    m_messages->append(news.messages);
    m_unreadCount += int(std::ranges::count_if(news.messages, [](const ConsoleMessage &message) {
        return message.kind != ConsoleMessage::Kind::Tag && message.kind != ConsoleMessage::Kind::Failure;
    }));
    if (!m_isRepeat || !m_session.isRunning())
        m_results = news.results;
    updateTabs();
    showCurrent();
}

void ResultsPane::addToChart()
{
    const auto last =
        std::find_if(m_results.crbegin(), m_results.crend(), [](const auto &result) { return result.rows; });
    if (last == m_results.crend())
        return;
    m_series.add(QDateTime::currentMSecsSinceEpoch(), last->rows);
    if (!m_chart) {
        m_pages->addWidget(m_chart = new TimeChart({}, ChartUnit::Number));
        connect(m_chart, &TimeChart::rangeRequested, m_chart, &TimeChart::setRange);
    }
    m_chart->setHeading(m_series.hasLeftSomeOut() ? tr("The first %1 values").arg(RepeatSeries::MostLines)
                                                  : tr("Numeric columns"),
                        ChartUnit::Number);
    m_chart->setSeries(m_series.lines());
    if (!m_isRepeat)
        m_chart->setRange({});
    updateTabs();
}

void ResultsPane::updateTabs()
{
    QStringList titles = {m_unreadCount > 0 ? tr("Messages (%1)").arg(m_unreadCount) : tr("Messages")};
    int lastWithRows = 0;
    for (const StatementResult &result : std::as_const(m_results)) {
        const QString state = !result.tag.isEmpty()   ? result.tag
                              : m_session.isRunning() ? tr("Arriving…")
                                                      : tr("Cut short");
        lastWithRows = result.rows ? int(titles.size()) : lastWithRows;
        titles.append(m_results.size() > 1 ? QString("%1 · %2").arg(result.number).arg(state) : state);
    }
    if (!m_series.lines().isEmpty())
        titles.append(tr("Chart"));

    const QSignalBlocker notTheUsersChoice(m_tabs);
    while (m_tabs->count() > titles.size())
        m_tabs->removeTab(m_tabs->count() - 1);
    for (int index = 0; index < titles.size(); ++index) {
        if (index == m_tabs->count())
            m_tabs->addTab(titles[index]);
        else if (m_tabs->tabText(index) != titles[index])
            m_tabs->setTabText(index, titles[index]);
    }
    if (m_followsRun) {
        const bool awaitsFirstRow = lastWithRows > 0 && m_results[lastWithRows - 1].tag.isEmpty() &&
                                    m_results[lastWithRows - 1].rows->rowCount() == 0;
        m_tabs->setCurrentIndex(awaitsFirstRow ? 0 : lastWithRows);
    }
}

const StatementResult *ResultsPane::currentResult() const
{
    const int index = m_tabs->currentIndex() - 1;
    return index >= 0 && index < m_results.size() ? &m_results[index] : nullptr;
}

void ResultsPane::showCurrent()
{
    using Progress = ResultView::Progress;
    const StatementResult *result = currentResult();
    const bool showsMessages = m_tabs->currentIndex() == 0;
    m_pages->setCurrentIndex(result ? ResultPage : showsMessages ? MessagesPage : ChartPage);
    m_result->tools()->setVisible(result && result->rows);
    if (showsMessages && !m_session.isRunning() && std::exchange(m_unreadCount, 0))
        m_tabs->setTabText(0, tr("Messages"));

    if (result && result->rows) {
        const Progress progress = !result->tag.isEmpty()  ? Progress::Complete
                                  : m_session.isRunning() ? Progress::Arriving
                                                          : Progress::CutShort;
        m_result->showRows(result->rows, progress, m_isRepeat);
        m_resultStates->showContent();
    } else if (result) {
        m_resultStates->showEmpty("ok", result->tag, tr("This statement returns no rows."));
    } else if (m_results.isEmpty()) {
        m_result->showRows({}, Progress::Complete, false); // Frees the last rows' disk space.
    }
    updateSummary();
}

QString ResultsPane::describe(const StatementResult &result) const
{
    const QString rows = result.rows ? formatCount(result.rows->rowCount(), tr("row"), tr("rows")) : result.tag;
    if (m_session.cachedAt().isValid())
        return tr("%1 · from the cache, read %2 ago")
            .arg(rows, formatSeconds(double(m_session.cachedAt().msecsTo(QDateTime::currentDateTimeUtc())) / 1000));
    QStringList parts = {result.tag.isEmpty() && !m_session.isRunning()
                             ? tr("Cut short after %1: this is not the whole result").arg(rows)
                             : rows};
    if (result.firstRowAfter)
        parts.append(tr("first after %1").arg(formatSeconds(*result.firstRowAfter)));
    if (!result.tag.isEmpty())
        parts.append(tr("done after %1").arg(formatSeconds(result.endedAfter)));
    return parts.join(" · ");
}

void ResultsPane::updateSummary()
{
    const StatementResult *result = currentResult();
    const bool showsProgress = m_session.isRunning() && (!m_isRepeat || m_session.runSeconds() > 1);
    QStringList parts;
    if (result)
        parts.append(describe(*result));
    if (m_news.copiedBytes > 0 && showsProgress)
        parts.append(tr("%1 copied").arg(formatBytes(double(m_news.copiedBytes))));
    if (showsProgress || (!result && m_session.runSeconds() > 0))
        parts.append((showsProgress ? tr("running for %1") : tr("Took %1")).arg(formatSeconds(m_session.runSeconds())));
    if (!m_results.isEmpty() && m_results.first().number > 1)
        parts.append(tr("only the last %1 results are kept").arg(RunLog::MostResults));
    m_summary->setText(parts.isEmpty()
                           ? tr("Ctrl+Return runs the statement at the cursor, F5 runs all, Ctrl+Space completes.")
                           : parts.join(" · "));

    m_progress->setVisible(showsProgress);
    m_progress->setRange(0, m_news.copyTotal > 0 ? 1000 : 0);
    m_progress->setValue(int(1000 * m_news.copiedBytes / std::max<qint64>(m_news.copyTotal, 1)));
}

void ResultsPane::focusContent()
{
    (m_result->isVisible() ? m_result : m_pages->currentWidget())->setFocus();
}

} // namespace Tusk
