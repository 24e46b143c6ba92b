#include "core/event/event_printer.h"

namespace Tusk {

EventPrinter::EventPrinter(std::unique_ptr<EventFormat> format, Output output, qint64 limit)
    : m_format(std::move(format)), m_output(std::move(output)), m_left(limit > 0 ? limit : INT64_MAX)
{}

Status EventPrinter::print(const Record &record, Events events)
{
    constexpr size_t PieceSize = 256 << 10;
    for (const Event &event : events) {
        if (isFull())
            break;
        TUSK_CHECK(m_format->write(record, event, m_text));
        m_left -= event.kind != EventKind::Gap;
        if (m_text.size() >= PieceSize)
            TUSK_CHECK(flush());
    }
    return {};
}

Status EventPrinter::flush()
{
    Status written = m_output(m_text.view());
    m_text.clear();
    return written;
}

} // namespace Tusk
