#pragma once

#include "core/capture/capture_reader.h"

#include <QDeadlineTimer>

namespace Tusk {

/// A place in a growing capture, from which each event is read once.
class CaptureCursor
{
public:
    using Visitor = std::function<void(const Record &, const Event &)>;

    /// Stops at the capture's present end, or soon after the deadline. It passes over events that were dropped.
    void advance(CaptureReader &reader, QDeadlineTimer deadline, const Visitor &visitor);
    /// The number of the next event.
    qint64 position() const { return m_position; }

private:
    qint64 m_position = 0;
};

} // namespace Tusk
