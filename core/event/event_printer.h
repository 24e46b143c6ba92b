#pragma once

#include "core/event/event_format.h"

namespace Tusk {

/// Formats events and hands the text on in large pieces, up to an optional count.
class EventPrinter
{
public:
    using Output = std::function<Status(std::string_view)>;

    /// A `limit` of 0 is none.
    EventPrinter(std::unique_ptr<EventFormat> format, Output output, qint64 limit = 0);

    Status print(const Record &record, Events events);
    Status flush();
    bool isFull() const { return m_left == 0; }

private:
    std::unique_ptr<EventFormat> m_format;
    Output m_output;
    TextBuffer m_text;
    qint64 m_left;
};

} // namespace Tusk
