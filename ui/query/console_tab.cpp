#include "ui/query/console_tab.h"

#include "core/query/console_files.h"
#include "core/query/script_outline.h"
#include "core/text/units.h"
#include "ui/query/copy_files_dialog.h"
#include "ui/query/parameter_panel.h"
#include "ui/query/results_pane.h"
#include "ui/query/run_options.h"
#include "ui/query/sql_editor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QAction>
#include <QSpinBox>
#include <QSplitter>

namespace Tusk {

using Backend::TransactionState;

ConsoleTab::ConsoleTab(ServerLink &server, QWidget *parent)
    : QWidget(parent), m_session(server), m_editor(new SqlEditor(server.service<ResultCache>())),
      m_parameters(new ParameterPanel(server.service<ResultCache>())), m_options(new RunOptions),
      m_results(new ResultsPane(m_session, server.service<ResultCache>())), m_problem(new Banner),
      m_transactionNote(new Banner), m_state(plainLabel({}, "muted")), m_interval(new QSpinBox)
{
    m_problem->setObjectName("problem");
    m_transactionNote->setObjectName("transactionNote");
    auto *writing = new QSplitter;
    writing->addWidget(m_editor);
    writing->addWidget(m_parameters);
    writing->setStretchFactor(0, 1);
    writing->setChildrenCollapsible(false);
    auto *reading = new QWidget;
    QVBoxLayout *readingColumn = flushColumn(reading);
    readingColumn->addWidget(m_problem);
    readingColumn->addWidget(m_results, 1);
    auto *splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(writing);
    splitter->addWidget(reading);
    splitter->setSizes({3500, 6500});
    splitter->setChildrenCollapsible(false);

    QVBoxLayout *column = flushColumn(this);
    column->addWidget(createStrip());
    column->addWidget(m_options);
    column->addWidget(m_transactionNote);
    column->addWidget(splitter, 1);
    setFocusProxy(m_editor);

    auto *typingPause = new QTimer(this);
    typingPause->setSingleShot(true);
    connect(m_editor, &SqlEditor::textChanged, this, [typingPause] { typingPause->start(250ms); });
    connect(typingPause, &QTimer::timeout, this, [this] {
        const QString text = m_editor->text();
        m_parameters->setCount(text.contains('$') ? ScriptOutline(text).parameterCount : 0);
    });
    auto *clock = new QTimer(this);
    connect(clock, &QTimer::timeout, this, &ConsoleTab::updateState);
    clock->start(250ms);
    m_repeatTimer.setSingleShot(true);
    connect(&m_repeatTimer, &QTimer::timeout, this, [this] { start(m_lastRun, true); });
    connect(&m_session, &ConsoleSession::succeeded, this, [this] { finish({}); });
    connect(&m_session, &ConsoleSession::failed, this, [this](const Error &error) { finish(fail(error)); });
    connect(&m_session, &ConsoleSession::lost, this, [this](const Error &error) {
        m_repeat->setChecked(false);
        showError(error);
        Q_EMIT stateChanged();
    });
    connect(this, &ConsoleTab::stateChanged, this, &ConsoleTab::updateState);
    updateState();
}

QAction *ConsoleTab::makeAction(const char *name, const QString &icon, const QString &text, const QKeySequence &keys,
                                const std::function<void()> &triggered)
{
    QAction *action = addAction(icon.isEmpty() ? QIcon() : themedIcon(icon), text, keys, this, triggered);
    action->setObjectName(name);
    action->setAutoRepeat(false);
    if (!keys.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
    return action;
}

void ConsoleTab::addRunControls(ToolStrip &strip)
{
    const auto chosen = [this](Mode mode) { return [this, mode] { runSpan(m_editor->chosenSpan(), mode); }; };
    m_startActions = {
        makeAction("run", "play", tr("Run"), Qt::CTRL | Qt::Key_Return, chosen(Mode::Plain)),
        makeAction("runAll", {}, tr("Run all"), Qt::Key_F5,
                   [this] { runSpan(SqlSpan{0, m_editor->text().size()}, Mode::Plain); }),
        makeAction("explain", {}, tr("Explain"), Qt::Key_F7, chosen(Mode::Explain)),
        makeAction("analyze", {}, tr("Explain analyze"), Qt::SHIFT | Qt::Key_F7, chosen(Mode::ExplainAnalyze))};
    m_startActions.first()->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    m_startActions.first()->setToolTip(tr("Run the selection, or the statement at the cursor (Ctrl+Return)"));
    m_startActions.last()->setToolTip(tr("Runs the statement, then rolls it back (Shift+F7)"));
    for (QAction *action : std::as_const(m_startActions))
        strip.addButton(action);
    m_cancel = makeAction("cancel", "stop", tr("Cancel"), Qt::CTRL | Qt::Key_Period, [this] {
        m_repeat->setChecked(false);
        m_session.cancel();
    });
    strip.addButton(m_cancel);

    m_repeat = makeAction("repeat", "refresh", tr("Repeat every"), {}, [] {});
    m_repeat->setCheckable(true);
    connect(m_repeat, &QAction::toggled, this, &ConsoleTab::setRepeating);
    m_interval->setObjectName("interval");
    m_interval->setAccessibleName(tr("Seconds between repeats"));
    m_interval->setRange(1, 3600);
    m_interval->setValue(2);
    m_interval->setSuffix(tr(" s"));
    strip.addButton(m_repeat);
    strip.row()->addWidget(m_interval);
}

ToolStrip *ConsoleTab::createStrip()
{
    auto *strip = new ToolStrip;
    strip->row()->setSpacing(Space::Tiny);
    addRunControls(*strip);
    QAction *options = makeAction("options", "settings", tr("Time limit, retries and cache"), {}, [] {});
    options->setCheckable(true);
    connect(options, &QAction::toggled, m_options, &QWidget::setVisible);
    strip->addButton(options, Qt::ToolButtonIconOnly);

    m_state->setObjectName("transactionState");
    m_state->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_state->setContentsMargins(Space::Small, 0, Space::Small, 0);
    strip->row()->addWidget(m_state, 1);
    strip->addButton(m_commit = makeAction("commit", "check", tr("Commit"), {}, [this] { endTransaction("COMMIT"); }));
    strip->addButton(m_rollback =
                         makeAction("rollback", "close", tr("Roll back"), {}, [this] { endTransaction("ROLLBACK"); }));
    makeAction("switchPane", {}, tr("Switch between the editor and the results"), Qt::Key_F6,
               [this] { m_editor->hasFocus() ? m_results->focusContent() : m_editor->setFocus(); });
    return strip;
}

void ConsoleTab::showError(const Error &error)
{
    const bool isCancel = error.kind == Error::Kind::Cancelled;
    m_problem->showMessage(isCancel ? Tone::Warning : Tone::Danger,
                           describeFailure(error).left(2000).section('\n', 0, 11));
}

Result<ConsoleRun> ConsoleTab::prepare(SqlSpan span, Mode mode)
{
    const QString sql = span.textIn(m_editor->text());
    const qsizetype count = splitStatements(sql).size();
    if (count == 0 || (mode != Mode::Plain && count > 1))
        return fail(Error::Kind::Input,
                    count == 0 ? tr("There is no statement to run.") : tr("Explain takes one statement."));
    TUSK_CHECK(checkHasNoMaskedPassword(sql));
    TUSK_TRY(policy, m_options->policy());
    TUSK_TRY(parameters, m_parameters->parametersFor(sql));
    const QString prefix = mode == Mode::Plain     ? ""
                           : mode == Mode::Explain ? "EXPLAIN (ANALYZE off) "
                                                   : "EXPLAIN (ANALYZE, BUFFERS) ";
    m_scriptOffset = span.start - prefix.size();
    return ConsoleRun{.script = {prefix + sql, parameters, policy},
                      .usesCache = m_options->usesCache() && !m_repeat->isChecked(),
                      .isRolledBack = mode == Mode::ExplainAnalyze};
}

void ConsoleTab::runSpan(std::optional<SqlSpan> span, Mode mode)
{
    const Result<ConsoleRun> run = prepare(span.value_or(SqlSpan()), mode);
    if (!run) {
        m_repeat->setChecked(false);
        return showError(run.error());
    }
    m_editor->markRunning(*span);
    askForCopyFiles(this, run->script,
                    [this, run = *run, typed = span->textIn(m_editor->text())](const Script &script) mutable {
                        run.script = script;
                        Q_EMIT ran(typed);
                        start(run, false);
                    });
}

void ConsoleTab::start(const ConsoleRun &run, bool isRepeat)
{
    m_lastRun = run;
    m_problem->hide();
    m_results->beginRun(isRepeat);
    m_session.run(run);
    Q_EMIT stateChanged();
}

void ConsoleTab::endTransaction(const QString &command)
{
    m_repeat->setChecked(false);
    m_scriptOffset.reset();
    start({{command}}, false);
}

void ConsoleTab::setRepeating(bool repeats)
{
    m_repeatTimer.stop();
    if (repeats)
        runSpan(m_editor->chosenSpan(), Mode::Plain);
    updateState();
}

void ConsoleTab::finish(const Status &outcome)
{
    Q_EMIT stateChanged();
    if (!outcome) {
        m_repeat->setChecked(false);
        showError(outcome.error());
        if (const std::optional<qsizetype> position = errorPosition(outcome.error()); position && m_scriptOffset)
            m_editor->underlineError(std::max<qsizetype>(*m_scriptOffset + *position, 0));
    } else if (m_repeat->isChecked()) {
        m_results->addToChart();
        m_repeatTimer.start(std::chrono::seconds(m_interval->value()));
    }
}

void ConsoleTab::updateState()
{
    const bool isIdle = !m_session.isRunning();
    const TransactionState state = m_session.transactionState();
    for (QAction *action : std::as_const(m_startActions))
        action->setEnabled(isIdle && !m_repeat->isChecked());
    m_repeat->setEnabled(isIdle || m_repeat->isChecked());
    m_cancel->setEnabled(!isIdle || m_repeat->isChecked());
    m_commit->setEnabled(isIdle && state == TransactionState::Open);
    m_rollback->setEnabled(isIdle && m_session.isInTransaction());
    m_results->updateSummary();

    const QString age = formatSeconds(std::max(1.0, std::floor(m_session.transactionSeconds())));
    m_state->setText(state == TransactionState::Open     ? tr("In a transaction for %1").arg(age)
                     : state == TransactionState::Failed ? tr("Transaction failed")
                     : !isIdle                           ? tr("Running")
                     : m_session.isConnected()           ? tr("No transaction")
                                                         : tr("Connects when you run"));
    const QString note = state == TransactionState::Open
                             ? tr("A transaction is open. Until it ends it keeps its locks, and can hold back vacuum "
                                  "and every replication slot.")
                             : tr("The transaction has failed. Nothing more runs in it until you roll it back.");
    if (!m_session.isInTransaction())
        m_transactionNote->hide();
    else if (state != m_notedState)
        m_transactionNote->showMessage(state == TransactionState::Open ? Tone::Warning : Tone::Danger, note);
    m_notedState = state;
}

} // namespace Tusk
