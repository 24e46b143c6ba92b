#pragma once

#include "core/query/repeat_series.h"
#include "core/query/run_log.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QStackedWidget;
class QTabBar;

namespace Tusk {

class ConsoleSession;
class MessageLog;
class ResultCache;
class ResultView;
class StateStack;
class TimeChart;

/// What a tab's runs produce: messages, a result for each statement, and the chart of a repeated query.
class ResultsPane : public QWidget
{
    Q_OBJECT

public:
    ResultsPane(ConsoleSession &session, ResultCache &cache, QWidget *parent = nullptr);

    /// A repeat keeps the old results on show until the new ones are whole.
    void beginRun(bool isRepeat);
    void addToChart();
    void focusContent();
    void updateSummary();

private:
    enum Page { MessagesPage, ResultPage, ChartPage };

    void takeNews(const RunLog::News &news);
    void updateTabs();
    void showCurrent();
    const StatementResult *currentResult() const;
    QString describe(const StatementResult &result) const;

    ConsoleSession &m_session;
    RunLog::News m_news;
    QList<StatementResult> m_results;
    RepeatSeries m_series;
    bool m_isRepeat = false;
    bool m_followsRun = true; ///< Until the user picks a tab.
    int m_unreadCount = 0;

    QTabBar *m_tabs;
    QStackedWidget *m_pages;
    MessageLog *m_messages;
    ResultView *m_result;
    StateStack *m_resultStates;
    TimeChart *m_chart = nullptr;
    QProgressBar *m_progress;
    QLabel *m_summary;
};

} // namespace Tusk
