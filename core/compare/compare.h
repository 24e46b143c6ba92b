#pragma once

#include "core/compare/row_comparison.h"
#include "core/compare/sequences.h"
#include "core/compare/structure.h"
#include "core/schema/pairing.h"

namespace Tusk {

struct CompareOptions
{
    QStringList tables;              ///< As typed. With none, all that the subscriber's subscriptions receive.
    qint64 mostDifferences = 10'000; ///< For each table.
    std::chrono::milliseconds catchUpLimit = 10s;
    /// Called on the comparing thread, with the fraction of the whole that is done.
    std::function<void(const QString &table, double fraction)> progress;
};

struct TableComparison
{
    bool differs() const { return !structure.isEmpty() || !rows.differences.isEmpty(); }
    /// "1 row missing, 2 rows changed", "same".
    QString summary() const;

    QString table;
    QString filter;
    QList<StructureDifference> structure;
    RowComparison rows;
    QStringList rowRepairs;
    QStringList notes;
    QString notChecked; ///< Why the rows were not compared.
};

struct Comparison
{
    bool differs() const;
    bool isWhole() const;

    QString publisher;
    QString subscriber;
    QList<TableComparison> tables;
    SequenceCheck sequences;
};

/// Compares structure, sequences and rows. It only reads.
Result<Comparison> compare(Connection &publisher, Connection &subscriber, const CompareOptions &options,
                           const Context &context);

/// The table itself or, if it is sent under its partitions' names, those.
QList<const Schema::Table *> tablesStandingFor(const Schema &schema, const Pairing &pairing,
                                               const Schema::Table &table);

/// Compares single tables of two servers that have been read already.
class TableComparer
{
public:
    TableComparer(Connection &publisher, const Schema &publisherSchema, Connection &subscriber,
                  const Schema &subscriberSchema, const Pairing &pairing, CompareOptions options);

    /// Fails only if the work cannot go on; what stops this table alone is in the result.
    Result<TableComparison> run(const Schema::Table &table, const Context &context);

    std::function<void(double fraction)> progress = [](double) {};

private:
    Result<bool> catchUp(const Subscription &subscription, const Context &context);

    Connection &m_publisher;
    const Schema &m_publisherSchema;
    Connection &m_subscriber;
    const Schema &m_subscriberSchema;
    const Pairing &m_pairing;
    CompareOptions m_options;
    QSet<QString> m_behind; ///< Subscriptions that were waited for in vain once.
};

} // namespace Tusk
