#pragma once

#include "core/event/source_info.h"
#include "core/monitor/series.h"
#include "core/totals/totals.h"

namespace Tusk {

// A stream's samples as lines for charts. What a sample does not know is a gap, and so is a time with no samples.

QList<ChartSeries> lagBytesSeries(const QList<StreamSample> &samples);
QList<ChartSeries> lagTimeSeries(const QList<StreamSample> &samples);
/// Server, received and confirmed.
QList<ChartSeries> positionSeries(const QList<StreamSample> &samples);
/// Events a second.
QList<ChartSeries> throughputSeries(const QList<StreamSample> &samples);

/// Changes a second, by the changes' own times.
QList<ChartSeries> changeRateSeries(const Totals &totals);
/// The time that filters see in the events which arrived at this one. In a backlog, it is much earlier.
Timestamp eventTimeAt(qint64 unixMillis, const QList<StreamSample> &samples, const PluginSetup &plugin);

/// Events a second, over the last few samples.
std::optional<double> recentThroughput(const QList<StreamSample> &samples);

} // namespace Tusk
