#pragma once

#include "core/capture/capture.h"

namespace Tusk {

/// The number of the first change at exactly this position; failing that, of any event there.
std::optional<qint64> findEventAt(const CapturePtr &capture, Lsn lsn);

} // namespace Tusk
