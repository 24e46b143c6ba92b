#include "core/capture/capture_cursor.h"

namespace Tusk {

void CaptureCursor::advance(CaptureReader &reader, QDeadlineTimer deadline, const Visitor &visitor)
{
    const Capture &capture = reader.capture();
    for (qsizetype index = std::max<qsizetype>(capture.blockOf(m_position), 0); index < capture.blockCount(); ++index) {
        const Capture::Block block = capture.block(index);
        const qint64 end = block.firstEvent + block.summary.events;
        const bool hasNews = end > m_position;
        if (hasNews) {
            reader.visit(block, [&](qint64 number, const Record &record, const Event &event) {
                if (number >= m_position)
                    visitor(record, event);
                return true;
            });
            m_position = end;
        }
        // An open block may have grown by now, so the one after it has to wait.
        if (block.isOpen || (hasNews && deadline.hasExpired()))
            return;
    }
}

} // namespace Tusk
