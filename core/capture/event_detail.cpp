#include "core/capture/event_detail.h"

#include "core/event/event_text.h"
#include "core/filter/filter_text.h"
#include "protocol/base/text.h"

namespace Tusk {

QList<EventDetail::ColumnValues> EventDetail::columnsOf(const Event &event)
{
    QList<ColumnValues> columns;
    for (size_t index = 0; event.relation && index < event.relation->columns.size(); ++index) {
        const auto valueIn = [index](std::span<const Cell> cells) {
            return cells.empty() ? Value() : Value{cells[index].state, toBytes(cells[index].text)};
        };
        columns.append(
            {event.relation->columns[index], valueIn(event.before), valueIn(event.after), isChanged(event, index)});
        if (event.relation->identity == 'f') // The server then flags every column as key.
            columns.last().column.isKey = false;
    }
    return columns;
}

Result<EventDetail> EventDetail::read(CaptureReader &reader, qint64 number)
{
    constexpr size_t SummaryLimit = 2000;
    EventDetail detail{.number = number};
    TUSK_CHECK(reader.inspect(number, detail.fields, [&](qint64, const Record &record, const Event &event) {
        detail.kind = event.kind;
        detail.fate = reader.capture().fateOf(number, event);
        TextBuffer text;
        appendSubject(text, event);
        detail.subject = text.toQString();
        text.clear();
        appendSummary(text, event, SummaryLimit);
        detail.summary = text.toQString();
        detail.content = toBytes(event.content);
        detail.columns = columnsOf(event);
        detail.xid = event.xid;
        detail.pid = event.kind == EventKind::Notify ? event.id : 0;
        detail.lsn = event.lsn;
        detail.time = timeOf(record, event);
        detail.name = toQString(event.name);
        if (const Relation *table = event.truncated.empty() ? event.relation : event.truncated.front())
            detail.tableFilter = Tusk::tableFilter(table->schema, table->name);
        detail.recordLsn = record.lsn;
        detail.recordTime = record.time;
        detail.isFromPlugin = record.type == Record::Type::Plugin;
        detail.payload = toBytes(record.payload);
        return true;
    }));
    return detail;
}

} // namespace Tusk
