#pragma once

#include "core/query/console_session.h"
#include "core/sql/split.h"

#include <QWidget>

class QLabel;
class QSpinBox;

namespace Tusk {

class Banner;
class ParameterPanel;
class ResultsPane;
class RunOptions;
class SqlEditor;
class ToolStrip;

/// One tab of the console: an editor, a connection of its own, and the results.
class ConsoleTab : public QWidget
{
    Q_OBJECT

public:
    explicit ConsoleTab(ServerLink &server, QWidget *parent = nullptr);

    SqlEditor &editor() const { return *m_editor; }
    const ConsoleSession &session() const { return m_session; }
    void showError(const Error &error);

    QString path; ///< The file that it was opened from or saved to.

Q_SIGNALS:
    void ran(const QString &sql);
    /// A run began or ended, or the connection did.
    void stateChanged();

private:
    enum class Mode { Plain, Explain, ExplainAnalyze };

    ToolStrip *createStrip();
    void addRunControls(ToolStrip &strip);
    QAction *makeAction(const char *name, const QString &icon, const QString &text, const QKeySequence &keys,
                        const std::function<void()> &triggered);
    void runSpan(std::optional<SqlSpan> span, Mode mode);
    Result<ConsoleRun> prepare(SqlSpan span, Mode mode);
    void start(const ConsoleRun &run, bool isRepeat);
    void endTransaction(const QString &command);
    void setRepeating(bool repeats);
    void finish(const Status &outcome);
    void updateState();

    ConsoleSession m_session;
    ConsoleRun m_lastRun;
    std::optional<qsizetype> m_scriptOffset; ///< Added to a position in the last run's SQL, gives one in the editor.
    QTimer m_repeatTimer;
    Backend::TransactionState m_notedState = Backend::TransactionState::Idle;

    SqlEditor *m_editor;
    ParameterPanel *m_parameters;
    RunOptions *m_options;
    ResultsPane *m_results;
    Banner *m_problem;
    Banner *m_transactionNote;
    QLabel *m_state;
    QSpinBox *m_interval;
    QList<QAction *> m_startActions;
    QAction *m_cancel = nullptr;
    QAction *m_repeat = nullptr;
    QAction *m_commit = nullptr;
    QAction *m_rollback = nullptr;
};

} // namespace Tusk
