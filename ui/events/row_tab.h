#pragma once

#include "ui/events/row_values_model.h"

#include <QSplitter>

class QTableView;

namespace Tusk {

class ValueViewer;

/// An event's row as a table of columns, over a viewer for one large value or for the event's content.
class RowTab : public QSplitter
{
    Q_OBJECT

public:
    RowTab();

    void showDetail(const EventDetail &detail);
    /// Replaces the values on show, for the same event.
    void showColumns(const QList<EventDetail::ColumnValues> &columns);
    QTableView *table() const { return m_table; }

private:
    void showValueAt(const QModelIndex &index);

    RowValuesModel *m_model;
    QTableView *m_table;
    ValueViewer *m_viewer;
};

} // namespace Tusk
