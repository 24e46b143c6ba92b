#include "core/compare/repair.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

/// Finds one row by all its values, for a table where the same row may be there twice.
QString oneRowCondition(const Schema::Table &target, const QStringList &columns, const SqlValues &values)
{
    QStringList terms;
    for (int index = 0; index < columns.size(); ++index) // As text, since not every type has equality.
        terms.append(
            QString("%1::text IS NOT DISTINCT FROM %2::%3::text")
                .arg(quoteIdentifier(columns[index]), literalOf(values[index]), target.column(columns[index])->type));
    return QString("(tableoid, ctid) = (SELECT tableoid, ctid FROM %1 WHERE %2 LIMIT 1)")
        .arg(target.source(), terms.join(" AND "));
}

QString insertSql(const QString &table, const QStringList &columns, const SqlValues &values)
{
    return QString("INSERT INTO %1 (%2) OVERRIDING SYSTEM VALUE VALUES (%3);")
        .arg(table, identifierList(columns), literalList(values));
}

QString assignmentList(const QStringList &columns, const SqlValues &values)
{
    QStringList assignments;
    for (int index = 0; index < columns.size(); ++index)
        assignments.append(quoteIdentifier(columns[index]) + " = " + literalOf(values[index]));
    return assignments.join(", ");
}

} // namespace

QStringList asApplyWorker(const QStringList &statements)
{
    return QStringList{"BEGIN;", "SET LOCAL session_replication_role = replica;"} + statements + QStringList{"COMMIT;"};
}

QStringList rowRepairs(const SentTable &sent, const Schema::Table &target, const RowComparison &rows)
{
    const bool isKeyUnique =
        std::ranges::find(target.keys, rows.keyColumns, &Schema::Key::columns) != target.keys.end();
    QStringList deletes;
    QStringList updates;
    QStringList inserts;
    for (const RowDifference &difference : rows.differences) {
        if (!difference.isConfirmed)
            continue;
        if (difference.subscriber.isEmpty()) {
            inserts.append(insertSql(target.sqlName(), rows.columns, difference.publisher));
            continue;
        }
        const QString row = isKeyUnique && !difference.key.contains(std::nullopt)
                                ? matchCondition(rows.keyColumns, difference.key)
                                : oneRowCondition(target, rows.columns, difference.subscriber);
        if (difference.publisher.isEmpty()) {
            if (sent.deletes) // Otherwise the subscriber is meant to keep what the publisher deletes.
                deletes.append(QString("DELETE FROM %1 WHERE %2;").arg(target.source(), row));
            continue;
        }
        QStringList columns;
        SqlValues values;
        for (int index = 0; index < rows.columns.size(); ++index) {
            if (difference.publisher[index] != difference.subscriber[index]) {
                columns.append(rows.columns[index]);
                values.append(difference.publisher[index]);
            }
        }
        updates.append(
            QString("UPDATE %1 SET %2 WHERE %3;").arg(target.source(), assignmentList(columns, values), row));
    }
    return deletes + updates + inserts;
}

} // namespace Tusk
