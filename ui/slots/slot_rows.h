#pragma once

#include "core/monitor/alerts.h"
#include "ui/monitor/grid.h"

// How a slot reads in the table, and in the list of its facts.
namespace Tusk {

constexpr int SparklineColumn = 6;

QList<Grid::Column> slotColumns();
GridRow slotRow(const Slot &slot, const SlotTrend &trend, const Alert *alert);
QList<GridRow> slotFacts(const Slot &slot, const SlotTrend &trend, Timestamp now);

} // namespace Tusk
