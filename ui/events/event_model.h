#pragma once

#include "core/listing/event_listing.h"
#include "ui/events/event_columns.h"

#include <QAbstractTableModel>

namespace Tusk {

/// A window of a listing's rows. QTableView pays for every row that it knows of, and breaks near 70 million.
class EventModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    static constexpr int WindowSize = 100'000;

    EventModel(const EventListing &listing, QObject *parent);

    void setColumns(QList<EventColumn> columns);
    const QList<EventColumn> &columns() const { return m_columns; }

    void setBookmarks(const Capture::Bookmarks &bookmarks);
    const Capture::Bookmarks &bookmarks() const { return m_bookmarks; }

    /// The listing's row that is row 0 here.
    qint64 offset() const { return m_offset; }
    /// Resets the model.
    void moveWindow(qint64 offset);
    /// Takes in the listing's new rows, as far as the window reaches.
    void catchUp();
    /// Tells views that these rows of the listing, which may have been blank, have been read.
    void announceRead(RowRange rows);
    const EventRow *eventRow(const QModelIndex &index) const { return m_listing.row(m_offset + index.row()); }

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex &parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_columns.size());
    }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    int rowsInWindow() const { return int(std::clamp<qint64>(m_listing.rowCount() - m_offset, 0, WindowSize)); }

    const EventListing &m_listing;
    QList<EventColumn> m_columns;
    Capture::Bookmarks m_bookmarks;
    qint64 m_offset = 0;
    int m_rows = 0;
};

} // namespace Tusk
