#include "core/sql/log_entry.h"
#include "ui/shell/main_window.h"
#include "ui/sql_log/sql_log_model.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QSplitter>

namespace Tusk {
namespace {

/// Searches the whole of each statement, not just the part that its row shows.
class SqlLogSearch : public QSortFilterProxyModel
{
public:
    SqlLogSearch(SqlLogModel *log, QObject *parent) : QSortFilterProxyModel(parent), m_log(log) { setSourceModel(log); }

    const LoggedStatement &at(const QModelIndex &index) const { return m_log->at(mapToSource(index).row()); }

    void search(const QString &text)
    {
        m_text = text;
        invalidate();
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex &) const override
    {
        const LoggedStatement &entry = m_log->at(row);
        return m_text.isEmpty() || !(entry.parameters + QStringList{entry.sql, entry.connection, entry.error})
                                        .filter(m_text, Qt::CaseInsensitive)
                                        .isEmpty();
    }

private:
    SqlLogModel *m_log;
    QString m_text;
};

QString logEntryText(const LoggedStatement &entry)
{
    return QString("-- %1, %2, %3\n%4\n;")
        .arg(entry.time.toString(), entry.connection.simplified(), loggedOutcome(entry).simplified(), loggedSql(entry));
}

class SqlLogDock : public QDockWidget
{
public:
    explicit SqlLogDock(QWidget *parent)
        : QDockWidget(Tusk::tr("S&QL log"), parent), m_log(new SqlLogModel(this)),
          m_found(new SqlLogSearch(m_log, this)), m_search(new QLineEdit), m_table(new QTableView),
          m_detail(new QPlainTextEdit)
    {
        setObjectName("sqlLog");
        setFeatures(DockWidgetClosable);
        setTitleBarWidget(makeStrip());
        setUpTable();
        m_detail->setReadOnly(true);
        m_detail->setFont(Theme::monospace());
        m_detail->setAccessibleName(Tusk::tr("The whole statement"));
        m_detail->hide();

        auto *splitter = new QSplitter;
        splitter->addWidget(m_table);
        splitter->addWidget(m_detail);
        splitter->setSizes({980, 300});
        splitter->setHandleWidth(1);
        m_states = new StateStack(splitter);
        setWidget(m_states);
        connect(m_found, &SqlLogSearch::rowsInserted, this, &SqlLogDock::showState);
        showState();
    }

private:
    QWidget *makeStrip()
    {
        auto *strip = new ToolStrip;
        strip->row()->addWidget(plainLabel(Tusk::tr("SQL log"), "heading"));
        m_search->setObjectName("searchSqlLog");
        m_search->setAccessibleName(Tusk::tr("Search the SQL log"));
        m_search->setPlaceholderText(Tusk::tr("Search statements, connections and errors"));
        m_search->setClearButtonEnabled(true);
        connect(m_search, &QLineEdit::textChanged, this, [this](const QString &text) {
            m_found->search(text);
            showState();
        });
        strip->row()->addWidget(m_search, 1);

        const auto addButton = [&](const char *icon, const QString &text, const char *name, auto triggered) {
            auto *action = new QAction(themedIcon(icon, Tone::Muted), text, this);
            action->setObjectName(name);
            connect(action, &QAction::triggered, this, triggered);
            return strip->addButton(action);
        };
        addButton("copy", Tusk::tr("Copy"), "copySqlLog", &SqlLogDock::copy);
        addButton("trash", Tusk::tr("Clear"), "clearSqlLog", [this] {
            m_log->clear();
            showState();
        });
        addButton("close", Tusk::tr("Close"), "closeSqlLog", &QWidget::close)
            ->setToolButtonStyle(Qt::ToolButtonIconOnly);
        return strip;
    }

    void setUpTable()
    {
        m_table->setObjectName("sqlLogTable");
        m_table->setModel(m_found);
        styleTable(m_table, Tusk::tr("SQL log"));
        int column = 0;
        for (const int width : {106, 72, 60, 240, 0, 200})
            m_table->setColumnWidth(column++, width);
        m_table->horizontalHeader()->setStretchLastSection(false);
        m_table->horizontalHeader()->setSectionResizeMode(SqlLogModel::Sql, QHeaderView::Stretch);
        setCopyHandler(m_table, [this] { copy(); });

        connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex &current) {
                    m_detail->setPlainText(current.isValid() ? logEntryText(m_found->at(current)) : QString());
                    m_detail->setVisible(current.isValid());
                });
        QScrollBar *bar = m_table->verticalScrollBar();
        connect(bar, &QScrollBar::rangeChanged, this, [this, bar, end = 0](int, int newEnd) mutable {
            if (bar->value() >= std::exchange(end, newEnd) && !m_table->selectionModel()->hasSelection())
                bar->setValue(newEnd);
        });
    }

    /// The selected statements; with none selected, all that are shown.
    void copy()
    {
        const QItemSelectionModel *selection = m_table->selectionModel();
        QStringList texts;
        for (int row = 0; row < m_found->rowCount(); ++row) {
            if (!selection->hasSelection() || selection->isRowSelected(row))
                texts.append(logEntryText(m_found->at(m_found->index(row, 0))));
        }
        QApplication::clipboard()->setText(texts.join('\n'));
    }

    void showState()
    {
        m_detail->setVisible(m_table->currentIndex().isValid());
        if (m_found->rowCount() > 0)
            m_states->showContent();
        else if (m_search->text().isEmpty())
            m_states->showEmpty("query", Tusk::tr("No statements yet"),
                                Tusk::tr("Everything that Tuskscope sends to a server appears here."));
        else
            m_states->showEmpty("search", Tusk::tr("Nothing matches"),
                                Tusk::tr("The log keeps the latest 5,000 statements."));
    }

    SqlLogModel *m_log;
    SqlLogSearch *m_found;
    QLineEdit *m_search;
    QTableView *m_table;
    QPlainTextEdit *m_detail;
    StateStack *m_states = nullptr;
};

const bool addsSqlLog = MainWindow::addExtension([](MainWindow &window) {
    auto *dock = new SqlLogDock(&window);
    window.addDockWidget(Qt::BottomDockWidgetArea, dock);
    dock->hide();
    dock->toggleViewAction()->setObjectName("showSqlLog");
    dock->toggleViewAction()->setShortcut(QKeySequence(tr("Ctrl+Shift+L")));
    window.menu(MainWindow::Menu::View)->addAction(dock->toggleViewAction());
});

} // namespace
} // namespace Tusk
