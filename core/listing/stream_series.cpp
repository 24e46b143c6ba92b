#include "core/listing/stream_series.h"

namespace Tusk {
namespace {

using Reading = std::optional<double>;

/// `read` is given a sample and the one before it, if that belongs to the same unbroken run.
template <typename Read>
ChartSeries seriesOf(const QString &name, const QList<StreamSample> &samples, Read read)
{
    ChartSeries series{name};
    const StreamSample *previous = nullptr;
    for (const StreamSample &sample : samples) {
        const qint64 time = sample.time.unixMillis();
        if (!series.points.isEmpty() && time <= series.points.last().time) // The server's clock was set back.
            continue;
        const Reading value = sample.server ? read(sample, previous) : std::nullopt;
        previous = sample.server ? &sample : nullptr;
        series.points.append(value ? ChartPoint(time, *value) : ChartPoint::gap(time));
    }
    return series;
}

Reading rateBetween(const StreamSample &earlier, const StreamSample &later)
{
    const double seconds = double(later.time.micros - earlier.time.micros) / 1e6;
    return seconds > 0 && later.events >= earlier.events ? Reading(double(later.events - earlier.events) / seconds)
                                                         : std::nullopt;
}

} // namespace

QList<ChartSeries> lagBytesSeries(const QList<StreamSample> &samples)
{
    QList<ChartSeries> lines = {seriesOf(tr("Not yet received"), samples,
                                         [](const StreamSample &sample, auto) { return Reading(sample.lagBytes()); })};
    if (!samples.isEmpty() && samples.last().confirmed) {
        lines.append(seriesOf(tr("Not confirmed on the slot"), samples, [](const StreamSample &sample, auto) {
            return sample.confirmed ? Reading(std::max<qint64>(sample.server - sample.confirmed, 0)) : std::nullopt;
        }));
    }
    return lines;
}

QList<ChartSeries> lagTimeSeries(const QList<StreamSample> &samples)
{
    return {seriesOf(tr("From commit to sending"), samples,
                     [](const StreamSample &sample, auto) { return sample.lagSeconds; })};
}

QList<ChartSeries> positionSeries(const QList<StreamSample> &samples)
{
    const auto line = [&samples](const QString &name, Lsn StreamSample::*position) {
        return seriesOf(name, samples, [position](const StreamSample &sample, auto) {
            return sample.*position ? Reading((sample.*position).value) : std::nullopt;
        });
    };
    QList<ChartSeries> lines = {line(tr("Server"), &StreamSample::server),
                                line(tr("Received"), &StreamSample::received)};
    if (!samples.isEmpty() && samples.last().confirmed) // Live confirms nothing.
        lines.append(line(tr("Confirmed"), &StreamSample::confirmed));
    return lines;
}

QList<ChartSeries> throughputSeries(const QList<StreamSample> &samples)
{
    return {seriesOf(tr("Events"), samples, [](const StreamSample &sample, const StreamSample *previous) {
        return previous ? rateBetween(*previous, sample) : std::nullopt;
    })};
}

QList<ChartSeries> changeRateSeries(const Totals &totals)
{
    QList<ChartPoint> points;
    const qint64 step = totals.bucketMicros / 1000;
    for (const Totals::Bucket &bucket : totals.throughput) {
        const qint64 start = bucket.start.unixMillis();
        const double rate = double(bucket.changes) * 1000 / double(step);
        for (qint64 quiet = points.isEmpty() ? start : points.last().time + step; quiet < start; quiet += step)
            points.emplace_back(quiet, 0.0);
        points.emplace_back(start, rate);
    }
    return {{tr("Changes"), points}};
}

Timestamp eventTimeAt(qint64 unixMillis, const QList<StreamSample> &samples, const PluginSetup &plugin)
{
    const Timestamp arrival = Timestamp::fromUnixMicros(unixMillis * 1000);
    const auto next = std::ranges::lower_bound(samples, arrival, {}, &StreamSample::time);
    if (next == samples.end() || plugin.name == "test_decoding") // Its changes have only the time of sending.
        return arrival;
    return {arrival.micros - std::llround(next->lagSeconds.value_or(0) * 1e6)};
}

std::optional<double> recentThroughput(const QList<StreamSample> &samples)
{
    constexpr qsizetype Span = 4;
    return samples.isEmpty()
               ? std::nullopt
               : rateBetween(samples.at(std::max<qsizetype>(samples.size() - 1 - Span, 0)), samples.last());
}

} // namespace Tusk
