#pragma once

#include "core/monitor/series.h"
#include "core/query/row_store.h"

namespace Tusk {

/// The numeric columns of a repeated query over time: a line for each column of each row.
/// A row is known by its first text column, or else by its place.
class RepeatSeries
{
public:
    static constexpr int MostLines = 12;
    static constexpr int MostPoints = 20'000;

    void add(qint64 time, const RowStorePtr &rows);
    const QList<ChartSeries> &lines() const { return m_lines; }
    bool hasLeftSomeOut() const { return m_hasLeftSomeOut; }

private:
    QList<ChartSeries> m_lines;
    bool m_hasLeftSomeOut = false;
};

} // namespace Tusk
