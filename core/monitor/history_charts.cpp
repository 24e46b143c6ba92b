#include "core/monitor/history_charts.h"

#include "core/table/table_writer.h"

#include "core/text/whole_file.h"

#include <QSaveFile>

namespace Tusk {

static QStringList slotsToChart(const HistoryLines &history, const QStringList &slotNames)
{
    QStringList names = slotNames.isEmpty() ? history.subjects.keys() : slotNames;
    names.removeAll(QString());
    return names;
}

QList<ChartSeries> chartSeries(const HistoryLines &history, HistoryChart chart, const QStringList &slotNames)
{
    QList<ChartSeries> series;
    const auto add = [&](const QString &name, const QString &subject, Metric metric, int color = -1) {
        series.append({name, history.subjects.value(subject)[size_t(metric)], color});
    };
    const QStringList names = slotsToChart(history, slotNames);
    if (chart == HistoryChart::WalRate) {
        add(tr("WAL rate"), {}, Metric::WalRate);
    } else if (chart == HistoryChart::Lag && names.size() == 1) {
        add(tr("all"), names[0], Metric::Lag);
        add(tr("unsent"), names[0], Metric::Unsent, 2);
        add(tr("unconfirmed"), names[0], Metric::Unconfirmed, 3);
    } else if (chart == HistoryChart::Positions && names.size() == 1) {
        add(tr("server"), {}, Metric::Position, 1);
        add(tr("confirmed"), names[0], Metric::Position, 0);
        add(tr("restart"), names[0], Metric::Restart, 3);
    } else {
        const Metric metric = chart == HistoryChart::Lag        ? Metric::Lag
                              : chart == HistoryChart::LagTime  ? Metric::LagSeconds
                              : chart == HistoryChart::Retained ? Metric::Retained
                                                                : Metric::Position;
        for (const QString &name : names)
            add(name, name, metric);
        if (chart == HistoryChart::Positions)
            add(tr("server"), {}, Metric::Position);
    }
    return series;
}

Status exportHistoryCsv(const QString &path, const HistoryLines &history, TimeRange range, const QStringList &slotNames)
{
    constexpr std::array<const char *, MetricCount> MetricNames = {
        "lag_bytes",   "unsent_bytes",   "unconfirmed_bytes", "retained_bytes",
        "lag_seconds", "position_bytes", "restart_bytes",     "wal_bytes_per_second"};
    QSaveFile file(path);
    const auto check = [&](bool succeeded) -> Status {
        if (!succeeded)
            return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
        return {};
    };
    TUSK_CHECK(check(file.open(QIODevice::WriteOnly)));
    TableWriter writer(TableFormat::SpreadsheetCsv,
                       [&](std::string_view text) { return check(file.write(text.data(), qint64(text.size())) >= 0); });
    writer.begin(TableColumn::fromNames({"time", "slot", "metric", "min", "max"}));
    const auto exact = [](double value) { return QString::number(value, 'f', QLocale::FloatingPointShortest); };
    for (const QString &name : QStringList{QString()} + slotsToChart(history, slotNames)) {
        const HistoryLines::Lines lines = history.subjects.value(name);
        for (size_t metric = 0; metric < MetricCount; ++metric) {
            for (const ChartPoint &point : lines[metric]) {
                if (!point.isGap() && point.time >= range.from && point.time <= range.to)
                    TUSK_CHECK(writer.row(TextRow{Timestamp::fromUnixMicros(point.time * 1000).toString(),
                                                  name.isEmpty() ? std::nullopt : std::optional(name),
                                                  MetricNames.at(metric), exact(point.low), exact(point.high)}));
            }
        }
    }
    TUSK_CHECK(writer.end());
    return check(commitWhole(file));
}

} // namespace Tusk
