#include "ui/query/result_view.h"

#include "core/query/row_sort.h"
#include "core/text/units.h"
#include "ui/query/column_details.h"
#include "ui/query/plan_tree.h"
#include "ui/query/result_grid.h"
#include "ui/query/result_model.h"
#include "ui/value/value_viewer.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QTimer>
#include <QtConcurrentRun>

namespace Tusk {
namespace {

bool isTextPlan(const RowStore &rows)
{
    constexpr quint32 TextType = 25;
    const QList<Backend::ColumnDescription> &columns = rows.columns();
    return columns.size() == 1 && columns[0].name == u"QUERY PLAN" && columns[0].type == TextType &&
           rows.rowCount() <= 5000 && rows.byteCount() < (4 << 20);
}

} // namespace

ResultView::ResultView(ResultCache &cache, QWidget *parent)
    : QWidget(parent), m_banner(new Banner), m_grid(new ResultGrid), m_plan(new PlanTree), m_body(new QStackedWidget),
      m_details(new QTabWidget), m_value(new ValueViewer), m_columns(new ColumnDetails(cache))
{
    m_banner->setObjectName("resultNote");
    m_body->addWidget(m_grid);
    m_body->addWidget(m_plan);
    m_details->setObjectName("details");
    m_details->addTab(m_value, tr("Value"));
    m_details->addTab(m_columns, tr("Columns"));
    m_details->hide();
    auto *splitter = new QSplitter;
    splitter->addWidget(m_body);
    splitter->addWidget(m_details);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({6000, 4000});
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(m_banner);
    column->addWidget(splitter, 1);
    m_tools = createTools();
    setFocusProxy(m_grid);

    connect(m_grid, &ResultGrid::currentCellChanged, this, &ResultView::showDetails);
    connect(m_grid->model(), &QAbstractItemModel::modelReset, this, &ResultView::offerPages);
    connect(m_grid, &ResultGrid::activated, this, [this] { m_showsDetails->setChecked(true); });
    connect(m_grid->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ResultView::sort);
}

QWidget *ResultView::createTools()
{
    auto *tools = new ToolStrip;
    setLook(tools, "");
    tools->row()->setContentsMargins({});
    tools->row()->setSpacing(Space::Tiny);
    for (const int step : {-1, 1}) {
        auto *turn = new QAction(step < 0 ? tr("‹ Earlier rows") : tr("Later rows ›"), this);
        connect(turn, &QAction::triggered, this, [this, step] { m_grid->turnPage(step); });
        m_pageButtons.insert(step, tools->addButton(turn));
    }
    m_showsTree = new QAction(tr("Tree"), this);
    m_showsTree->setCheckable(true);
    m_showsTree->setChecked(true);
    connect(m_showsTree, &QAction::toggled, this, &ResultView::showPlanOrGrid);
    m_treeButton = tools->addButton(m_showsTree);

    m_find = new QLineEdit;
    m_find->setObjectName("find");
    m_find->setPlaceholderText(tr("Find"));
    m_find->setAccessibleName(tr("Find in the result"));
    m_find->addAction(themedIcon("search", Tone::Muted), QLineEdit::LeadingPosition);
    m_find->setFixedWidth(180);
    connect(m_find, &QLineEdit::returnPressed, this, &ResultView::findNext);
    addAction(tr("Find"), QKeySequence::Find, m_find, [this] {
        m_find->setFocus();
        m_find->selectAll();
    });
    addAction(tr("Find next"), Qt::Key_F3, this, &ResultView::findNext);
    tools->row()->addWidget(m_find);

    m_showsDetails = new QAction(themedIcon("info"), tr("Details"), this);
    m_showsDetails->setToolTip(tr("The whole value, and the columns' types (Return on a cell)"));
    m_showsDetails->setCheckable(true);
    connect(m_showsDetails, &QAction::toggled, this, &ResultView::showDetails);
    tools->addButton(m_showsDetails);

    QMenu *menu = createMenu();
    auto *share = new QAction(themedIcon("save"), tr("Export"), this);
    share->setMenu(menu);
    tools->addButton(share)->setPopupMode(QToolButton::InstantPopup);
    m_grid->addActions(menu->actions());

    return tools;
}

QMenu *ResultView::createMenu()
{
    auto *menu = new QMenu(this);
    QAction *plainCopy = menu->addAction(tr("Copy"), QKeySequence::Copy, this, [this] {
        const RowSelection chosen = m_grid->selection();
        if (m_grid->currentCell() && chosen.columns.size() == 1 && chosen.rows.size() == 1 &&
            chosen.rows[0].first == chosen.rows[0].second)
            copyCurrentValue();
        else
            copy(TableFormat::Tsv);
    });
    plainCopy->setShortcutContext(Qt::WidgetShortcut);
    menu->addAction(tr("Copy as TSV"), this, [this] { copy(TableFormat::Tsv); });
    menu->addAction(tr("Copy as Markdown"), this, [this] { copy(TableFormat::Markdown); });
    menu->addAction(tr("Copy as INSERT"), this, [this] { m_columns->resolve([this] { copy(TableFormat::Insert); }); });
    menu->addSeparator();
    menu->addAction(tr("Sort by this column"), this, [this] {
        QHeaderView *header = m_grid->horizontalHeader();
        const int column = std::max(m_grid->currentIndex().column(), 0);
        const bool reverses =
            header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::AscendingOrder;
        header->setSortIndicator(column, reverses ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
    menu->addSeparator();
    menu->addAction(tr("Export as CSV for spreadsheets…"), this,
                    [this] { exportTo(TableFormat::SpreadsheetCsv, tr("CSV (*.csv)")); });
    menu->addAction(tr("Export as exact CSV…"), this, [this] { exportTo(TableFormat::Csv, tr("CSV (*.csv)")); });
    menu->addAction(tr("Export as JSON Lines…"), this,
                    [this] { exportTo(TableFormat::JsonLines, tr("JSON lines (*.jsonl)")); });
    return menu;
}

template <typename Job, typename Handler>
void ResultView::runJob(const QString &doing, const Job &job, const Handler &handler)
{
    stopJob();
    m_job = m_worker.token().child();
    const auto future = m_worker.run([job, context = Context{m_job}] { return job(context); });
    QTimer::singleShot(200ms, this, [this, doing, future, token = m_job] {
        if (future.isFinished() || token.isCancelled())
            return;
        m_banner->showMessage(Tone::Accent, doing);
        m_banner->addButton(tr("Cancel"), [this] { stopJob(); });
    });
    whenDone(future, this, [this, handler, token = m_job](const auto &outcome) {
        if (token.isCancelled())
            return;
        m_isSorting = m_isSorting && !outcome;
        stopJob();
        if (outcome)
            handler(outcome);
        else
            m_banner->showError(outcome.error());
    });
}

void ResultView::stopJob()
{
    m_job.cancel();
    m_banner->hide();
    if (std::exchange(m_isSorting, false)) // The arrow must not claim an order that the rows do not have.
        m_grid->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
}

void ResultView::showRows(const RowStorePtr &rows, Progress progress, bool keepsOrder)
{
    const bool isNew = rows != m_rows;
    const bool hasEnded = progress != Progress::Arriving && (isNew || m_progress == Progress::Arriving);
    m_progress = progress;
    QHeaderView *header = m_grid->horizontalHeader();
    if (isNew) {
        m_isSorting = false;
        stopJob();
        m_rows = rows;
        if (!keepsOrder || !rows || header->sortIndicatorSection() >= rows->columns().size())
            header->setSortIndicator(-1, Qt::AscendingOrder);
        m_columns->setColumns(rows ? rows->columns() : QList<Backend::ColumnDescription>());
        if (header->sortIndicatorSection() < 0 || !hasEnded)
            m_grid->showRows(rows);
        showDetails();
    }
    m_grid->grow();
    if (hasEnded && header->sortIndicatorSection() >= 0)
        sort();
    if (isNew || hasEnded)
        showPlanOrGrid();
    offerPages();
}

void ResultView::offerPages()
{
    for (const int step : {-1, 1}) {
        m_pageButtons[step]->setVisible(m_grid->hasPage(-1) || m_grid->hasPage(1));
        m_pageButtons[step]->setEnabled(m_grid->hasPage(step));
    }
}

void ResultView::showPlanOrGrid()
{
    QStringList lines;
    if (m_rows && m_progress == Progress::Complete && isTextPlan(*m_rows)) {
        for (const QStringList &row : rowsAsText(m_rows))
            lines.append(row[0]);
    }
    const bool isPlan = !lines.isEmpty() && !lines[0].startsWith("- Plan:"); // That is EXPLAIN's YAML.
    m_plan->setPlan(QueryPlan::parse(lines));
    m_treeButton->setVisible(isPlan);
    m_body->setCurrentIndex(isPlan && m_showsTree->isChecked());
    setFocusProxy(m_body->currentWidget());
}

void ResultView::showDetails()
{
    m_valueRead.cancel();
    m_details->setVisible(m_showsDetails->isChecked());
    if (!m_showsDetails->isChecked())
        return;
    m_value->setAbsent(m_grid->currentCell() ? QString() : tr("Select a cell to see its whole value."));
    m_columns->resolve([this, token = m_valueRead = {}] {
        const std::optional<CellPosition> cell = m_grid->currentCell();
        if (!cell || token.isCancelled())
            return;
        using Value = Result<std::optional<QByteArray>>;
        const auto read = [rows = m_grid->resultModel().rows(), cell] {
            return RowReader(rows).value(cell->row, cell->column);
        };
        whenDone(QtConcurrent::run(read), this, [this, token, cell](const Value &value) {
            if (token.isCancelled())
                return;
            if (value && *value)
                m_value->setValue(**value, m_columns->typeName(cell->column));
            else
                m_value->setAbsent(value ? "NULL" : value.error().message);
        });
    });
}

void ResultView::sort()
{
    const int column = m_grid->horizontalHeader()->sortIndicatorSection();
    if (column < 0) {
        if (std::exchange(m_isSorting, false))
            stopJob();
        return m_grid->showRows(m_rows);
    }
    if (m_progress == Progress::Arriving)
        return m_banner->showMessage(Tone::Accent, tr("The rows are sorted once all have arrived."));
    const auto job = [rows = m_rows, column, order = m_grid->horizontalHeader()->sortIndicatorOrder()](
                         const Context &context) { return sortRows(rows, column, order, context); };
    m_isSorting = false;
    runJob(tr("Sorting…"), job, [this](const Result<RowStorePtr> &sorted) { m_grid->showRows(*sorted); });
    m_isSorting = true;
}

void ResultView::findNext()
{
    if (m_find->text().isEmpty())
        return;
    const auto job = [rows = m_grid->resultModel().rows(), text = m_find->text(),
                      after = m_grid->currentCell().value_or(CellPosition())](const Context &context) {
        return findCell(rows, text, after, context);
    };
    runJob(tr("Searching…"), job, [this](const Result<std::optional<CellPosition>> &found) {
        if (!*found)
            return m_banner->showMessage(Tone::Accent, tr("No cell holds that text."));
        m_showsTree->setChecked(m_showsTree->isChecked() && m_body->currentWidget() == m_grid);
        m_grid->goTo(**found);
    });
}

void ResultView::copyCurrentValue()
{
    const auto job = [rows = m_grid->resultModel().rows(), cell = *m_grid->currentCell()](const Context &) {
        return RowReader(rows).value(cell.row, cell.column).transform([](const auto &value) {
            return QString(value.value_or(""));
        });
    };
    runJob(tr("Copying…"), job, [](const Result<QString> &text) { QApplication::clipboard()->setText(*text); });
}

void ResultView::copy(TableFormat format)
{
    const RowSelection chosen = m_grid->selection();
    const QString table = m_columns->sourceTable(chosen.columns);
    const auto job = [rows = m_grid->resultModel().rows(), chosen, format, table](const Context &context) {
        return formatRows(rows, chosen, format, table.isEmpty() ? "table_name" : table, context);
    };
    runJob(tr("Copying…"), job, [](const Result<QString> &text) { QApplication::clipboard()->setText(*text); });
}

void ResultView::exportTo(TableFormat format, const QString &filter)
{
    if (m_progress == Progress::Arriving)
        return m_banner->showMessage(Tone::Accent,
                                     tr("Rows are still arriving. Wait for them, or cancel, and then export."));
    const auto write = [this, format, rows = m_grid->resultModel().rows(), progress = m_progress](const QString &path) {
        const Context context{m_exporter.token().child()};
        m_banner->showMessage(Tone::Accent, tr("Exporting to %1…").arg(path));
        m_banner->addButton(tr("Cancel"), [context] { context.token.cancel(); });
        const auto job = [=] { return exportRows(rows, format, path, context); };
        whenDone(m_exporter.run(job), this, [this, rows, path, progress](const Status &written) {
            const QString done =
                tr("Exported %1 to %2.").arg(formatCount(rows->rowCount(), tr("row"), tr("rows")), path);
            if (!written)
                m_banner->showError(written.error());
            else if (progress == Progress::CutShort)
                m_banner->showMessage(Tone::Warning, done + ' ' + tr("The result was cut short, so rows are missing."));
            else
                m_banner->showMessage(Tone::Good, done);
        });
    };
    chooseFileToSave(this, tr("Export"), filter, write);
}

} // namespace Tusk
