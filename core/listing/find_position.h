#pragma once

#include "core/capture/capture.h"

namespace Tusk {

/// The number of the first change at exactly this position. A begin shares the position, and may arrive alone.
std::optional<qint64> findChangeAt(const CapturePtr &capture, Lsn lsn);

} // namespace Tusk
