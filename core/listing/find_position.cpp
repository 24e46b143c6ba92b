#include "core/listing/find_position.h"

#include "core/capture/capture_reader.h"

namespace Tusk {

std::optional<qint64> findChangeAt(const CapturePtr &capture, Lsn lsn)
{
    CaptureReader reader(capture);
    std::optional<qint64> change;
    for (qsizetype index = 0; !change && index < capture->blockCount(); ++index) {
        const Capture::Block block = capture->block(index);
        if (lsn < block.summary.lsn.low || lsn > block.summary.lsn.high)
            continue;
        reader.visit(block, [&](qint64 number, const Record &, const Event &event) {
            if (event.lsn == lsn && !event.is(FramingKinds))
                change = number;
            return !change;
        });
    }
    return change;
}

} // namespace Tusk
