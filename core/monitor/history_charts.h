#pragma once

#include "core/monitor/history.h"

namespace Tusk {

enum class HistoryChart { Lag, LagTime, Retained, Positions, WalRate };

/// A chart's lines for these slots, or with none named for every slot in the history. One slot gets its lag split.
QList<ChartSeries> chartSeries(const HistoryLines &history, HistoryChart chart, const QStringList &slotNames);
/// Every metric of those slots and of the server, a line for each point in the range.
Status exportHistoryCsv(const QString &path, const HistoryLines &history, TimeRange range,
                        const QStringList &slotNames);

} // namespace Tusk
