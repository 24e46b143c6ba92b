#include "core/compare/structure.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

using Difference = StructureDifference;

bool isSent(const SentTable &sent, const Schema::Key &key)
{
    return std::ranges::all_of(key.columns, [&](const QString &name) { return sent.columns.contains(name); });
}

bool hasKeyLike(const Schema::Table &table, const Schema::Key &key)
{
    return std::ranges::any_of(
        table.keys, [&](const Schema::Key &other) { return std::ranges::is_permutation(other.columns, key.columns); });
}

void compareColumn(const Schema::Column &ours, const Schema::Table &target, QList<Difference> &differences)
{
    const Schema::Column *theirs = target.column(ours.name);
    if (!theirs) {
        differences.append({Difference::MissingColumn, ours.name,
                            tr("The subscriber lacks column %1 (%2).").arg(ours.name, ours.type),
                            addColumnSql(target, ours.name, ours.type)});
        return;
    }
    if (theirs->generated)
        differences.append({Difference::MissingColumn, ours.name,
                            tr("Column %1 is sent, but the subscriber generates it.").arg(ours.name),
                            alterColumnSql(target, ours.name, "DROP EXPRESSION")});
    if (theirs->type != ours.type)
        differences.append(
            {Difference::Type, ours.name,
             tr("Column %1 is %2 on the publisher and %3 on the subscriber.").arg(ours.name, ours.type, theirs->type),
             // A cast would cut a string that is too long, where the plain change refuses.
             alterColumnSql(
                 target, ours.name,
                 ours.typeModifier >= 0 && ours.typeOid == theirs->typeOid
                     ? "TYPE " + ours.type
                     : QString("TYPE %1 USING %2::text::%3")
                           .arg(ours.type, quoteIdentifier(ours.name),
                                ours.type.startsWith("character") && !ours.type.endsWith(']') ? "text" : ours.type))});
    if (theirs->isNotNull && !ours.isNotNull)
        differences.append({Difference::NotNull, ours.name,
                            tr("Column %1 may be NULL on the publisher, but not on the subscriber.").arg(ours.name),
                            alterColumnSql(target, ours.name, "DROP NOT NULL")});
}

} // namespace

QString StructureDifference::kindName() const
{
    static const QStringList names = {"missing-table", "missing-column", "type", "not-null", "required-column", "key"};
    return names[kind];
}

QList<StructureDifference> compareStructure(const SentTable &sent, const Schema::Table *target)
{
    if (!target)
        return {{Difference::MissingTable, {}, tr("The subscriber lacks this table."), createTableSql(sent)}};
    QList<Difference> differences;
    for (const QString &name : sent.columns)
        compareColumn(*sent.table->column(name), *target, differences);
    for (const Schema::Column &column : target->columns) {
        if (column.isNotNull && !column.hasDefault && !sent.columns.contains(column.name))
            differences.append(
                {Difference::RequiredColumn, column.name,
                 tr("Column %1 is not sent, but is NOT NULL with no default on the subscriber.").arg(column.name),
                 alterColumnSql(*target, column.name, "DROP NOT NULL")});
    }
    for (const Schema::Key &key : sent.table->keys) {
        if (isSent(sent, key) && !hasKeyLike(*target, key))
            differences.append({Difference::Key, key.columns.join(", "),
                                tr("Only the publisher has a unique key on (%1).").arg(key.columns.join(", ")),
                                QString("ALTER TABLE %1 ADD %2 (%3);")
                                    .arg(target->sqlName(),
                                         key.isPrimary && !target->keys.value(0).isPrimary ? "PRIMARY KEY" : "UNIQUE",
                                         identifierList(key.columns))});
    }
    for (const Schema::Key &key : target->keys) {
        if (isSent(sent, key) && !hasKeyLike(*sent.table, key))
            differences.append(
                {Difference::Key, key.columns.join(", "),
                 tr("Only the subscriber has a unique key on (%1), index %2.").arg(key.columns.join(", "), key.name)});
    }
    return differences;
}

QString createTableSql(const SentTable &sent)
{
    const Schema::Table &table = *sent.table;
    QStringList parts;
    for (const QString &name : sent.columns) {
        const Schema::Column &column = *table.column(name);
        parts.append(quoteIdentifier(name) + ' ' + column.type + (column.isNotNull ? " NOT NULL" : ""));
    }
    const Schema::Key key = table.identityKey() ? *table.identityKey() : table.keys.value(0);
    if (!key.columns.isEmpty() && isSent(sent, key) && table.identifiesRows(key))
        parts.append(QString("PRIMARY KEY (%1)").arg(identifierList(key.columns)));
    const QString schema = table.schema == "public"
                               ? QString()
                               : QString("CREATE SCHEMA IF NOT EXISTS %1;\n").arg(quoteIdentifier(table.schema));
    return schema + QString("CREATE TABLE IF NOT EXISTS %1 (%2);").arg(table.sqlName(), parts.join(", "));
}

QString addColumnSql(const Schema::Table &target, const QString &column, const QString &type)
{
    return QString("ALTER TABLE %1 ADD COLUMN IF NOT EXISTS %2 %3;")
        .arg(target.sqlName(), quoteIdentifier(column), type);
}

QString alterColumnSql(const Schema::Table &target, const QString &column, const QString &change)
{
    return QString("ALTER TABLE %1 ALTER COLUMN %2 %3;").arg(target.sqlName(), quoteIdentifier(column), change);
}

} // namespace Tusk
