#pragma once

#include "core/change/change_plan.h"

namespace Tusk {

/// Runs queries in one read-only snapshot that gives way to any lock, and returns a result for each. Values print the
/// same on every server, only pg_catalog is on the search path, and no setting outlives the call, even through a
/// pooler.
Result<QList<ResultSet>> inspectAll(Connection &connection, const QStringList &queries, const Context &context);
/// The rows of one such query.
Result<QList<Row>> inspect(Connection &connection, const QString &query, const Context &context);
/// Its only row.
Result<Row> inspectRow(Connection &connection, const QString &query, const Context &context);

struct BothResults
{
    QList<ResultSet> publisher;
    QList<ResultSet> subscriber;
};

/// Inspects two servers at the same time.
Result<BothResults> inspectBoth(Connection &publisher, const QStringList &publisherQueries, Connection &subscriber,
                                const QStringList &subscriberQueries, const Context &context);

/// A value as PostgreSQL prints it; empty for NULL.
using SqlValue = std::optional<QString>;
using SqlValues = QList<SqlValue>;

SqlValues valuesOf(const Row &row, int first, int count);
QString literalOf(const SqlValue &value);
/// `'a', NULL`.
QString literalList(const SqlValues &values);
/// `'{"a",NULL}'`.
QString arrayLiteral(const SqlValues &values);
/// `"a" = '1' AND "b" IS NULL`.
QString matchCondition(const QStringList &columns, const SqlValues &values);
/// `id = 4, code = ZX`, for people; long values are cut.
QString describeValues(const QStringList &columns, const SqlValues &values);

} // namespace Tusk
