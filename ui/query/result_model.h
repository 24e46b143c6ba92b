#pragma once

#include "core/query/row_store.h"

#include <QAbstractTableModel>

namespace Tusk {

/// A page of a RowStore. It reads only the rows that are asked for, and only the start of a long value.
class ResultModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// A QTableView costs 8 bytes a row, and fails at 2^31 pixels.
    static constexpr qint64 UsualPageSize = 10'000'000;
    static constexpr int IsNullRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    void setRows(const RowStorePtr &rows, qint64 firstRow = 0);
    /// Announces the rows that have arrived since.
    void grow();
    const RowStorePtr &rows() const { return m_rows; }
    qint64 firstRow() const { return m_firstRow; }

    int rowCount(const QModelIndex &parent = {}) const override { return parent.isValid() ? 0 : m_announced; }
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    qint64 pageSize = UsualPageSize;

private:
    int availableRows() const;

    RowStorePtr m_rows;
    mutable std::optional<RowReader> m_reader;
    qint64 m_firstRow = 0;
    int m_announced = 0;
};

} // namespace Tusk
