#include "core/schema/inspect.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

void beginInspection(Connection &connection, const QStringList &queries)
{
    // One script is one implicit transaction, which also ends by itself after an error.
    static const QString opening = R"(SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
SELECT pg_catalog.set_config(name, value, true) FROM (VALUES ('search_path', 'pg_catalog'), ('lock_timeout', '400ms'),
  ('row_security', 'off'), ('DateStyle', 'ISO'), ('TimeZone', 'UTC'), ('IntervalStyle', 'postgres'),
  ('bytea_output', 'hex'), ('extra_float_digits', '3')%1) AS setting (name, value);
)";
    const QString noJit = connection.serverVersion() >= 110000 ? ", ('jit', 'off')" : "";
    connection.beginQuery(opening.arg(noJit) + queries.join(";\n"));
}

Result<QList<ResultSet>> finishInspection(Connection &connection, const QStringList &queries, const Context &context)
{
    ResultCollector collector;
    TUSK_CHECK(connection.finishQuery(collector, context));
    if (collector.results.size() != queries.size() + 2)
        return fail(Error::Kind::Protocol, tr("The server did not answer every query."));
    return collector.results.mid(2);
}

} // namespace

Result<QList<ResultSet>> inspectAll(Connection &connection, const QStringList &queries, const Context &context)
{
    TUSK_CHECK(context.check());
    beginInspection(connection, queries);
    return finishInspection(connection, queries, context);
}

Result<BothResults> inspectBoth(Connection &publisher, const QStringList &publisherQueries, Connection &subscriber,
                                const QStringList &subscriberQueries, const Context &context)
{
    TUSK_CHECK(context.check());
    beginInspection(publisher, publisherQueries);
    beginInspection(subscriber, subscriberQueries);
    const auto first = finishInspection(publisher, publisherQueries, context);
    const auto second = finishInspection(subscriber, subscriberQueries, context);
    TUSK_CHECK(first);
    TUSK_CHECK(second);
    return BothResults{*first, *second};
}

Result<QList<Row>> inspect(Connection &connection, const QString &query, const Context &context)
{
    TUSK_TRY(results, inspectAll(connection, {query}, context));
    return results.first().rows;
}

Result<Row> inspectRow(Connection &connection, const QString &query, const Context &context)
{
    TUSK_TRY(rows, inspect(connection, query, context));
    if (rows.isEmpty())
        return fail(Error::Kind::Refused, tr("The object is gone from the server."));
    return rows.first();
}

SqlValues valuesOf(const Row &row, int first, int count)
{
    SqlValues values;
    values.reserve(count);
    for (int column = first; column < first + count; ++column)
        values.append(row.at(column));
    return values;
}

QString literalOf(const SqlValue &value)
{
    return value ? quoteLiteral(*value) : "NULL";
}

QString literalList(const SqlValues &values)
{
    QStringList literals;
    std::ranges::transform(values, std::back_inserter(literals), literalOf);
    return literals.join(", ");
}

QString arrayLiteral(const SqlValues &values)
{
    QStringList elements;
    for (const SqlValue &value : values)
        elements.append(value ? '"' + QString(*value).replace('\\', "\\\\").replace('"', "\\\"") + '"' : "NULL");
    return quoteLiteral('{' + elements.join(',') + '}');
}

QString matchCondition(const QStringList &columns, const SqlValues &values)
{
    QStringList terms;
    for (int index = 0; index < columns.size(); ++index)
        terms.append(quoteIdentifier(columns[index]) + (values[index] ? " = " + literalOf(values[index]) : " IS NULL"));
    return terms.join(" AND ");
}

QString describeValues(const QStringList &columns, const SqlValues &values)
{
    constexpr int LongestValue = 60;
    QStringList terms;
    for (int index = 0; index < columns.size(); ++index) {
        const QString text = values.value(index).value_or("NULL");
        terms.append(columns[index] + " = " + (text.size() > LongestValue ? text.left(LongestValue) + u'…' : text));
    }
    return terms.join(", ");
}

} // namespace Tusk
