#pragma once

#include "core/doctor/backlog.h"
#include "core/doctor/table_rules.h"

namespace Tusk::Doctor {

/// What the subscriber's table, as it is now, says about one pending change. A stored row is named by its tableoid and
/// ctid, and an empty name means none.
struct RowProbe
{
    /// The new row's place in a unique index.
    struct Entry
    {
        qint64 rank = 0; ///< The same for changes with equal entries; 0 if the row has none, or it is not known.
        QString holder;
    };

    std::optional<QString> oldKey; ///< Equal texts mean the same row; none if no index finds it.
    std::optional<QString> newKey;
    QString oldRow;
    QList<Entry> entries;    ///< By TableRules::uniques.
    QList<int> failedChecks; ///< Into TableRules::checks.
};

/// One probe for each position, from one query. Every value must fit its column.
Result<QList<RowProbe>> probeRows(Connection &subscriber, const Schema::Table &target, const TableRules &rules,
                                  const QList<PendingChange> &changes, const QList<int> &positions,
                                  const Context &context);

} // namespace Tusk::Doctor
