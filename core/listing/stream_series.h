#pragma once

#include "core/event/source_info.h"
#include "core/monitor/series.h"

namespace Tusk {

// A stream's samples as lines for charts. What a sample does not know is a gap, and so is a time with no samples.

QList<ChartSeries> lagBytesSeries(const QList<StreamSample> &samples);
QList<ChartSeries> lagTimeSeries(const QList<StreamSample> &samples);
/// Server, received and confirmed.
QList<ChartSeries> positionSeries(const QList<StreamSample> &samples);
/// Events a second.
QList<ChartSeries> throughputSeries(const QList<StreamSample> &samples);

/// Events a second, over the last few samples.
std::optional<double> recentThroughput(const QList<StreamSample> &samples);

} // namespace Tusk
