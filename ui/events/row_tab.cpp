#include "ui/events/row_tab.h"

#include "ui/value/value_viewer.h"
#include "ui/widgets/basics.h"

#include <QHeaderView>
#include <QTimer>

namespace Tusk {

RowTab::RowTab()
    : QSplitter(Qt::Vertical), m_model(new RowValuesModel(this)), m_table(new QTableView), m_viewer(new ValueViewer)
{
    m_table->setObjectName("rowValues");
    m_table->setModel(m_model);
    styleTable(m_table, tr("The row's columns"));
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    QHeaderView *header = m_table->horizontalHeader();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setSectionResizeMode(RowValuesModel::Name, QHeaderView::ResizeToContents);
    header->setSectionResizeMode(RowValuesModel::Type, QHeaderView::ResizeToContents);
    header->setResizeContentsPrecision(30);
    m_viewer->setObjectName("rowValue");
    addWidget(m_table);
    addWidget(m_viewer);
    setChildrenCollapsible(false);
    setHandleWidth(1);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, &RowTab::showValueAt);
}

void RowTab::showDetail(const EventDetail &detail)
{
    m_model->setColumns(detail.columns);
    m_table->setColumnHidden(RowValuesModel::Before,
                             detail.kind != EventKind::Update && detail.kind != EventKind::Delete);
    m_table->setColumnHidden(RowValuesModel::After,
                             detail.kind != EventKind::Update && detail.kind != EventKind::Insert);
    m_table->setVisible(!detail.columns.isEmpty());
    m_viewer->setVisible(detail.columns.isEmpty());
    if (detail.kind == EventKind::Message || detail.kind == EventKind::Notify || detail.kind == EventKind::Raw)
        m_viewer->setValue(detail.content);
    else
        m_viewer->setAbsent((detail.subject + ' ' + detail.summary).trimmed());
}

void RowTab::showColumns(const QList<EventDetail::ColumnValues> &columns)
{
    const std::pair current(m_table->currentIndex().row(), m_table->currentIndex().column());
    m_model->setColumns(columns);
    m_table->setCurrentIndex(m_model->index(current.first, current.second));
}

void RowTab::showValueAt(const QModelIndex &index)
{
    constexpr qsizetype FitsInACell = 24;
    if (!index.isValid())
        return;
    const EventDetail::ColumnValues &values = m_model->columns().at(index.row());
    const bool showsBefore = index.column() == RowValuesModel::Before || m_table->isColumnHidden(RowValuesModel::After);
    const EventDetail::Value &value = showsBefore ? values.before : values.after;
    const bool needsRoom = value.text.size() > FitsInACell || value.text.startsWith('{') || value.text.startsWith('[');
    if (needsRoom)
        m_viewer->setValue(value.text, QString::fromStdString(values.column.type));
    if (needsRoom && m_viewer->isHidden()) {
        setSizes({height() * 2 / 5, height() * 3 / 5});
        // The viewer may cover the very cell that it shows.
        QTimer::singleShot(0, m_table, [this] { m_table->scrollTo(m_table->currentIndex()); });
    }
    m_viewer->setVisible(needsRoom);
}

} // namespace Tusk
