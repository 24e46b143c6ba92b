#include "core/compare/row_comparison.h"

#include "core/compare/recheck.h"

namespace Tusk {
namespace {

constexpr int PagesPerRange = 96;
constexpr int MostRanges = 20'000;
constexpr int RangesPerTrip = 24;
constexpr qint64 RowsPerBucket = 32;
constexpr qint64 MostBuckets = 1 << 18;
constexpr qint64 KeysPerTrip = 20'000;

class RangeSearch
{
public:
    RangeSearch(const RowComparer &comparer, const Context &context) : m_job(comparer), m_context(context)
    {
        const bool hasFilterColumns = std::ranges::all_of(
            m_job.sent.filterColumns, [this](const QString &name) { return m_job.hashing.columns.contains(name); });
        m_publisherFilter = m_job.sent.hasFilter ? m_job.sent.filter : "true";
        m_subscriberFilter = hasFilterColumns ? m_publisherFilter : "true";
        m_result = {.columns = m_job.hashing.columns, .keyColumns = m_job.hashing.keyColumns};
    }

    Result<RowComparison> run()
    {
        TUSK_TRY(ranges, m_job.hashing.hasRanges ? chooseRanges() : QStringList{"true"});
        for (int first = 0; first < ranges.size() && m_result.isComplete; first += RangesPerTrip) {
            const QStringList batch = ranges.mid(first, RangesPerTrip);
            TUSK_TRY(sums, ask(sumList(), batch));
            for (int index = 0; index < batch.size() && m_result.isComplete; ++index) {
                const Row &ours = sums.publisher[index].rows.first();
                const Row &theirs = sums.subscriber[index].rows.first();
                m_result.publisherRows += countIn(ours);
                m_result.subscriberRows += countIn(theirs);
                if (valuesOf(ours, 0, 2) != valuesOf(theirs, 0, 2))
                    TUSK_CHECK(narrow(batch[index], std::max(countIn(ours), countIn(theirs))));
            }
            m_job.progress(double(first + batch.size()) / double(ranges.size()));
        }
        TUSK_CHECK(settleSuspects());
        return m_result;
    }

private:
    static qint64 countIn(const Row &row) { return row.integer("count").value_or(0); }
    QString sumList() const { return QString("count(*), sum(%1)").arg(m_job.hashing.rowHash); }

    Result<BothResults> ask(const QString &list, const QStringList &conditions, const QString &tail = {}) const
    {
        const auto queries = [&](const Schema::Table &table, const QString &filter) {
            QStringList all;
            for (const QString &condition : conditions)
                all.append(QString("SELECT %1 FROM %2 WHERE (%3) AND %4 %5")
                               .arg(list, table.source(), filter, condition, tail));
            return all;
        };
        return inspectBoth(m_job.publisher, queries(*m_job.sent.table, m_publisherFilter), m_job.subscriber,
                           queries(m_job.target, m_subscriberFilter), m_context);
    }

    /// Conditions that cover every key once, with bounds taken from a sample of the publisher's pages.
    Result<QStringList> chooseRanges() const
    {
        const Schema::Table &table = *m_job.sent.table;
        TUSK_TRY(size, inspectRow(m_job.publisher,
                                  QString(R"(WITH RECURSIVE tree (id) AS (SELECT %1::oid
  UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id WHERE %2)
SELECT (sum(pg_relation_size(id)) / 8192)::int8 AS pages FROM tree)")
                                      .arg(QString::number(table.oid), table.isPartitioned ? "true" : "false"),
                                  m_context));
        const qint64 pages = size.integer("pages").value_or(0);
        const qint64 count = std::min<qint64>(pages / PagesPerRange, MostRanges);
        if (count < 2)
            return QStringList{"true"};

        const QString key = identifierList(m_job.hashing.keyColumns);
        TUSK_TRY(bounds, inspect(m_job.publisher,
                                 QString(R"(SELECT %1 FROM (SELECT DISTINCT ON ("tuskscope tile") * FROM (
  SELECT %1, ntile(%3) OVER (ORDER BY %1) AS "tuskscope tile" FROM %2 TABLESAMPLE SYSTEM (%4)) AS sample
  ORDER BY "tuskscope tile", %1) AS bounds ORDER BY %1)")
                                     .arg(key, table.source(), QString::number(count),
                                          QString::number(200.0 * double(count) / double(pages))),
                                 m_context));
        QStringList ranges;
        QString lower = "true";
        for (const Row &row : bounds) {
            const SqlValues bound = valuesOf(row, 0, m_job.hashing.keyColumns.size());
            ranges.append(lower + " AND " + m_job.hashing.keyBound("<", bound));
            lower = m_job.hashing.keyBound(">=", bound);
        }
        return ranges << lower;
    }

    /// Splits a range that differs by the hash of its keys, so that only a few of its keys have to travel.
    Status narrow(const QString &range, qint64 rows)
    {
        if (rows <= 4 * RowsPerBucket)
            return compareKeys(range);
        const QString bucket =
            QString("abs(%1 % %2)")
                .arg(m_job.hashing.keyHash, QString::number(std::min(rows / RowsPerBucket, MostBuckets)));
        TUSK_TRY(sums, ask(sumList() + ", " + bucket + " AS bucket", {range}, "GROUP BY 3"));

        QMap<qint64, std::pair<SqlValues, SqlValues>> buckets;
        QHash<qint64, qint64> sizes;
        const auto note = [&](const Row &row) -> auto & {
            const qint64 number = row.integer("bucket").value_or(0);
            sizes[number] = std::max(sizes[number], countIn(row));
            return buckets[number];
        };
        for (const Row &row : sums.publisher.first().rows)
            note(row).first = valuesOf(row, 0, 2);
        for (const Row &row : sums.subscriber.first().rows)
            note(row).second = valuesOf(row, 0, 2);

        QList<QStringList> trips;
        qint64 room = 0;
        for (const auto &[number, sides] : buckets.asKeyValueRange()) {
            if (sides.first == sides.second)
                continue;
            if (room <= 0) {
                trips.append(QStringList());
                room = KeysPerTrip;
            }
            trips.last().append(QString::number(number));
            room -= sizes[number];
        }
        for (int index = 0; index < trips.size() && m_result.isComplete; ++index)
            TUSK_CHECK(compareKeys(QString("%1 AND %2 IN (%3)").arg(range, bucket, trips[index].join(", "))));
        return {};
    }

    Status compareKeys(const QString &condition)
    {
        const int width = m_job.hashing.keyTerms.size();
        TUSK_TRY(keys, ask(m_job.hashing.keyTerms.join(", ") + ", " + m_job.hashing.rowHash, {condition}));
        QMap<SqlValues, int> balance;
        for (const Row &row : keys.publisher.first().rows)
            ++balance[valuesOf(row, 0, width + 1)];
        for (const Row &row : keys.subscriber.first().rows)
            --balance[valuesOf(row, 0, width + 1)];
        for (const auto &[row, surplus] : balance.asKeyValueRange()) {
            if (surplus != 0 && (m_suspects.isEmpty() || m_suspects.last() != row.first(width)))
                m_suspects.append(row.first(width));
        }
        return m_suspects.size() > m_job.mostDifferences - m_result.differences.size() ? settleSuspects() : Status();
    }

    Status settleSuspects()
    {
        TUSK_TRY(differences, recheck(m_job, std::exchange(m_suspects, {}), m_context));
        m_result.differences += differences;
        if (m_result.differences.size() > m_job.mostDifferences) {
            m_result.differences.resize(m_job.mostDifferences);
            m_result.isComplete = false;
        }
        return {};
    }

    const RowComparer &m_job;
    const Context &m_context;
    QString m_publisherFilter;
    QString m_subscriberFilter;
    QList<SqlValues> m_suspects;
    RowComparison m_result;
};

} // namespace

Result<RowComparison> RowComparer::run(const Context &context)
{
    if (sent.hasFilter && sent.filter.isEmpty())
        return fail(Error::Kind::Refused,
                    tr("The table is locked on the publisher, so its row filter cannot be read."));
    if (hashing.columns.isEmpty())
        return fail(Error::Kind::Refused, tr("The two tables have no column in common."));
    return RangeSearch(*this, context).run();
}

} // namespace Tusk
