#include "ui/query/query_view.h"

#include "core/query/ready_queries.h"
#include "core/query/sql_file.h"
#include "core/sql/mask.h"
#include "core/text/units.h"
#include "ui/query/console_tab.h"
#include "ui/query/history_dialog.h"
#include "ui/query/sql_editor.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"
#include "ui/widgets/question.h"

#include <QFileInfo>
#include <QMenu>
#include <QRegularExpression>
#include <QTabBar>
#include <QTabWidget>

namespace Tusk {
namespace {

/// Above this, finding the statement at the cursor would be felt.
constexpr qint64 LargestEditedFile = 8 << 20;

const bool queryViewAdded = ViewType::add<QueryView>({"query", QT_TR_NOOP("Query"), 80});

QString lossOnServer(const ConsoleSession &session)
{
    return session.isInTransaction() ? tr("A transaction is open in the query console, and would be rolled back.")
           : session.isRunning()     ? tr("A statement is running in the query console, and would be cancelled.")
                                     : QString();
}

} // namespace

QueryView::QueryView(ServerLink &server) : m_server(server), m_tabs(new QTabWidget)
{
    m_tabs->setObjectName("consoleTabs");
    m_tabs->tabBar()->setAccessibleName(tr("Query tabs"));
    m_tabs->setTabsClosable(true);
    m_tabs->setMovable(true);
    m_tabs->setCornerWidget(createTools());
    flushColumn(this)->addWidget(m_tabs);
    connect(m_tabs, &QTabWidget::tabCloseRequested, this, &QueryView::closeTab);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { setFocusProxy(currentTab()); });
    m_savePause.setSingleShot(true);
    m_savePause.setInterval(500ms);
    connect(&m_savePause, &QTimer::timeout, this, &QueryView::saveTabs);
    addTab();

    const ConnectionConfig &config = server.config();
    const auto read = [key = config.profileId.isEmpty() ? config.label() : config.profileId] {
        const SavedTabs saved = SavedTabs::claim(key);
        return std::pair(saved, saved.read());
    };
    whenDone(m_files.run(read), this, [this](const std::pair<SavedTabs, Result<QList<SavedTab>>> &found) {
        if (found.second)
            m_savedTabs = found.first;
        restoreTabs(found.second);
    });
}

QueryView::~QueryView()
{
    saveTabs();
    m_tabs->disconnect(this);
}

QWidget *QueryView::createTools()
{
    auto *tools = new ToolStrip;
    setLook(tools, "");
    tools->row()->setContentsMargins(0, 0, Space::Small, 0);
    tools->row()->setSpacing(0);
    const auto add = [&](const char *icon, const QString &text, const QKeySequence &keys,
                         const std::function<void()> &act) {
        QAction *action = addAction(themedIcon(icon), text, keys, this, act);
        action->setToolTip(QString("%1 (%2)").arg(text, keys.toString(QKeySequence::NativeText)));
        tools->addButton(action, Qt::ToolButtonIconOnly);
    };
    add("plus", tr("New tab"), Qt::CTRL | Qt::Key_T, [this] { addTab()->setFocus(); });
    add("folder", tr("Open SQL file"), QKeySequence::Open, [this] {
        chooseFileToOpen(this, tr("Open SQL"), tr("SQL (*.sql);;All files (*)"),
                         [this](const QString &path) { load(blankTab(), path); });
    });
    add("save", tr("Save SQL file"), QKeySequence::Save,
        [this] { currentTab()->path.isEmpty() ? saveAs(currentTab()) : save(currentTab(), currentTab()->path); });
    add("clock", tr("History"), Qt::CTRL | Qt::Key_H, [this] {
        auto *history = new HistoryDialog(m_files, this);
        connect(history, &HistoryDialog::chosen, this, [this](const QString &sql) { open({{"sql", sql}}); });
        history->open();
    });
    addAction(tr("Save as"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { saveAs(currentTab()); });
    addAction(tr("Close tab"), Qt::CTRL | Qt::Key_W, this, [this] { closeTab(m_tabs->currentIndex()); });

    auto *menu = new QMenu(this);
    menu->setObjectName("readyQueries");
    for (const ReadyQuery &query : readyQueries())
        menu->addAction(query.title, this,
                        [this, query] { open({{"sql", "-- " + query.title + '\n' + query.sql + '\n'}}); });
    auto *ready = new QAction(themedIcon("query"), tr("Ready queries"), this);
    ready->setMenu(menu);
    tools->addButton(ready)->setPopupMode(QToolButton::InstantPopup);
    return tools;
}

ConsoleTab *QueryView::currentTab() const
{
    return static_cast<ConsoleTab *>(m_tabs->currentWidget());
}

QList<ConsoleTab *> QueryView::tabs() const
{
    QList<ConsoleTab *> all;
    for (int index = 0; index < m_tabs->count(); ++index)
        all.append(static_cast<ConsoleTab *>(m_tabs->widget(index)));
    return all;
}

ConsoleTab *QueryView::addTab()
{
    auto *tab = new ConsoleTab(m_server);
    m_tabs->setCurrentIndex(m_tabs->addTab(tab, {}));
    connect(tab, &ConsoleTab::stateChanged, this, &QueryView::updateTitles);
    connect(&tab->editor(), &SqlEditor::modificationChanged, this, &QueryView::updateTitles);
    connect(&tab->editor(), &SqlEditor::textChanged, this, [this] {
        if (!m_savePause.isActive())
            m_savePause.start();
    });
    connect(tab, &ConsoleTab::ran, this, [this, tab](const QString &sql) {
        const HistoryEntry entry{QDateTime::currentDateTimeUtc(), m_server.name(), sql};
        m_files.post([entry] { std::ignore = QueryHistory().add(entry); }); // The history's dialog reports faults.
        const QString whole = tab->editor().text();
        if (tab->path.isEmpty() && sql.size() <= QueryHistory::LongestSql &&
            splitStatements(whole).size() == splitStatements(sql).size())
            tab->editor().setModified(false); // The history has it now, so closing the tab loses nothing.
    });
    updateTitles();
    return tab;
}

ConsoleTab *QueryView::blankTab()
{
    ConsoleTab *tab = currentTab();
    return tab->editor().length() == 0 && tab->path.isEmpty() ? tab : addTab();
}

void QueryView::open(const QVariantMap &arguments)
{
    if (!arguments.contains("sql"))
        return;
    SqlEditor &editor = blankTab()->editor();
    editor.setText(arguments.value("sql").toString());
    editor.setModified(false);
    editor.setFocus();
}

void QueryView::restoreTabs(const Result<QList<SavedTab>> &saved)
{
    if (!saved)
        return currentTab()->showError(saved.error());
    ConsoleTab *first = currentTab();
    for (const SavedTab &each : *saved) {
        ConsoleTab *tab = blankTab();
        tab->path = each.path;
        if (!each.isModified && !each.path.isEmpty()) {
            load(tab, each.path);
            continue;
        }
        tab->editor().setText(each.sql);
        if (!each.isModified)
            tab->editor().setModified(false);
    }
    m_tabs->setCurrentWidget(first);
    updateTitles();
}

void QueryView::saveTabs()
{
    updateTitles();
    if (!m_savedTabs)
        return;
    QList<SavedTab> contents;
    for (const ConsoleTab *tab : tabs())
        contents.append({tab->editor().text(), tab->path, tab->editor().isModified()});
    whenDone(m_files.run([file = *m_savedTabs, contents] { return file.write(contents); }), this,
             [this](const Status &written) {
                 if (!written)
                     setStatus(tr("The tabs will not be restored. %1").arg(written.error().message));
             });
}

void QueryView::load(ConsoleTab *tab, const QString &path)
{
    tab->path = path;
    whenDone(m_files.run([path] { return readSqlFile(path, LargestEditedFile); }), tab,
             [this, tab](const Result<QString> &sql) {
                 if (sql) {
                     tab->editor().setText(*sql);
                     tab->editor().SendScintilla(SqlEditor::SCI_EMPTYUNDOBUFFER);
                     tab->editor().setModified(false);
                 } else {
                     tab->path.clear();
                     tab->showError(sql.error());
                 }
                 saveTabs();
             });
}

void QueryView::saveAs(ConsoleTab *tab)
{
    chooseFileToSave(tab, tr("Save SQL"), tr("SQL (*.sql)"), [this, tab](const QString &path) { save(tab, path); });
}

void QueryView::save(ConsoleTab *tab, const QString &path)
{
    const QString sql = tab->editor().text();
    whenDone(m_files.run([path, sql] { return writeSqlFile(path, sql); }), tab,
             [this, tab, path, sql](const Status &written) {
                 if (!written)
                     return tab->showError(written.error());
                 tab->path = path;
                 if (tab->editor().text() == sql)
                     tab->editor().setModified(false);
                 saveTabs();
             });
}

void QueryView::closeTab(int index)
{
    ConsoleTab *tab = tabs().at(index);
    const auto close = [this, tab] {
        if (m_tabs->count() == 1)
            addTab();
        delete tab;
        currentTab()->setFocus();
        saveTabs();
    };
    QStringList losses = {lossOnServer(tab->session())};
    if (tab->editor().isModified() && tab->editor().length() > 0)
        losses.append(tr("The tab's text is not saved."));
    losses.removeAll(QString());
    if (losses.isEmpty())
        return close();

    const QString verb = tab->session().isInTransaction() ? tr("Roll back and close") : tr("Close anyway");
    askQuestion(tab, tr("Close the tab?"), losses.join('\n'), {{verb, QMessageBox::DestructiveRole, close}});
}

QString QueryView::lossOnClose() const
{
    QStringList losses;
    for (const ConsoleTab *tab : tabs())
        losses.append(lossOnServer(tab->session()));
    losses.removeDuplicates();
    return losses.join('\n').trimmed();
}

void QueryView::updateTitles()
{
    int openCount = 0;
    for (int index = 0; const ConsoleTab *tab : tabs()) {
        const SqlEditor &editor = tab->editor();
        QString title = editor.text(0, std::min(editor.length(), 200)).simplified().remove(QRegularExpression("^-- ?"));
        title = !tab->path.isEmpty() ? QFileInfo(tab->path).fileName() + (editor.isModified() ? " •" : "")
                : title.isEmpty()    ? tr("New query")
                                     : fontMetrics().elidedText(maskSecrets(title), Qt::ElideRight, 150);
        const ConsoleSession &session = tab->session();
        m_tabs->setTabText(index, title.replace('&', "&&"));
        m_tabs->setTabToolTip(index, plainTooltip(tab->path));
        m_tabs->setTabIcon(index++, session.isInTransaction() ? themedIcon("warning", Tone::Warning) : QIcon());
        openCount += session.isInTransaction();
    }
    Q_EMIT badgeChanged({openCount > 0 ? tr("open") : QString()});
    setStatus(openCount > 0 ? formatCount(openCount, tr("transaction open"), tr("transactions open")) : QString());
}

} // namespace Tusk
