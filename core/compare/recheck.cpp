#include "core/compare/recheck.h"

namespace Tusk {
namespace {

struct StoredRow
{
    SqlValue hash;
    SqlValue writer; ///< Its xmin, which tells a row that was changed and changed back.
    SqlValues values;

    bool operator==(const StoredRow &) const = default;
};

using RowsByKey = QMap<SqlValues, QList<StoredRow>>;

Result<RowsByKey> fetchRows(Connection &connection, const Schema::Table &table, const QString &filter,
                            const RowHashing &hashing, const QList<SqlValues> &keys, const Context &context)
{
    const int width = hashing.keyTerms.size();
    TUSK_TRY(rows, inspect(connection,
                           QString("SELECT %1, xmin, %2, %3 FROM %4 WHERE (%5) AND %6 ORDER BY 1, ctid")
                               .arg(hashing.rowHash, hashing.keyTerms.join(", "), identifierList(hashing.columns),
                                    table.source(), filter, hashing.keyIsAmong(keys)),
                           context));
    RowsByKey found;
    for (const Row &row : rows)
        found[valuesOf(row, 2, width)].append({row.at(0), row.at(1), valuesOf(row, 2 + width, hashing.columns.size())});
    return found;
}

/// A key has several rows where no index forbids it.
QList<RowDifference> differencesOf(const SqlValues &key, const QList<StoredRow> &ours, const QList<StoredRow> &theirs)
{
    QList<SqlValues> onlyOurs;
    qsizetype unmatched = theirs.size();
    QList<StoredRow> rest = theirs;
    for (const StoredRow &row : ours) {
        const auto last = rest.begin() + unmatched;
        const auto twin = std::find_if(rest.begin(), last, [&](const StoredRow &other) {
            return other.hash == row.hash || other.values == row.values;
        });
        if (twin == last)
            onlyOurs.append(row.values);
        else
            std::iter_swap(twin, rest.begin() + --unmatched);
    }
    QList<RowDifference> differences;
    for (qsizetype index = 0; index < std::max(onlyOurs.size(), unmatched); ++index)
        differences.append({key, onlyOurs.value(index), index < unmatched ? rest[index].values : SqlValues()});
    return differences;
}

} // namespace

Result<QList<RowDifference>> recheck(const RowComparer &job, QList<SqlValues> keys, const Context &context)
{
    constexpr int MostRounds = 8;
    const auto fetchOurs = [&] {
        return fetchRows(job.publisher, *job.sent.table, job.sent.hasFilter ? job.sent.filter : "true", job.hashing,
                         keys, context);
    };
    QList<RowDifference> settled;
    QMap<SqlValues, bool> wasAbsent;
    for (int round = 1; !keys.isEmpty(); ++round) {
        TUSK_TRY(before, fetchOurs());
        TUSK_TRY(isCaughtUp, job.catchUp());
        TUSK_TRY(theirs, fetchRows(job.subscriber, job.target, "true", job.hashing, keys, context));
        TUSK_TRY(after, fetchOurs());

        for (const SqlValues &key : std::exchange(keys, {})) {
            QList<RowDifference> differences = differencesOf(key, after.value(key), theirs.value(key));
            if (differences.isEmpty() || differencesOf(key, before.value(key), theirs.value(key)).isEmpty())
                continue;
            // A row may have come and gone between the two looks, so an absence has to be seen twice.
            const bool isStill =
                before.value(key) == after.value(key) && (after.contains(key) || std::exchange(wasAbsent[key], true));
            // A subscriber that has some version of a row that never rests is following it.
            const bool isFollowing = isCaughtUp && !isStill && theirs.contains(key);
            if (isCaughtUp && !isStill && round < MostRounds) {
                keys.append(key);
            } else if (!isFollowing) {
                for (RowDifference &difference : differences)
                    difference.isConfirmed = isCaughtUp;
                settled += differences;
            }
        }
    }
    std::ranges::stable_sort(settled, [](const RowDifference &left, const RowDifference &right) {
        const auto order = [](const RowDifference &each) { return each.key.first().value_or("").toLongLong(); };
        return order(left) < order(right);
    });
    return settled;
}

} // namespace Tusk
