#include "core/query/repeat_series.h"

#include "core/table/table_writer.h"
#include "protocol/base/text.h"

namespace Tusk {

void RepeatSeries::add(qint64 time, const RowStorePtr &rows)
{
    for (ChartSeries &line : m_lines) {
        if (line.points.size() == MostPoints)
            line.points.removeFirst();
        line.points.append(ChartPoint::gap(time)); // Unless this result has a value for it.
    }
    const QList<TableColumn> columns = TableColumn::fromServer(rows->columns());
    const qsizetype labelColumn = std::ranges::find(columns, false, &TableColumn::isNumeric) - columns.begin();
    RowReader reader(rows);
    QHash<QString, int> timesSeen;
    for (qint64 row = 0; row < std::min<qint64>(rows->rowCount(), 1000); ++row) {
        const RowStore::Values values = reader.preview(row).value_or(RowStore::Values());
        const QString label = labelColumn < std::ssize(values)
                                  ? toQString(values[labelColumn].value_or("NULL")).left(40) + " · "
                                  : QString();
        for (qsizetype column = 0; column < std::ssize(values); ++column) {
            if (!columns[column].isNumeric)
                continue;
            QString name = label + columns[column].name;
            if (const int count = ++timesSeen[name]; count > 1)
                name += QString(" (%1)").arg(count);
            const double value = toBytes(values[column].value_or("nan")).toDouble();
            if (!std::isfinite(value))
                continue;
            if (const auto line = std::ranges::find(m_lines, name, &ChartSeries::name); line != m_lines.end())
                line->points.last() = {time, value};
            else if (m_lines.size() < MostLines)
                m_lines.append({name, {{time, value}}});
            else
                m_hasLeftSomeOut = true;
        }
    }
}

} // namespace Tusk
