#include "core/filter/cell_condition.h"

#include "core/filter/filter_text.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

QString valueCondition(const QString &field, const EventDetail::Value &value)
{
    switch (value.state) {
    case Cell::Value: return field + " = " + filterValue(value.text);
    case Cell::Null: return field + " is null";
    case Cell::Unchanged: return field + " is unchanged";
    case Cell::NotSent: break;
    }
    return '(' + field + " is unchanged) is unknown";
}

QString equalsOrNull(const QString &field, const QString &value)
{
    return field + (value.isEmpty() ? " is null" : " = " + value);
}

/// The row's key, or with none known its first column.
QString rowCondition(const EventDetail &detail)
{
    const qsizetype keys = std::ranges::count_if(detail.columns, [](const auto &each) { return each.column.isKey; });
    QString condition = detail.tableFilter;
    for (const EventDetail::ColumnValues &values : detail.columns) {
        const bool namesRow =
            keys == 0 || keys == detail.columns.size() ? &values == detail.columns.constData() : values.column.isKey;
        if (namesRow)
            condition += " and " + valueCondition("row." + filterName(toQString(values.column.name)),
                                                  values.after.isKnown() ? values.after : values.before);
    }
    return condition;
}

} // namespace

QString columnCondition(const EventDetail &detail, const EventDetail::ColumnValues &values, bool isBefore)
{
    const EventDetail::Value &value = isBefore ? values.before : values.after;
    const QString side = value.isRecalled() ? "row." : isBefore ? "before." : "after.";
    return detail.tableFilter + " and " + valueCondition(side + filterName(toQString(values.column.name)), value);
}

QString fieldCondition(const EventDetail &detail, const QString &field)
{
    const bool isRowChange = (kindMask(detail.kind) & RowKinds) != 0;
    for (const EventDetail::ColumnValues &values : detail.columns) {
        if (isRowChange && field == "row." + toQString(values.column.name))
            return columnCondition(detail, values, detail.kind == EventKind::Delete);
    }
    if (field == "time")
        return equalsOrNull(field, detail.time ? filterValue(detail.time.toString()) : QString());
    if (field == "lsn")
        return equalsOrNull(field, detail.lsn ? detail.lsn.toString() : QString());
    if (const quint32 number = field == "xid" ? detail.xid : detail.pid; field == "xid" || field == "pid")
        return equalsOrNull(field, number ? QString::number(number) : QString());
    if (field == "table")
        return detail.tableFilter.isEmpty() ? "table is null" : detail.tableFilter;
    if (field == "channel")
        return equalsOrNull(field, detail.kind == EventKind::Notify ? filterValue(detail.name) : QString());
    if (field != "kind" && (detail.kind == EventKind::Notify || detail.kind == EventKind::Message))
        return "payload = " + filterValue(detail.content);
    return field.isEmpty() && isRowChange ? rowCondition(detail) : "kind = " + toQString(kindName(detail.kind));
}

} // namespace Tusk
