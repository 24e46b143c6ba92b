#include "ui/events/event_model.h"

#include "core/settings/preferences.h"
#include "ui/widgets/basics.h"

namespace Tusk {

EventModel::EventModel(const EventListing &listing, QObject *parent) : QAbstractTableModel(parent), m_listing(listing)
{}

void EventModel::setColumns(QList<EventColumn> columns)
{
    beginResetModel();
    m_columns = std::move(columns);
    endResetModel();
}

void EventModel::setBookmarks(const Capture::Bookmarks &bookmarks)
{
    m_bookmarks = bookmarks;
    if (m_rows > 0)
        Q_EMIT dataChanged(index(0, 0), index(m_rows - 1, columnCount() - 1));
}

void EventModel::moveWindow(qint64 offset)
{
    beginResetModel();
    m_offset = offset;
    m_rows = rowsInWindow();
    endResetModel();
}

void EventModel::catchUp()
{
    if (const int rows = rowsInWindow(); rows > m_rows) {
        beginInsertRows({}, m_rows, rows - 1);
        m_rows = rows;
        endInsertRows();
    }
}

void EventModel::announceRead(RowRange rows)
{
    const int first = int(std::clamp<qint64>(rows.first - m_offset, 0, m_rows));
    const int end = int(std::clamp<qint64>(rows.end - m_offset, 0, m_rows));
    if (first < end)
        Q_EMIT dataChanged(index(first, 0), index(end - 1, columnCount() - 1));
}

QVariant EventModel::data(const QModelIndex &index, int role) const
{
    const EventRow *row = index.isValid() ? eventRow(index) : nullptr;
    if (!row)
        return {};
    const EventColumn &column = m_columns.at(index.column());
    if (role == Qt::ToolTipRole && column.name == "time" && row->time)
        return Preferences::current().display(row->time).toString("yyyy-MM-dd HH:mm:ss.zzz t") +
               (row->isTimeOfSending ? tr(", when the server sent it") : QString());
    if (role == Qt::AccessibleDescriptionRole && m_bookmarks.contains(row->number))
        return tr("Bookmark: %1").arg(m_bookmarks[row->number]);
    if (role == Qt::ToolTipRole && column.look != EventColumn::Look::Quiet)
        return plainTooltip(column.text(*row));
    return role == Qt::DisplayRole ? column.text(*row) : QVariant();
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    return role == Qt::DisplayRole ? m_columns.at(section).title : m_columns.at(section).meaning;
}

} // namespace Tusk
