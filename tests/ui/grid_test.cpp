#include "tests/support/test.h"
#include "ui/monitor/grid.h"

#include <algorithm>

namespace Tusk::Testing {

class GridTest : public QObject
{
    Q_OBJECT

    static QList<GridRow> rowsOf(const QString &digits)
    {
        QList<GridRow> rows;
        for (const QChar digit : digits)
            rows.append(GridRow{QString::number(rows.size()), {GridCell::count(digit.digitValue())}});
        return rows;
    }

private Q_SLOTS:
    void staysSortedWhenManyFiguresChangeAtOnce()
    {
        Grid grid("Figures", {{"Figure"}});
        QString digits = "12345";
        while (std::next_permutation(digits.begin(), digits.end())) {
            grid.setRows({});
            grid.setRows(rowsOf("12345"));
            grid.sortByColumn(0, Qt::AscendingOrder);
            grid.setRows(rowsOf(digits));
            QString shown;
            for (int row = 0; row < grid.model()->rowCount(); ++row)
                shown += grid.model()->index(row, 0).data().toString();
            QCOMPARE(shown, "12345");
        }
    }
};

TUSK_TEST(GridTest)

} // namespace Tusk::Testing

#include "grid_test.moc"
