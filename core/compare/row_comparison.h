#pragma once

#include "core/compare/row_hashing.h"

namespace Tusk {

/// A row that one side lacks, or that is not the same on both.
struct RowDifference
{
    SqlValues key;
    SqlValues publisher; ///< Empty if it has no such row.
    SqlValues subscriber;
    bool isConfirmed = false; ///< It stayed so after the subscriber had caught up.

    /// "missing", "extra" or "changed", as seen from the subscriber.
    QString kind() const { return subscriber.isEmpty() ? "missing" : publisher.isEmpty() ? "extra" : "changed"; }
};

struct RowComparison
{
    QStringList columns;
    QStringList keyColumns;
    qint64 publisherRows = 0;
    qint64 subscriberRows = 0;
    QList<RowDifference> differences;
    bool isComplete = true; ///< False if it stopped at the limit of differences.
};

/// Compares hashes over key ranges, and narrows those that differ down to rows.
struct RowComparer
{
    Result<RowComparison> run(const Context &context);

    Connection &publisher;
    Connection &subscriber;
    const SentTable &sent;
    const Schema::Table &target;
    const RowHashing &hashing;
    qint64 mostDifferences = 0;
    /// Waits until the subscriber has all that is committed by now; false if it does not get there.
    std::function<Result<bool>()> catchUp;
    std::function<void(double fraction)> progress;
};

} // namespace Tusk
