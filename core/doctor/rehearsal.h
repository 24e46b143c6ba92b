#pragma once

#include "core/doctor/backlog.h"
#include "core/doctor/table_rules.h"

namespace Tusk::Doctor {

/// Why some changes to one table cannot be applied.
struct Obstacle
{
    enum class Kind { Duplicate, MissingRow, DoesNotFit, Null, CheckFails, NoPartition };

    /// A row of the subscriber's that is in the way.
    struct StoredRow
    {
        SqlValues values; ///< Of all the table's columns.
        QString writer;   ///< Its xmin.
        QString place;    ///< Its tableoid and ctid, with a space between.
    };

    Kind kind = Kind::Duplicate;
    QString table; ///< As Schema::Table::sqlName().
    QString name;  ///< Of the index, column or constraint.
    QStringList columns;
    QString detail;     ///< The server's complaint, or the condition.
    QList<int> changes; ///< Positions in the list that was rehearsed, in order.
    QString dropSql;    ///< Of the index or constraint.

    // Of a duplicate.
    QList<StoredRow> inTheWay;
    bool hitsEarlierChange = false; ///< A row in the way is itself still pending.
    bool isIndexLocal = false;      ///< The publisher has none like it.
    bool mayHitReplicated = true;   ///< False once the publisher is known not to have the rows in the way.
};

/// Plays changes to one table against the subscriber's rows, with read-only queries. Each change sees the effect of
/// those before it. `positions` picks them from `changes`; `source` is the publisher's table, if it still has one.
Result<QList<Obstacle>> rehearse(Connection &subscriber, const Schema::Table &target, const Schema::Table *source,
                                 const QList<PendingChange> &changes, QList<int> positions, const Context &context);

/// Asks the publisher whether it has the index of a duplicate, and the rows that are in the way.
void weighDuplicate(Connection &publisher, const Schema::Table &source, const Schema::Table &target, Obstacle &obstacle,
                    const Context &context);

/// The stored row's values of these columns.
SqlValues valuesFrom(const Obstacle::StoredRow &row, const Schema::Table &table, const QStringList &columns);

} // namespace Tusk::Doctor
