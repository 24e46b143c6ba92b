#include "core/listing/event_row.h"

#include "core/event/event_text.h"
#include "core/text/escaping.h"
#include "core/text/units.h"

namespace Tusk {

EventRow EventRow::from(const Capture &capture, qint64 number, const Record &record, const Event &event, size_t limit,
                        const std::vector<std::string> &gridColumns)
{
    EventRow row{.number = number,
                 .kind = event.kind,
                 .fate = capture.fateOf(number, event),
                 .inTransaction = event.inTransaction,
                 .xid = event.xid,
                 .pid = event.kind == EventKind::Notify ? event.id : 0,
                 .lsn = event.lsn,
                 .time = timeOf(record, event),
                 .isTimeOfSending = !event.time};
    TextBuffer text;
    appendSubject(text, event);
    row.subject = text.toQString();
    text.clear();
    if (isGapInTime(event)) {
        row.missingSince = event.since;
        appendPrintable(text, event.content.substr(0, limit));
    } else {
        appendSummary(text, event, limit);
    }
    row.summary = text.toQString();
    if (const std::optional<double> lag = commitLag(record, event))
        row.summary += tr(" · lag %1").arg(formatSeconds(*lag));
    const std::span<const Cell> cells = event.after.empty() ? event.before : event.after;
    for (size_t wanted = 0; wanted < gridColumns.size() && event.is(RowKinds); ++wanted) {
        const std::vector<Column> &columns = event.relation->columns;
        const size_t index = wanted < columns.size() && columns[wanted].name == gridColumns[wanted]
                                 ? wanted
                                 : std::ranges::find(columns, gridColumns[wanted], &Column::name) - columns.begin();
        const Cell cell = index < cells.size() ? cells[index] : Cell();
        text.clear();
        appendPrintable(text, cell.text.substr(0, limit));
        row.cells.append({cell.state, index < cells.size() && isChanged(event, index), text.toQString()});
    }
    return row;
}

QString describeFate(Capture::Fate fate)
{
    if (fate == Capture::Fate::Stands)
        return {};
    return fate == Capture::Fate::RolledBack ? tr("rolled back") : tr("superseded");
}

} // namespace Tusk
