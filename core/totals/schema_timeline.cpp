#include "core/totals/schema_timeline.h"

#include "core/filter/filter_text.h"
#include "core/text/units.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

QString keyText(const Relation &relation)
{
    QStringList names;
    for (const Column &column : relation.columns) {
        if (column.isKey)
            names.append(toQString(column.name));
    }
    return '(' + names.join(", ") + ')';
}

} // namespace

QStringList describeDifferences(const Relation &before, const Relation &after)
{
    QStringList differences;
    const auto typeOf = [](const Column &column) { return toQString(column.typeWithModifier()); };
    if (before.qualifiedName() != after.qualifiedName())
        differences.append(tr("renamed from %1").arg(toQString(before.qualifiedName())));
    for (const Column &column : before.columns) {
        if (std::ranges::find(after.columns, column.name, &Column::name) == after.columns.end())
            differences.append(tr("no longer has %1").arg(toQString(column.name)));
    }
    for (const Column &column : after.columns) {
        const auto old = std::ranges::find(before.columns, column.name, &Column::name);
        if (old == before.columns.end())
            differences.append(tr("now has %1 %2").arg(toQString(column.name), typeOf(column)));
        else if (typeOf(*old) != typeOf(column))
            differences.append(QString("%1: %2 → %3").arg(toQString(column.name), typeOf(*old), typeOf(column)));
    }
    if (before.identity != after.identity)
        differences.append(
            tr("identity: %1 → %2").arg(toQString(before.identityName()), toQString(after.identityName())));
    else if (after.identity != 'f' && keyText(before) != keyText(after))
        differences.append(tr("key: %1 → %2").arg(keyText(before), keyText(after)));
    return differences;
}

void SchemaTimeline::add(const Record &record, const Event &event)
{
    constexpr qsizetype MostLines = 10'000;
    const Relation &relation = *event.relation;
    auto &known = m_known[relation.oid ? std::to_string(relation.oid) : relation.qualifiedName()];
    const std::shared_ptr<const Relation> before = std::exchange(known, relation.shared_from_this());
    if (before && before->columns == relation.columns && before->identity == relation.identity &&
        before->name == relation.name && before->schema == relation.schema)
        return;
    const QStringList differences =
        before ? describeDifferences(*before, relation)
               : QStringList(tr("first seen, with %1")
                                 .arg(formatCount(qint64(relation.columns.size()), tr("column"), tr("columns"))));
    if (differences.isEmpty())
        return;
    if (m_lines.size() == MostLines) {
        ++m_unlisted;
        return;
    }
    const Timestamp time = timeOf(record, event);
    m_lines.append({{{time.toString(), {}, time},
                     {QString::number(event.xid), event.xid},
                     {toQString(relation.qualifiedName())},
                     {differences.join("; ")}},
                    tableFilter(relation.schema, relation.name) + " and time >= '" + time.toString() + '\''});
}

Totals::Section SchemaTimeline::section() const
{
    return {"schema_timeline",
            tr("Schema timeline"),
            m_unlisted > 0 ? tr("%1 later ones are not listed.").arg(formatCount(m_unlisted))
                           : tr("A table's new shape shows with its next change, not when it was altered."),
            {tr("Time"), tr("XID"), tr("Table"), tr("What differed")},
            m_lines};
}

} // namespace Tusk
