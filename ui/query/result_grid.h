#pragma once

#include "core/query/row_tools.h"

#include <QTableView>

namespace Tusk {

class ResultModel;

/// The table of a result's rows. Its positions count from the result's first row, whichever page is on show.
class ResultGrid : public QTableView
{
    Q_OBJECT

public:
    explicit ResultGrid(QWidget *parent = nullptr);

    /// With the same columns as before, their widths, the scroll position and the current cell stay.
    void showRows(const RowStorePtr &rows);
    void grow();
    bool hasPage(int step) const;
    void turnPage(int step);
    ResultModel &resultModel() const { return *m_model; }

    std::optional<CellPosition> currentCell() const;
    void goTo(CellPosition cell);
    /// Every row and every column that has a selected cell; with no selection, all.
    RowSelection selection() const;

Q_SIGNALS:
    void currentCellChanged();

protected:
    void currentChanged(const QModelIndex &current, const QModelIndex &previous) override;

private:
    void fitColumns();

    ResultModel *m_model;
    QStringList m_fittedColumns;
};

} // namespace Tusk
