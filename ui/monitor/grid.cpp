#include "ui/monitor/grid.h"

#include "core/text/units.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QHeaderView>
#include <QScrollBar>
#include <QSortFilterProxyModel>

namespace Tusk {
namespace {

constexpr int GridSortRole = Qt::UserRole;
constexpr QStringView UnknownMark = u"–";

GridCell numberCell(std::optional<double> number, const QString &text)
{
    GridCell cell = number ? GridCell(text) : GridCell(UnknownMark.toString(), Tone::Muted);
    cell.number = number.value_or(-1);
    return cell;
}

} // namespace

GridCell GridCell::bytes(std::optional<qint64> amount)
{
    GridCell cell = numberCell(amount, formatBytes(double(amount.value_or(0))));
    cell.tooltip = amount ? formatCount(*amount, tr("byte"), tr("bytes")) : tr("Not known");
    return cell;
}

GridCell GridCell::seconds(std::optional<double> amount)
{
    return numberCell(amount, formatSeconds(amount.value_or(0)));
}

GridCell GridCell::count(std::optional<qint64> amount)
{
    return numberCell(amount, formatCount(amount.value_or(0)));
}

GridCell GridCell::position(std::optional<Lsn> lsn)
{
    GridCell cell = numberCell(lsn ? std::optional(double(lsn->value)) : std::nullopt, lsn.value_or(Lsn()).toString());
    cell.isMonospace = lsn.has_value();
    return cell;
}

GridCell GridCell::heading(const QString &title)
{
    GridCell cell(title);
    cell.isBold = true;
    return cell;
}

class GridModel : public QAbstractTableModel
{
public:
    GridModel(QList<Grid::Column> columns, QObject *parent) : QAbstractTableModel(parent), m_columns(std::move(columns))
    {}

    int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : int(m_rows.size()); }
    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : int(m_columns.size()); }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal)
            return {};
        switch (role) {
        case Qt::DisplayRole: return m_columns[section].title;
        case Qt::ToolTipRole: return m_columns[section].tooltip;
        case Qt::TextAlignmentRole: return alignment(section);
        default: return {};
        }
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const GridCell &cell = cellOf(m_rows[index.row()], index.column());
        switch (role) {
        case Qt::DisplayRole: return cell.text;
        case Qt::ToolTipRole: return plainTooltip(cell.tooltip.isEmpty() ? cell.text : cell.tooltip);
        case Qt::ForegroundRole: return Theme::color(isStale ? Tone::Muted : cell.tone);
        case Qt::TextAlignmentRole: return alignment(index.column());
        case Qt::DecorationRole:
            return cell.icon.isEmpty() ? QVariant() : themedIcon(cell.icon, isStale ? Tone::Muted : cell.iconTone);
        case Qt::FontRole: return fontOf(cell);
        case GridSortRole: return cell.number ? QVariant(*cell.number) : cell.text.toLower();
        case Grid::KeyRole: return m_rows[index.row()].key;
        default: return {};
        }
    }

    /// False if the rows are other ones than before, and the model was reset.
    bool setRows(QList<GridRow> rows)
    {
        if (!std::ranges::equal(rows, m_rows, {}, &GridRow::key, &GridRow::key)) {
            beginResetModel();
            m_rows = std::move(rows);
            endResetModel();
            return false;
        }
        // A row at a time: the proxy places a changed row by searching the others, which must still be in order.
        for (int row = 0; row < m_rows.size(); ++row) {
            const GridRow old = std::exchange(m_rows[row], std::move(rows[row]));
            for (int column = 0; column < m_columns.size(); ++column) {
                if (cellOf(old, column) != cellOf(m_rows.at(row), column))
                    Q_EMIT dataChanged(index(row, column), index(row, column));
            }
        }
        return true;
    }

    bool isStale = false;

private:
    static const GridCell &cellOf(const GridRow &row, int column)
    {
        static const GridCell empty;
        return column < row.cells.size() ? row.cells.at(column) : empty;
    }

    int alignment(int column) const
    {
        return (m_columns[column].isNumeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
    }

    static QVariant fontOf(const GridCell &cell)
    {
        QFont font = cell.isMonospace ? Theme::monospace() : QApplication::font();
        font.setWeight(cell.isBold ? QFont::DemiBold : QFont::Normal);
        return cell.isMonospace || cell.isBold ? font : QVariant();
    }

    QList<Grid::Column> m_columns;
    QList<GridRow> m_rows;
};

Grid::Grid(const QString &accessibleName, const QList<Column> &columns) : m_model(new GridModel(columns, this))
{
    auto *sorted = new QSortFilterProxyModel(this);
    sorted->setSortRole(GridSortRole);
    sorted->setSourceModel(m_model);
    setModel(sorted);
    styleTable(this, accessibleName);

    const bool hasHeader = !columns.first().title.isEmpty();
    horizontalHeader()->setVisible(hasHeader);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(hasHeader);
    for (int column = 0; column < columns.size(); ++column)
        setColumnWidth(column, columns[column].width * fontMetrics().horizontalAdvance('0'));
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &Grid::selectedKeysChanged);
}

void Grid::setRows(QList<GridRow> rows)
{
    const QStringList selected = selectedKeys();
    const int scrolled = verticalScrollBar()->value();
    if (m_model->setRows(std::move(rows)))
        return;
    {
        const QSignalBlocker quiet(this);
        selectKeys(selected);
        updateGeometries();
        verticalScrollBar()->setValue(scrolled);
    }
    if (selectedKeys().size() != selected.size())
        Q_EMIT selectedKeysChanged();
}

void Grid::setStale(bool isStale)
{
    if (std::exchange(m_model->isStale, isStale) != isStale)
        viewport()->update();
}

QStringList Grid::selectedKeys() const
{
    QStringList keys;
    for (const QModelIndex &row : selectionModel()->selectedRows())
        keys.append(row.data(KeyRole).toString());
    return keys;
}

void Grid::selectKeys(const QStringList &keys)
{
    const QSet<QString> wanted(keys.begin(), keys.end());
    QItemSelection selection;
    for (int row = 0; row < model()->rowCount(); ++row) {
        if (const QModelIndex index = model()->index(row, 0); wanted.contains(index.data(KeyRole).toString()))
            selection.select(index, index);
    }
    if (!selection.isEmpty())
        selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

Grid *FactRows::makeGrid(const QString &accessibleName)
{
    auto *grid = new Grid(accessibleName, {{{}, 21}, {{}, 8}});
    grid->setObjectName("facts");
    return grid;
}

void FactRows::add(const QString &name, const GridCell &value, const QString &meaning)
{
    if (value.text.isEmpty() || value.text == UnknownMark)
        return;
    if (!m_heading.isEmpty())
        rows.append({'#' + m_heading, {GridCell::heading(m_heading)}});
    m_heading.clear();
    GridCell label(name, Tone::Muted);
    label.tooltip = meaning;
    rows.append({name, {label, value}});
}

void FactRows::addFlag(const QString &name, std::optional<bool> flag, const QString &meaning)
{
    if (flag)
        add(name, *flag ? tr("yes") : tr("no"), meaning);
}

} // namespace Tusk
