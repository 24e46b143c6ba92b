#include "ui/totals/totals_model.h"

#include "core/settings/preferences.h"
#include "ui/widgets/basics.h"

namespace Tusk {

void TotalsModel::setSection(Totals::Section section)
{
    const int before = rowCount();
    if (section.name != m_section.name || section.columns != m_section.columns || section.lines.size() < before) {
        beginResetModel();
        m_section = std::move(section);
        endResetModel();
        return;
    }
    const bool grows = section.lines.size() > before;
    if (grows)
        beginInsertRows({}, before, int(section.lines.size()) - 1);
    m_section = std::move(section);
    if (grows)
        endInsertRows();
    if (before > 0)
        Q_EMIT dataChanged(index(0, 0), index(before - 1, columnCount() - 1));
}

QVariant TotalsModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Totals::Line &line = m_section.lines.at(index.row());
    const Totals::Figure &figure = line.figures.at(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return figure.time ? Preferences::current().display(figure.time).toString("d MMM HH:mm:ss")
                           : figure.text.simplified();
    case Qt::ToolTipRole: return plainTooltip(figure.text + '\n' + Tusk::tr("Click to list: %1").arg(line.filter));
    case Qt::TextAlignmentRole:
        return int((figure.amount                       ? Qt::AlignRight
                    : figure.time && index.column() > 0 ? Qt::AlignHCenter
                                                        : Qt::AlignLeft) |
                   Qt::AlignVCenter);
    case SortRole: return figure.amount ? QVariant(*figure.amount) : figure.text;
    case FilterRole: return line.filter;
    default: return {};
    }
}

QVariant TotalsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::TextAlignmentRole)
        return data(index(0, section), role);
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_section.columns.value(section) : QVariant();
}

} // namespace Tusk
