#include "core/event/event_printer.h"

namespace Tusk {

EventPrinter::EventPrinter(std::unique_ptr<EventFormat> format, Output output, qint64 limit,
                           const std::shared_ptr<EventMatcher> &matcher)
    : m_format(std::move(format)), m_output(std::move(output)), m_needsTransactions(m_format->needsTransactions()),
      m_sieve(matcher, [this](const Record &record, const Event &event) { return write(record, event); }),
      m_left(limit > 0 ? limit : INT64_MAX)
{
    m_format->drain = [this] { return flushIfLarge(); };
}

Status EventPrinter::print(const Record &record, Events events)
{
    for (const Event &event : events)
        TUSK_CHECK(print(record, event, true));
    return {};
}

Status EventPrinter::print(const Record &record, const Event &event, bool isEligible)
{
    if (m_needsTransactions && event.is(BoundaryKinds | kindMask(EventKind::Gap)))
        return isFull() ? Status() : m_format->write(record, event, m_text);
    return m_sieve.pass(record, event, isEligible);
}

Status EventPrinter::write(const Record &record, const Event &event)
{
    if (isFull() || (m_needsTransactions && event.is(FramingKinds)))
        return {};
    TUSK_CHECK(m_format->write(record, event, m_text));
    m_left -= event.kind == EventKind::Gap ? 0 : 1;
    ++m_printed;
    return flushIfLarge();
}

Status EventPrinter::flushIfLarge()
{
    constexpr size_t PieceSize = 256 << 10;
    return m_text.size() >= PieceSize ? flush() : Status();
}

Status EventPrinter::flush()
{
    Status written = m_output(m_text.view());
    m_text.clear();
    return written;
}

Status EventPrinter::finish()
{
    TUSK_CHECK(m_format->finish(m_text));
    return flush();
}

} // namespace Tusk
