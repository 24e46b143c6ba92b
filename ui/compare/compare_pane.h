#pragma once

#include "core/compare/compare.h"
#include "core/server/worker.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace Tusk {

class Banner;
class StateStack;
class TextTable;

/// Compares a subscriber with its publisher, and shows the differences and the SQL that would repair them.
class ComparePane : public QWidget
{
    Q_OBJECT

public:
    explicit ComparePane(ConnectionConfig publisher);

    /// Drops the last result, which was about another server.
    void setSubscriber(const std::optional<ConnectionConfig> &subscriber);
    /// Empty for all that are subscribed.
    void setTable(const QString &table) { m_table = table; }
    void start();

Q_SIGNALS:
    void subscriberWanted();

private:
    QWidget *makeResults();
    void showIdle();
    void showComparison(const Comparison &comparison);
    void showTable(int row);

    ConnectionConfig m_publisher;
    std::optional<ConnectionConfig> m_subscriber;
    QString m_table;
    Comparison m_comparison;
    Worker m_worker;
    CancelToken m_run;

    Banner *m_banner;
    QProgressBar *m_progress;
    QLabel *m_verdict;
    TextTable *m_tables;
    TextTable *m_differences;
    TextTable *m_rows;
    QPlainTextEdit *m_repair;
    QWidget *m_saveRepair = nullptr;
    StateStack *m_states;
};

} // namespace Tusk
