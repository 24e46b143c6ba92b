#include "core/listing/event_search.h"

#include "core/filter/filter_text.h"

namespace Tusk {
namespace {

using Found = Result<std::optional<qint64>>;

Found firstMatchAfter(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qint64 after,
                      const Context &context, const Progress &progress)
{
    std::optional<qint64> found;
    const auto note = [&](qint64 number, const Record &, const Event &event) {
        if (number > after && event.kind != EventKind::Gap)
            found = number;
        return !found;
    };
    TUSK_CHECK(
        visitMatches(capture, matcher, std::max<qsizetype>(capture->blockOf(after), 0), note, context, progress));
    return found;
}

Found lastMatchBefore(const CapturePtr &capture, const std::shared_ptr<EventMatcher> &matcher, qint64 before,
                      const Context &context, const Progress &progress)
{
    CaptureReader reader(capture);
    std::optional<qint64> found;
    const qsizetype start = capture->blockOf(before);
    for (qsizetype index = start; index >= 0 && !found; --index) {
        TUSK_CHECK(context.check());
        const Capture::Block block = capture->block(index);
        if (matcher->countFromSummary(block.summary) == 0)
            continue;
        reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
            if (number < before && event.kind != EventKind::Gap && matcher->matches(record, event))
                found = number;
            return number < before;
        });
        if (progress)
            progress(1 - double(index) / double(start + 1));
    }
    return found;
}

/// The conditions to try, best first.
QStringList conditionsOf(const EventSearch &search)
{
    const QString value = filterValue(search.text.trimmed());
    switch (search.target) {
    case EventSearch::Target::Lsn: return {"lsn = " + value + " and kind not in (begin, commit)", "lsn >= " + value};
    case EventSearch::Target::Xid: return {"xid = " + value};
    case EventSearch::Target::Time: return {"time >= " + value};
    case EventSearch::Target::Match: break;
    }
    return {Filter::parse(search.text, search.zone) ? search.text : value};
}

} // namespace

Result<qint64> EventSearch::run(const CapturePtr &capture, const Context &context, const Progress &progress) const
{
    const bool isMatch = target == Target::Match;
    const auto seek = isMatch && goesBack ? lastMatchBefore : firstMatchAfter;
    const qint64 otherEnd = isMatch && goesBack ? INT64_MAX : -1;
    for (const QString &condition : conditionsOf(*this)) {
        const auto filter = Filter::parse(bothFilters(listedBy, condition), zone);
        if (!filter)
            return fail(Error::Kind::Input, filter.error().message);
        const std::shared_ptr<EventMatcher> matcher =
            skipsFraming ? matchChanges(filter->matcher()) : filter->matcher();
        for (const qint64 start : isMatch &&from >= 0 ? QList{from, otherEnd} : QList{otherEnd}) {
            TUSK_TRY(found, seek(capture, matcher, start, context, progress));
            if (found)
                return *found;
        }
    }
    return fail(Error::Kind::Input,
                listedBy.isEmpty() ? tr("No event has that.") : tr("No event that the filter lists has that."));
}

} // namespace Tusk
