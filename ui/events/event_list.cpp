#include "ui/events/event_list.h"

#include "core/table/delimited_text.h"
#include "core/text/units.h"
#include "protocol/base/text.h"
#include "ui/events/event_delegate.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace Tusk {

EventList::EventList(QList<EventColumn> columns, QWidget *parent)
    : QWidget(parent), m_model(new EventModel(m_listing, this)), m_table(new QTableView), m_scrollBar(new QScrollBar)
{
    m_table->setObjectName("events");
    m_table->setModel(m_model);
    styleTable(m_table, tr("Events"));
    m_table->setFont(Theme::monospace());
    m_table->horizontalHeader()->setFont(QApplication::font());
    m_table->setItemDelegate(new EventDelegate(m_table));
    m_table->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_table->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    m_table->installEventFilter(this);
    m_table->viewport()->installEventFilter(this);
    m_scrollBar->setObjectName("eventScrollBar");
    m_scrollBar->setAccessibleName(tr("Position in the events"));
    m_scrollBar->setRange(0, 0);
    setFocusProxy(m_table);
    setColumns(std::move(columns));

    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_table);
    row->addWidget(m_scrollBar);

    setCopyHandler(m_table, [this] { copySelection(); }); // Most selected rows are not in memory.
    connect(&m_listing, &EventListing::restarted, this, &EventList::restart);
    connect(&m_listing, &EventListing::updated, this, &EventList::takeUpdate);
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this, &EventList::tableScrolled);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &EventList::noteSelection);
    connect(m_scrollBar, &QScrollBar::valueChanged, this, [this](int top) {
        if (m_isArranging)
            return;
        setFollowing(false);
        scrollToRow(top);
    });
}

void EventList::setColumns(QList<EventColumn> columns)
{
    const qint64 top = topRow();
    m_model->setColumns(std::move(columns));
    const int character = m_table->fontMetrics().horizontalAdvance('0');
    for (int index = 0; index < m_model->columnCount(); ++index)
        m_table->setColumnWidth(index, m_model->columns().at(index).characters * character + Space::Large);
    restoreSelection();
    scrollToRow(top);
}

int EventList::pageRows() const
{
    return std::max(m_table->viewport()->height() / m_table->verticalHeader()->defaultSectionSize(), 1);
}

qint64 EventList::lastTopRow() const
{
    return std::max<qint64>(m_listing.rowCount() - pageRows(), 0);
}

qint64 EventList::topRow() const
{
    return m_model->offset() + m_table->verticalScrollBar()->value();
}

void EventList::setFollowing(bool following)
{
    if (std::exchange(m_isFollowing, following) == following)
        return;
    if (following)
        m_wantedEvent = -1;
    scrollToRow(following ? lastTopRow() : topRow());
    Q_EMIT followingChanged(following);
}

void EventList::scrollToRow(qint64 top)
{
    constexpr qint64 Margin = 1000; // Room for the keyboard to move in before the window has to.
    const QScopedValueRollback arranging(m_isArranging, true);
    top = std::clamp<qint64>(top, 0, lastTopRow());
    const qint64 offset = m_model->offset();
    if ((offset > 0 && top < offset + Margin) || top > offset + EventModel::WindowSize - Margin)
        moveWindowAround(top);
    // The table widens its own range only at its next layout.
    m_table->verticalScrollBar()->setMaximum(std::max(m_model->rowCount() - pageRows(), 0));
    m_table->verticalScrollBar()->setValue(int(top - m_model->offset()));

    m_scrollBar->setMaximum(int(std::min<qint64>(lastTopRow(), INT_MAX)));
    m_scrollBar->setPageStep(pageRows());
    m_scrollBar->setValue(int(std::min<qint64>(top, INT_MAX)));
    m_listing.setVisibleRows({std::max<qint64>(top - 1, 0), top + pageRows() + 2}, m_isFollowing);
}

void EventList::tableScrolled()
{
    if (m_isArranging)
        return;
    const qint64 top = topRow();
    if (top < lastTopRow())
        setFollowing(false);
    scrollToRow(top);
}

void EventList::moveWindowAround(qint64 row)
{
    m_model->moveWindow(std::max<qint64>(row - EventModel::WindowSize / 2, 0));
    restoreSelection();
}

void EventList::restart()
{
    const QScopedValueRollback arranging(m_isArranging, true);
    m_selected.clear();
    m_currentRow = -1;
    m_rowsDropped = 0;
    m_model->moveWindow(0);
    if (std::exchange(m_shownCapture, m_listing.capture()).lock() != m_listing.capture()) {
        m_currentEvent = -1;
        Q_EMIT currentEventChanged(-1);
    }
    m_wantedEvent = m_isFollowing ? -1 : m_currentEvent;
    scrollToRow(0);
}

void EventList::takeUpdate()
{
    const QScopedValueRollback arranging(m_isArranging, true);
    qint64 top = topRow();
    if (const qint64 dropped = m_listing.rowsDropped() - std::exchange(m_rowsDropped, m_listing.rowsDropped())) {
        top -= dropped;
        m_currentRow = std::max<qint64>(m_currentRow - dropped, -1);
        for (RowRange &range : m_selected)
            range = {std::max<qint64>(range.first - dropped, 0), range.end - dropped};
        m_selected.removeIf([](const RowRange &range) { return range.end <= range.first; });
        moveWindowAround(top);
    }
    m_model->catchUp();
    scrollToRow(m_isFollowing ? lastTopRow() : top);
    m_model->announceRead({topRow(), topRow() + pageRows() + 1}); // The last may be partly in sight.
    seekWantedEvent();
}

void EventList::goToEvent(qint64 event)
{
    setFollowing(false);
    m_wantedEvent = event;
    seekWantedEvent();
}

void EventList::seekWantedEvent()
{
    if (m_wantedEvent < 0 || m_wantedEvent >= m_listing.eventsExamined())
        return;
    whenDone(m_listing.findRow(m_wantedEvent), this, [this, event = m_wantedEvent](std::optional<qint64> row) {
        if (row && *row < m_listing.rowCount() && event == m_wantedEvent)
            selectRow(*row);
    });
}

void EventList::selectRow(qint64 row)
{
    m_selected = {{row, row + 1}};
    setCurrentRow(row);
    if (row < topRow() || row >= topRow() + pageRows())
        scrollToRow(row - pageRows() / 2);
    restoreSelection();
}

void EventList::restoreSelection()
{
    const QScopedValueRollback arranging(m_isArranging, true);
    const auto inWindow = [this](qint64 row) {
        return int(std::clamp<qint64>(row - m_model->offset(), 0, m_model->rowCount()));
    };
    QItemSelection selection;
    for (const RowRange &range : m_selected) {
        if (inWindow(range.first) < inWindow(range.end))
            selection.select(m_model->index(inWindow(range.first), 0),
                             m_model->index(inWindow(range.end) - 1, m_model->columnCount() - 1));
    }
    if (inWindow(m_currentRow) < inWindow(m_currentRow + 1)) {
        m_table->setAutoScroll(false);
        m_table->selectionModel()->setCurrentIndex(m_model->index(inWindow(m_currentRow), 0),
                                                   QItemSelectionModel::NoUpdate);
        m_table->setAutoScroll(true);
    }
    m_table->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void EventList::noteSelection()
{
    if (m_isArranging)
        return;
    m_selected.clear();
    for (const QItemSelectionRange &range : m_table->selectionModel()->selection())
        m_selected.append({m_model->offset() + range.top(), m_model->offset() + range.bottom() + 1});
    std::ranges::sort(m_selected, {}, &RowRange::first);
    if (m_table->currentIndex().isValid() && !m_selected.isEmpty()) {
        setFollowing(false);
        setCurrentRow(m_model->offset() + m_table->currentIndex().row());
    }
}

void EventList::setCurrentRow(qint64 row)
{
    m_wantedEvent = -1;
    m_currentRow = row;
    whenDone(m_listing.eventAt(row), this, [this, row](qint64 event) {
        if (row == m_currentRow && std::exchange(m_currentEvent, event) != event)
            Q_EMIT currentEventChanged(event);
    });
}

void EventList::copySelection()
{
    constexpr qsizetype MostCharacters = 16 << 20;
    auto text = std::make_shared<QString>();
    const auto append = [text, columns = m_model->columns()](const EventRow &row) {
        TextBuffer line;
        for (const EventColumn &column : columns) {
            appendSpreadsheetField(line, viewOf(column.text(row).toUtf8()), '\t');
            line << (&column == &columns.last() ? '\n' : '\t');
        }
        *text += line.toQString();
        return text->size() < MostCharacters;
    };
    whenDone(m_listing.visitRows(m_selected, append), this, [this, text](bool isWhole) {
        if (isWhole)
            QApplication::clipboard()->setText(*text);
        else
            Q_EMIT message(tr("Nothing was copied, as the selection is over %1. Export it instead.")
                               .arg(formatBytes(MostCharacters)));
    });
}

bool EventList::handleKey(const QKeyEvent &key)
{
    if (m_listing.rowCount() == 0)
        return false;
    if (key.matches(QKeySequence::SelectAll)) {
        m_selected = {{0, m_listing.rowCount()}};
        restoreSelection();
        return true;
    }
    if (m_selected.isEmpty() &&
        (key.key() == Qt::Key_Up || key.key() == Qt::Key_Down)) { // Start from what is in sight.
        const qint64 row =
            key.key() == Qt::Key_Down ? topRow() : std::min(topRow() + pageRows(), m_listing.rowCount()) - 1;
        setFollowing(false);
        selectRow(row);
        return true;
    }
    if (key.key() != Qt::Key_Home && key.key() != Qt::Key_End)
        return false;
    setFollowing(key.key() == Qt::Key_End);
    selectRow(key.key() == Qt::Key_End ? m_listing.rowCount() - 1 : 0);
    return true;
}

bool EventList::eventFilter(QObject *watched, QEvent *event)
{
    if (watched == m_table->viewport() && event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(
            this, [this] { scrollToRow(m_isFollowing ? lastTopRow() : topRow()); }, Qt::QueuedConnection);
    return watched == m_table && event->type() == QEvent::KeyPress && handleKey(*static_cast<QKeyEvent *>(event));
}

} // namespace Tusk
