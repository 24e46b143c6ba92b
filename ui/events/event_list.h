#pragma once

#include "ui/events/event_model.h"

#include <QWidget>

class QScrollBar;
class QTableView;

namespace Tusk {

/// The list of a capture's events: a table over a window of the rows, and a scroll bar over all of them.
/// Rows here are the listing's, never the window's.
class EventList : public QWidget
{
    Q_OBJECT

public:
    explicit EventList(QList<EventColumn> columns, QWidget *parent = nullptr);

    EventListing &listing() { return m_listing; }
    EventModel &model() { return *m_model; }
    QTableView *table() const { return m_table; }
    void setColumns(QList<EventColumn> columns);

    bool isFollowing() const { return m_isFollowing; }
    /// Keeps the newest row in sight, until the user scrolls up or picks a row.
    void setFollowing(bool following);

    qint64 topRow() const;
    void scrollToRow(qint64 top);
    /// Selects this event, or the next that is listed, as soon as the matching has reached it.
    void goToEvent(qint64 event);
    /// The event that was picked last; -1 for none. It stays when the listing restarts on the same capture.
    qint64 currentEvent() const { return m_currentEvent; }
    const QList<RowRange> &selectedRows() const { return m_selected; }

Q_SIGNALS:
    void followingChanged(bool following);
    void currentEventChanged(qint64 event);
    void message(const QString &text);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    int pageRows() const;
    qint64 lastTopRow() const;
    void restart();
    void takeUpdate();
    void tableScrolled();
    void moveWindowAround(qint64 row);
    void restoreSelection();
    void noteSelection();
    void selectRow(qint64 row);
    void setCurrentRow(qint64 row);
    void seekWantedEvent();
    void copySelection();
    bool handleKey(const QKeyEvent &key);

    EventListing m_listing;
    EventModel *m_model;
    QTableView *m_table;
    QScrollBar *m_scrollBar;
    std::weak_ptr<Capture> m_shownCapture;
    QList<RowRange> m_selected;
    qint64 m_rowsDropped = 0;
    qint64 m_currentRow = -1;
    qint64 m_currentEvent = -1;
    qint64 m_wantedEvent = -1;
    bool m_isFollowing = true;
    bool m_isArranging = false; ///< The table's signals come from us, not from the user.
};

} // namespace Tusk
