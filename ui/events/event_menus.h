#pragma once

#include "core/capture/event_detail.h"

class QAction;
class QMenu;
class QTableView;

namespace Tusk {

class CapturePane;

/// What a cell of the list, or of the selected row, offers on a right click or the menu key.
class EventMenus : public QObject
{
    Q_OBJECT

public:
    explicit EventMenus(CapturePane *pane);

private:
    using Condition = std::function<QString(const EventDetail &)>;

    void showListMenu(const QModelIndex &cell, QPoint place);
    void showValueMenu(const QModelIndex &cell, QPoint place);
    QMenu *makeMenu(qint64 event, const Condition &condition);
    void withDetail(qint64 event, const std::function<void(const EventDetail &)> &use);
    void attach(QTableView *table, void (EventMenus::*show)(const QModelIndex &, QPoint));

    CapturePane *m_pane;
    QAction *m_followRow;
    QAction *m_followTransaction;
};

} // namespace Tusk
