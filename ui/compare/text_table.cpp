#include "ui/compare/text_table.h"

#include "core/doctor/report.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>

namespace Tusk {

class TextTable::Model : public QAbstractTableModel
{
public:
    using QAbstractTableModel::QAbstractTableModel;

    void assign(const QStringList &headings, int rows, CellAt cellAt)
    {
        beginResetModel();
        m_headings = headings;
        m_rows = rows;
        m_cellAt = std::move(cellAt);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : m_headings.size(); }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? m_headings.value(section) : QVariant();
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        constexpr qsizetype LongestText = 2000;
        if (!index.isValid())
            return {};
        const Cell cell = m_cellAt(index.row(), index.column());
        switch (role) {
        case Qt::DisplayRole: return cell.text.size() > LongestText ? cell.text.left(LongestText) + u'…' : cell.text;
        case Qt::ToolTipRole: return plainTooltip(cell.text.left(LongestText));
        case Qt::ForegroundRole: return Theme::color(cell.tone);
        case Qt::BackgroundRole: return cell.isMarked ? Theme::wash(Tone::Danger) : QVariant();
        case Qt::FontRole: return cell.isCode ? Theme::monospace() : QVariant();
        case Qt::DecorationRole: return cell.icon.isEmpty() ? QVariant() : themedIcon(cell.icon, cell.tone);
        default: return {};
        }
    }

private:
    QStringList m_headings;
    int m_rows = 0;
    CellAt m_cellAt;
};

TextTable::TextTable(const QString &objectName, const QString &accessibleName) : m_model(new Model(this))
{
    setObjectName(objectName);
    setModel(m_model);
    styleTable(this, accessibleName);
    horizontalHeader()->setResizeContentsPrecision(50);
}

void TextTable::setCells(const QStringList &headings, int rows, CellAt cellAt)
{
    constexpr int WidestColumn = 280;
    m_model->assign(headings, rows, std::move(cellAt));
    for (int column = 0; column < headings.size(); ++column) {
        const int wanted = std::max(sizeHintForColumn(column), horizontalHeader()->sectionSizeHint(column));
        setColumnWidth(column, column == headings.size() - 1 ? 0 : std::min(wanted + Space::Large, WidestColumn));
    }
}

void TextTable::showRows(const Doctor::RowPair &pair)
{
    const QList<Doctor::RowPairLine> lines = Doctor::linesOf(pair);
    QStringList headings{tr("Column")};
    QList<std::optional<SqlValue> Doctor::RowPairLine::*> sides;
    if (!pair.incoming.isEmpty()) {
        headings.append(tr("Publisher's row"));
        sides.append(&Doctor::RowPairLine::incoming);
    }
    if (!pair.existing.isEmpty()) {
        headings.append(tr("Subscriber's row"));
        sides.append(&Doctor::RowPairLine::existing);
    }
    setCells(headings, lines.size(), [lines, sides](int row, int column) -> Cell {
        const Doctor::RowPairLine &line = lines[row];
        if (column == 0)
            return {.text = line.column,
                    .tone = line.isCulprit ? Tone::Danger : Tone::Text,
                    .isMarked = line.isCulprit,
                    .icon = line.isCulprit ? "warning" : ""};
        const std::optional<SqlValue> &value = line.*sides[column - 1];
        const bool isValue = value && *value;
        return {Doctor::cellText(value), isValue ? Tone::Text : Tone::Muted, isValue, line.isCulprit};
    });
}

void TextTable::onCurrentRow(const std::function<void(int)> &handler)
{
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [handler](const QModelIndex &current) { handler(current.row()); });
}

} // namespace Tusk
