#include "core/listing/event_row.h"

#include "core/event/event_text.h"
#include "core/text/units.h"

namespace Tusk {

EventRow EventRow::from(const Capture &capture, qint64 number, const Record &record, const Event &event, size_t limit)
{
    EventRow row{.number = number,
                 .kind = event.kind,
                 .fate = capture.fateOf(number, event),
                 .inTransaction = event.inTransaction,
                 .xid = event.xid,
                 .pid = event.kind == EventKind::Notify ? event.id : 0,
                 .lsn = event.lsn,
                 .time = event.time};
    TextBuffer text;
    appendSubject(text, event);
    row.subject = text.toQString();
    text.clear();
    appendSummary(text, event, limit);
    row.summary = text.toQString();
    if (const std::optional<double> lag = commitLag(record, event))
        row.summary += tr(" · lag %1").arg(formatSeconds(*lag));
    return row;
}

QString describeFate(Capture::Fate fate)
{
    if (fate == Capture::Fate::Stands)
        return {};
    return fate == Capture::Fate::RolledBack ? tr("rolled back") : tr("superseded");
}

} // namespace Tusk
