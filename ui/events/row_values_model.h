#pragma once

#include "core/capture/event_detail.h"
#include "ui/theme/theme.h"

#include <QAbstractTableModel>

namespace Tusk {

/// The columns of one changed row, with their values before and after.
class RowValuesModel : public QAbstractTableModel
{
public:
    enum Section { Name, Type, Before, After, SectionCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setColumns(QList<EventDetail::ColumnValues> columns);
    const QList<EventDetail::ColumnValues> &columns() const { return m_columns; }
    /// "NULL", "unchanged TOAST" or "not sent".
    static QString describeAbsence(Cell::State state);
    static Tone absenceTone(Cell::State state);

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : int(m_columns.size()); }
    int columnCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : SectionCount; }
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QList<EventDetail::ColumnValues> m_columns;
};

} // namespace Tusk
