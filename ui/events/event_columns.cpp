#include "ui/events/event_columns.h"

#include "core/event/event_text.h"
#include "core/settings/preferences.h"
#include "protocol/base/text.h"
#include "ui/events/row_values_model.h"

namespace Tusk {

static QString timeOfDay(Timestamp time)
{
    return time ? Preferences::current().display(time).toString("HH:mm:ss.zzz") : QString();
}

static QString summaryOf(const EventRow &row)
{
    if (row.missingSince) {
        const QDateTime since = Preferences::current().display(row.missingSince);
        const bool isSameDay = since.date() == Preferences::current().display(row.time).date();
        return tr("since %1%2: %3")
            .arg(isSameDay ? QString() : since.toString("yyyy-MM-dd "), timeOfDay(row.missingSince), row.summary);
    }
    return row.fate == Capture::Fate::Stands ? row.summary
                                             : QString("[%1] %2").arg(describeFate(row.fate), row.summary);
}

EventColumn timeColumn()
{
    return {"time", tr("Time"), 12, EventColumn::Look::Quiet, [](const EventRow &row) { return timeOfDay(row.time); }};
}

QList<EventColumn> changeColumns()
{
    using Look = EventColumn::Look;
    return {
        timeColumn(),
        {"lsn",
         tr("LSN"),
         12,
         Look::Quiet,
         [](const EventRow &row) { return row.lsn ? row.lsn.toString() : QString(); },
         {},
         tr("Log sequence number: the position in the WAL. Transactions arrive in commit order, so it can go back.")},
        {"xid",
         tr("XID"),
         8,
         Look::Quiet,
         [](const EventRow &row) { return row.xid ? QString::number(row.xid) : QString(); },
         {},
         tr("The transaction's ID")},
        {"kind", tr("Kind"), 19, Look::Kind, [](const EventRow &row) { return toQString(kindLabel(row.kind)); }},
        {"table", tr("Table"), 20, Look::Plain, [](const EventRow &row) { return row.subject; }},
        {{}, tr("Summary"), 40, Look::Summary, summaryOf}};
}

QList<EventColumn> gridColumns(const QStringList &names)
{
    QList<EventColumn> columns = changeColumns();
    columns.removeIf([](const EventColumn &column) { return column.name != "time" && column.name != "kind"; });
    for (qsizetype index = 0; index < names.size(); ++index) {
        const auto text = [index](const EventRow &row) {
            if (index >= row.cells.size())
                return index == 0 ? summaryOf(row) : QString();
            const EventRow::GridCell &cell = row.cells[index];
            return cell.state == Cell::Value ? cell.text : RowValuesModel::describeAbsence(cell.state);
        };
        const auto tone = [index](const EventRow &row) -> std::optional<Tone> {
            const EventRow::GridCell cell = row.cells.value(index, {Cell::Value});
            if (cell.state != Cell::Value)
                return RowValuesModel::absenceTone(cell.state);
            return cell.isChanged ? std::optional(Tone::Accent) : std::nullopt;
        };
        columns.append({"row." + names[index], names[index].simplified(), 16, EventColumn::Look::Plain, text, tone});
    }
    return columns;
}

QList<EventColumn> notificationColumns()
{
    using Look = EventColumn::Look;
    return {timeColumn(),
            {"channel", tr("Channel"), 18, Look::Plain,
             [](const EventRow &row) { return row.kind == EventKind::Gap ? tr("! GAP") : row.subject; }},
            {"pid",
             tr("Sender"),
             10,
             Look::Quiet,
             [](const EventRow &row) { return row.pid ? QString::number(row.pid) : QString(); },
             {},
             tr("The server process that sent it")},
            {"payload", tr("Payload"), 30, Look::Summary, summaryOf}};
}

Tone kindTone(EventKind kind)
{
    switch (kind) {
    case EventKind::Insert: return Tone::Good;
    case EventKind::Update: return Tone::Accent;
    case EventKind::Delete:
    case EventKind::Truncate: return Tone::Danger;
    case EventKind::Message:
    case EventKind::Notify: return Tone::Special;
    case EventKind::Gap:
    case EventKind::StreamAbort:
    case EventKind::RollbackPrepared: return Tone::Warning;
    default: return Tone::Muted;
    }
}

QString kindSign(EventKind kind)
{
    switch (kind) {
    case EventKind::Insert: return "+";
    case EventKind::Update: return "~";
    case EventKind::Delete: return "−";
    case EventKind::Truncate: return "×";
    case EventKind::Message:
    case EventKind::Notify: return "»";
    case EventKind::Gap:
    case EventKind::StreamAbort:
    case EventKind::RollbackPrepared: return "!";
    default: return " ";
    }
}

} // namespace Tusk
