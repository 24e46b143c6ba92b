#include "ui/query/result_grid.h"

#include "ui/query/result_model.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>
#include <QScrollBar>

#include <set>

namespace Tusk {

ResultGrid::ResultGrid(QWidget *parent) : QTableView(parent), m_model(new ResultModel(this))
{
    setObjectName("grid");
    setModel(m_model);
    styleTable(this, tr("Result"));
    delete findChild<QAction *>("copyRows"); // It would copy the previews of long values.
    setSelectionBehavior(SelectItems);
    setCornerButtonEnabled(false);
    setShowGrid(true);
    setLook(this, "grid");
    verticalHeader()->show();
    verticalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(false);
    horizontalHeader()->setSortIndicatorShown(true);
    horizontalHeader()->setSortIndicatorClearable(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    // A header asks every row whether its column is selected, so it is given a selection that stays empty.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(m_model, this));
    disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
    disconnect(horizontalHeader(), &QHeaderView::sectionEntered, this, nullptr);
}

void ResultGrid::showRows(const RowStorePtr &rows)
{
    QStringList names;
    for (const Backend::ColumnDescription &column : rows ? rows->columns() : QList<Backend::ColumnDescription>())
        names.append(column.name);
    const bool isAlike = !names.isEmpty() && names == m_fittedColumns;
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const QModelIndex current = currentIndex();
    QList<int> widths;
    for (int column = 0; column < m_model->columnCount(); ++column)
        widths.append(columnWidth(column));

    m_model->setRows(rows);
    if (!isAlike) {
        m_fittedColumns.clear();
        return fitColumns();
    }
    for (int column = 0; column < widths.size(); ++column)
        setColumnWidth(column, widths[column]);
    setCurrentIndex(m_model->index(current.row(), current.column()));
    horizontalScrollBar()->setValue(scrolled.x());
    verticalScrollBar()->setValue(scrolled.y());
}

void ResultGrid::grow()
{
    m_model->grow();
    if (m_fittedColumns.isEmpty())
        fitColumns();
}

void ResultGrid::fitColumns()
{
    constexpr int WidestColumn = 420;
    const int characterWidth = qCeil(QFontMetricsF(Theme::monospace()).horizontalAdvance('0'));
    QList<qsizetype> longest(m_model->columnCount());
    for (int row = 0; row < std::min(m_model->rowCount(), 100); ++row) {
        for (const int sampled : {row, m_model->rowCount() - 1 - row}) {
            for (int column = 0; column < longest.size(); ++column)
                longest[column] = std::max(longest[column], m_model->index(sampled, column).data().toString().size());
        }
    }
    for (int column = 0; column < longest.size(); ++column) {
        const int wanted =
            std::max(int(longest[column] + 3) * characterWidth, horizontalHeader()->sectionSizeHint(column));
        setColumnWidth(column, longest.size() == 1 ? wanted : std::min(wanted, WidestColumn));
        if (m_model->rowCount() > 0)
            m_fittedColumns.append(m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
    }
}

bool ResultGrid::hasPage(int step) const
{
    const qint64 row = m_model->firstRow() + step * m_model->pageSize;
    return m_model->rows() && row >= 0 && row < m_model->rows()->rowCount();
}

void ResultGrid::turnPage(int step)
{
    if (hasPage(step))
        goTo({m_model->firstRow() + step * m_model->pageSize, 0});
}

std::optional<CellPosition> ResultGrid::currentCell() const
{
    if (!currentIndex().isValid())
        return std::nullopt;
    return CellPosition{m_model->firstRow() + currentIndex().row(), currentIndex().column()};
}

void ResultGrid::goTo(CellPosition cell)
{
    const qint64 row = cell.row % m_model->pageSize;
    if (cell.row - row != m_model->firstRow())
        m_model->setRows(RowStorePtr(m_model->rows()), cell.row - row);
    m_model->grow();
    const QModelIndex index = m_model->index(int(row), cell.column);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    scrollTo(index);
}

RowSelection ResultGrid::selection() const
{
    RowSelection chosen;
    std::set<int> columns;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        chosen.rows.append({m_model->firstRow() + range.top(), m_model->firstRow() + range.bottom()});
        for (int column = range.left(); column <= range.right(); ++column)
            columns.insert(column);
    }
    chosen.columns = {columns.begin(), columns.end()};
    return columns.empty() ? RowSelection::all(*m_model->rows()) : chosen;
}

void ResultGrid::currentChanged(const QModelIndex &current, const QModelIndex &previous)
{
    QTableView::currentChanged(current, previous);
    Q_EMIT currentCellChanged();
}

} // namespace Tusk
