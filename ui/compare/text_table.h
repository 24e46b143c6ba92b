#pragma once

#include "core/doctor/finding.h"
#include "ui/theme/theme.h"

#include <QTableView>

namespace Tusk {

/// A read-only table whose cells are asked for only when they are on screen.
class TextTable : public QTableView
{
public:
    struct Cell
    {
        QString text;
        Tone tone = Tone::Text;
        bool isCode = false;
        bool isMarked = false; ///< Washed in the colour of danger.
        QString icon;
    };
    using CellAt = std::function<Cell(int row, int column)>;

    TextTable(const QString &objectName, const QString &accessibleName);

    void setCells(const QStringList &headings, int rows, CellAt cellAt);
    /// Each column on a line, with its value on both sides.
    void showRows(const Doctor::RowPair &pair);
    /// Calls `handler` with the row that has become current, or with -1.
    void onCurrentRow(const std::function<void(int)> &handler);

private:
    class Model;
    Model *m_model;
};

} // namespace Tusk
