#pragma once

#include "core/monitor/history_bucket.h"

#include <QSqlDatabase>

namespace Tusk {

/// A stretch of one server's history at one resolution.
struct HistoryLines
{
    using Lines = std::array<QList<ChartPoint>, MetricCount>;

    /// Adds what a later read gave that began at `lastBucket`, and forgets what is before `keepFrom`.
    void extend(const HistoryLines &later, qint64 keepFrom);

    TimeRange range;
    qint64 resolution = 0;
    qint64 lastBucket = 0;         ///< The start of the last bucket, which may still grow.
    QMap<QString, Lines> subjects; ///< By slot; the server's own lines have no name.
};

/// Samples of every server, in one SQLite file that several programs may write at once. Each sample goes into buckets
/// of several widths, and the narrow ones are dropped first. It belongs to the thread that opened it.
class History
{
public:
    static QString defaultPath();
    /// What tells a server apart from others, also from another cluster that comes to have its address.
    static QString keyOf(const ConnectionConfig &config, const ServerFacts &server);
    /// The narrowest width of bucket, in milliseconds, that suits the range and is still kept for it.
    static qint64 resolutionFor(TimeRange range, qint64 now);
    static constexpr qint64 LongestRange = 30LL * 86'400'000;

    static Result<std::unique_ptr<History>> open(const QString &path);
    ~History();
    Q_DISABLE_COPY_MOVE(History)

    /// Reaches the file within ten seconds of samples, or at flush().
    Status record(const QString &server, const HistoryBucket &sample);
    Status flush();
    Result<HistoryLines> read(const QString &server, TimeRange range, qint64 resolution);

private:
    explicit History(const QString &path);
    Status writePending();

    QSqlDatabase m_database;
    std::map<std::tuple<QString, qint64, qint64>, HistoryBucket> m_pending; ///< By server, width and start.
    qint64 m_newest = 0;
    qint64 m_flushedAt = 0;
};

} // namespace Tusk
