#include "core/monitor/history.h"

#include <QDir>
#include <QSqlError>
#include <QSqlQuery>
#include <QStandardPaths>
#include <QUuid>

namespace Tusk {
namespace {

constexpr int HistoryVersion = 1;
constexpr qint64 HourMillis = 3'600'000;
constexpr qint64 MostBucketsInRange = 1800;

struct Tier
{
    qint64 width;
    qint64 keptFor;
};
constexpr std::array<Tier, 5> Tiers = {{{1000, 2 * HourMillis},
                                        {15'000, 25 * HourMillis},
                                        {120'000, 8 * 24 * HourMillis},
                                        {600'000, 31 * 24 * HourMillis},
                                        {HourMillis, 31 * 24 * HourMillis}}};

Result<std::unique_ptr<QSqlQuery>> runOnHistory(const QSqlDatabase &database, const QString &sql,
                                                const QVariantList &values = {})
{
    auto query = std::make_unique<QSqlQuery>(database);
    query->setForwardOnly(true);
    const bool isPrepared = query->prepare(sql);
    for (const QVariant &value : values)
        query->addBindValue(value);
    if (!isPrepared || !query->exec())
        return fail(
            Error::Kind::File,
            tr("Cannot use the history in %1: %2.").arg(database.databaseName(), query->lastError().databaseText()));
    return query;
}

Result<std::unique_ptr<QSqlQuery>> selectBuckets(const QSqlDatabase &database, const QString &server, qint64 width,
                                                 TimeRange starts)
{
    return runOnHistory(database,
                        "SELECT follows, first, last, extremes, start FROM buckets "
                        "WHERE width = ? AND start BETWEEN ? AND ? AND server = ? ORDER BY start",
                        {width, starts.from, starts.to, server});
}

HistoryBucket bucketTimes(const QSqlQuery &query)
{
    return {query.value(0).toLongLong(), query.value(1).toLongLong(), query.value(2).toLongLong()};
}

/// Turns buckets, in order, into lines that break wherever a bucket or a value is missing.
class LineBuilder
{
public:
    void add(const HistoryBucket &times, const QByteArray &packed)
    {
        if (times.follows > m_sampledUntil)
            breakLinesBefore(times.first);
        m_sampledUntil = times.last;
        const qint64 time = (times.first + times.last) / 2;
        HistoryBucket::unpack(packed, [&](QByteArrayView name, const HistoryBucket::Extremes &extremes) {
            HistoryLines::Lines &lines = m_subjects[name.toByteArray()];
            for (size_t metric = 0; metric < MetricCount; ++metric) {
                if (!std::isnan(extremes[2 * metric]))
                    lines[metric].emplace_back(time, extremes[2 * metric], extremes[2 * metric + 1]);
            }
        }); // A damaged bucket is a gap.
        breakLinesBefore(time);
    }

    QMap<QString, HistoryLines::Lines> lines() const
    {
        QMap<QString, HistoryLines::Lines> named;
        for (const auto &[name, lines] : m_subjects.asKeyValueRange())
            named.insert(QString::fromUtf8(name), lines);
        return named;
    }

private:
    void breakLinesBefore(qint64 time)
    {
        for (HistoryLines::Lines &lines : m_subjects) {
            for (QList<ChartPoint> &line : lines) {
                if (!line.isEmpty() && line.constLast().time < time && !line.constLast().isGap())
                    line.append(ChartPoint::gap(line.constLast().time));
            }
        }
    }

    QHash<QByteArray, HistoryLines::Lines> m_subjects;
    qint64 m_sampledUntil = 0;
};

} // namespace

void HistoryLines::extend(const HistoryLines &later, qint64 keepFrom)
{
    for (Lines &lines : subjects) {
        for (QList<ChartPoint> &line : lines) {
            while (!line.isEmpty() && line.constLast().time >= later.range.from)
                line.removeLast();
            while (!line.isEmpty() && line.constFirst().time < keepFrom)
                line.removeFirst();
        }
    }
    for (const auto &[name, lines] : later.subjects.asKeyValueRange()) {
        for (size_t metric = 0; metric < MetricCount; ++metric)
            subjects[name][metric].append(lines[metric]);
    }
    range = {std::max(range.from, keepFrom), later.range.to};
    lastBucket = later.lastBucket;
}

QString History::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/history.sqlite";
}

QString History::keyOf(const ConnectionConfig &config, const ServerFacts &server)
{
    return QString("%1:%2/%3").arg(config.host(), QString::number(config.port()), server.systemId);
}

qint64 History::resolutionFor(TimeRange range, qint64 now)
{
    const auto suits = [&](const Tier &tier) {
        return range.length() <= tier.width * MostBucketsInRange && range.from >= now - tier.keptFor;
    };
    return std::find_if(Tiers.begin(), Tiers.end() - 1, suits)->width;
}

History::History(const QString &path) : m_database(QSqlDatabase::addDatabase("QSQLITE", QUuid::createUuid().toString()))
{
    m_database.setDatabaseName(path);
}

History::~History()
{
    std::ignore = flush();
    const QString name = std::exchange(m_database, {}).connectionName();
    QSqlDatabase::removeDatabase(name);
}

Result<std::unique_ptr<History>> History::open(const QString &path)
{
    QDir().mkpath(QFileInfo(path).absolutePath());
    std::unique_ptr<History> history(new History(path));
    QSqlDatabase &database = history->m_database;
    if (!database.open())
        return fail(Error::Kind::File,
                    tr("Cannot open the history in %1: %2.").arg(path, database.lastError().databaseText()));
    TUSK_TRY(facts, runOnHistory(database, "SELECT user_version, (SELECT count(*) FROM sqlite_master "
                                           "WHERE tbl_name <> 'buckets') FROM pragma_user_version"));
    facts->next();
    const int version = facts->value(0).toInt();
    if (version > HistoryVersion)
        return fail(Error::Kind::File, tr("The history in %1 was written by a newer Tuskscope.").arg(path));
    if (facts->value(1).toInt() > 0)
        return fail(Error::Kind::File, tr("%1 is some other program's database.").arg(path));
    facts.reset();

    TUSK_CHECK(runOnHistory(database, "PRAGMA synchronous = NORMAL"));
    if (version == 0) {
        TUSK_CHECK(runOnHistory(database, "PRAGMA journal_mode = WAL"));
        TUSK_CHECK(runOnHistory(database, "CREATE TABLE IF NOT EXISTS buckets (width INTEGER, start INTEGER, "
                                          "server TEXT, follows INTEGER, first INTEGER, last INTEGER, extremes BLOB, "
                                          "PRIMARY KEY (width, start, server))"));
        TUSK_CHECK(runOnHistory(database, QString("PRAGMA user_version = %1").arg(HistoryVersion)));
    }
    return history;
}

Status History::record(const QString &server, const HistoryBucket &sample)
{
    for (const Tier &tier : Tiers)
        m_pending[{server, tier.width, sample.first / tier.width * tier.width}].merge(sample);
    m_newest = sample.last;
    return std::abs(m_newest - m_flushedAt) < 10'000 ? Status() : flush();
}

Status History::flush()
{
    if (m_pending.empty())
        return {};
    const Status written = writePending();
    if (!written)
        m_database.rollback();
    m_pending.clear();
    m_flushedAt = m_newest;
    return written;
}

Status History::writePending()
{
    TUSK_CHECK(runOnHistory(m_database, "BEGIN IMMEDIATE"));
    for (auto &[key, bucket] : m_pending) {
        const auto &[server, width, start] = key;
        TUSK_TRY(found, selectBuckets(m_database, server, width, {start, start}));
        if (found->next()) {
            HistoryBucket stored = bucketTimes(*found);
            HistoryBucket::unpack(found->value(3).toByteArray(), [&](QByteArrayView name, const auto &extremes) {
                stored.subjects.emplace(name.toByteArray(), extremes);
            });
            bucket.merge(stored);
        }
        TUSK_CHECK(runOnHistory(m_database, "REPLACE INTO buckets VALUES (?, ?, ?, ?, ?, ?, ?)",
                                {width, start, server, bucket.follows, bucket.first, bucket.last, bucket.pack()}));
    }
    if (m_newest / 60'000 != m_flushedAt / 60'000) {
        for (const Tier &tier : Tiers)
            TUSK_CHECK(runOnHistory(m_database, "DELETE FROM buckets WHERE width = ? AND start < ?",
                                    {tier.width, m_newest - tier.keptFor - tier.width}));
    }
    TUSK_CHECK(runOnHistory(m_database, "COMMIT"));
    return {};
}

Result<HistoryLines> History::read(const QString &server, TimeRange range, qint64 resolution)
{
    TUSK_CHECK(flush());
    range.from = range.from / resolution * resolution;
    TUSK_TRY(query, selectBuckets(m_database, server, resolution, range));
    HistoryLines result{range, resolution, range.from};
    LineBuilder builder;
    while (query->next()) {
        builder.add(bucketTimes(*query), query->value(3).toByteArray());
        result.lastBucket = query->value(4).toLongLong();
    }
    result.subjects = builder.lines();
    return result;
}

} // namespace Tusk
