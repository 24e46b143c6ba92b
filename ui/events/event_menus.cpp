#include "ui/events/event_menus.h"

#include "core/filter/cell_condition.h"
#include "core/filter/filter_text.h"
#include "ui/events/bookmark_actions.h"
#include "ui/events/capture_pane.h"
#include "ui/events/detail_tabs.h"
#include "ui/events/row_tab.h"
#include "ui/files/export_actions.h"
#include "ui/filter/filter_bar.h"

#include <QMenu>

namespace Tusk {

EventMenus::EventMenus(CapturePane *pane)
    : QObject(pane), m_pane(pane), m_followRow(pane->addAction(tr("Follow this &row"), QKeySequence(tr("Ctrl+R")))),
      m_followTransaction(pane->addAction(tr("Follow this &transaction"), QKeySequence(tr("Ctrl+T"))))
{
    connect(m_followRow, &QAction::triggered, this, [this] {
        if (m_pane->list()->currentEvent() >= 0)
            m_pane->followRow(m_pane->list()->currentEvent());
    });
    connect(m_followTransaction, &QAction::triggered, this, [this] {
        withDetail(m_pane->list()->currentEvent(), [this](const EventDetail &detail) {
            if (detail.xid)
                m_pane->filterBar()->apply(fieldCondition(detail, "xid"));
        });
    });
    connect(pane, &CapturePane::detailShown, this, [this](const EventDetail &detail) {
        m_followRow->setEnabled((kindMask(detail.kind) & RowKinds) != 0);
        m_followTransaction->setEnabled(detail.xid != 0);
    });
    attach(pane->list()->table(), &EventMenus::showListMenu);
    attach(pane->detailTabs()->rowTab()->table(), &EventMenus::showValueMenu);
}

void EventMenus::attach(QTableView *table, void (EventMenus::*show)(const QModelIndex &, QPoint))
{
    disconnect(table, &QWidget::customContextMenuRequested, table, nullptr); // In place of the plain menu.
    connect(table, &QWidget::customContextMenuRequested, this, [this, table, show](QPoint place) {
        // A click has made its cell the current one, and the menu key means that one too.
        const QRect cell = table->visualRect(table->currentIndex());
        if (table->currentIndex().isValid())
            (this->*show)(table->currentIndex(),
                          table->viewport()->mapToGlobal(cell.contains(place) ? place : cell.bottomLeft()));
    });
}

void EventMenus::withDetail(qint64 event, const std::function<void(const EventDetail &)> &use)
{
    whenDone(m_pane->list()->listing().readDetail(event), this, [use](const Result<EventDetail> &detail) {
        if (detail)
            use(*detail);
    });
}

QMenu *EventMenus::makeMenu(qint64 event, const Condition &condition)
{
    auto *menu = new QMenu(m_pane);
    menu->setObjectName("cellMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const bool excludes : {false, true}) {
        menu->addAction(excludes ? tr("&Not this") : tr("&Only this"), this, [this, event, condition, excludes] {
            withDetail(event, [this, condition, excludes](const EventDetail &detail) {
                m_pane->filterBar()->narrow(excludes ? excludingFilter(condition(detail)) : condition(detail));
            });
        });
    }
    menu->addSeparator();
    if (m_pane->capture()->source().mode != WatchMode::Listen)
        menu->addActions({m_followRow, m_followTransaction});
    Q_EMIT m_pane->eventMenuOpening(menu);
    menu->addSeparator();
    return menu;
}

void EventMenus::showListMenu(const QModelIndex &cell, QPoint place)
{
    const EventModel &model = m_pane->list()->model();
    const EventRow *row = model.eventRow(cell);
    if (!row)
        return;
    QMenu *menu = makeMenu(row->number, [field = model.columns().at(cell.column()).name](const EventDetail &detail) {
        return fieldCondition(detail, field);
    });
    m_pane->findChild<BookmarkActions *>()->addEventEntries(menu);
    menu->addSeparator();
    menu->addAction(m_pane->list()->table()->findChild<QAction *>("copyRows"));
    m_pane->exports()->addCopyEntries(menu->addMenu(tr("Copy &as")));
    menu->popup(place);
}

void EventMenus::showValueMenu(const QModelIndex &cell, QPoint place)
{
    const QTableView *table = m_pane->detailTabs()->rowTab()->table();
    const EventDetail::ColumnValues values =
        static_cast<const RowValuesModel *>(table->model())->columns().at(cell.row());
    const bool isBefore = cell.column() == RowValuesModel::Before || table->isColumnHidden(RowValuesModel::After);
    QMenu *menu = makeMenu(m_pane->list()->currentEvent(), [values, isBefore](const EventDetail &detail) {
        return detail.kind == EventKind::Relation ? detail.tableFilter : columnCondition(detail, values, isBefore);
    });
    menu->addAction(table->findChild<QAction *>("copyRows"));
    if (const EventDetail::Value &value = isBefore ? values.before : values.after; value.isRecalled())
        menu->addAction(tr("&Go to where it was taken from"), this,
                        [this, event = value.takenFromEvent] { m_pane->reveal(event); });
    menu->popup(place);
}

} // namespace Tusk
