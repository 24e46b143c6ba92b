#pragma once

#include "core/text/text_buffer.h"
#include "protocol/replication/decoder.h"

namespace Tusk {

/// Writes events in one output format. See event_format.cpp for the list.
class EventFormat
{
public:
    virtual ~EventFormat() = default;

    /// Null for an unknown name.
    static std::unique_ptr<EventFormat> create(const QString &name);
    static QStringList names();

    virtual Status write(const Record &record, const Event &event, TextBuffer &out) = 0;
};

} // namespace Tusk
