#include "core/capture/selection.h"

#include "protocol/base/text.h"

namespace Tusk {
namespace {

class EverythingMatcher : public EventMatcher
{
    bool matches(const Event &) override { return true; }
    std::optional<quint32> countFromSummary(const BlockSummary &block) const override { return block.events; }
};

class ChangesMatcher : public EventMatcher
{
    bool matches(const Event &event) override { return !event.is(FramingKinds); }
    std::optional<quint32> countFromSummary(const BlockSummary &block) const override
    {
        return block.events - block.framingEvents;
    }
};

} // namespace

std::shared_ptr<EventMatcher> matchEverything()
{
    return std::make_shared<EverythingMatcher>();
}

std::shared_ptr<EventMatcher> matchChanges()
{
    return std::make_shared<ChangesMatcher>();
}

Selection::Selection(const CapturePtr &capture, std::shared_ptr<EventMatcher> matcher)
    : m_reader(capture), m_matcher(std::move(matcher))
{}

void Selection::extend(QDeadlineTimer deadline)
{
    if (std::exchange(m_lastWasOpen, false))
        m_rowsThrough.pop_back();
    for (const qsizetype blocks = m_reader.capture().blockCount(); qsizetype(m_rowsThrough.size()) < blocks;) {
        const Capture::Block block = m_reader.capture().block(qsizetype(m_rowsThrough.size()));
        std::optional<quint32> matches = m_matcher->countFromSummary(block.summary);
        if (!matches) {
            matches = 0;
            if (!visitMatches(block, [&](qint64, const Record &, const Event &) { return ++*matches > 0; }))
                ++*matches; // The gap that stands for the unreadable rest.
        }
        m_rowsThrough.push_back(rowCount() + *matches);
        m_examined = block.firstEvent + block.summary.events;
        m_lastWasOpen = block.isOpen;
        if (deadline.hasExpired())
            break;
    }
}

Status Selection::visitMatches(const Capture::Block &block, const CaptureReader::Visitor &visitor)
{
    return m_reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
        return !m_matcher->matches(event) || visitor(number, record, event);
    });
}

void Selection::visitRows(qint64 first, qint64 count, const CaptureReader::Visitor &visitor)
{
    const qint64 end = std::min(first + count, rowCount());
    for (bool goesOn = true; goesOn && first < end;) {
        const qsizetype index = std::ranges::upper_bound(m_rowsThrough, first) - m_rowsThrough.begin();
        const Capture::Block block = m_reader.capture().block(index);
        const qint64 stop = std::min(end, m_rowsThrough[index]);
        qint64 row = rowsBefore(index);
        const Status read = visitMatches(block, [&](qint64 number, const Record &record, const Event &event) {
            goesOn = row++ < first || visitor(number, record, event);
            return goesOn && row < stop;
        });
        const QByteArray reason = read ? QByteArray() : read.error().message.toUtf8();
        for (row = std::max(row, first); goesOn && row < stop; ++row)
            goesOn = visitor(block.firstEvent, {.type = Record::Type::Gap},
                             {.kind = EventKind::Gap, .content = viewOf(reason)});
        first = stop;
    }
}

qint64 Selection::rowFrom(qint64 event)
{
    const qsizetype index = m_reader.capture().blockOf(event);
    if (index < 0 || index >= qsizetype(m_rowsThrough.size()))
        return index < 0 ? 0 : rowCount();
    qint64 row = rowsBefore(index);
    std::ignore = visitMatches(m_reader.capture().block(index), [&](qint64 number, const Record &, const Event &) {
        row += number < event ? 1 : 0;
        return number < event;
    });
    return std::min(row, rowCount());
}

} // namespace Tusk
