#pragma once

#include "protocol/base/result.h"

#include <chrono>

namespace Tusk {

/// "2.1 MB", in powers of 1024 as PostgreSQL counts them.
QString formatBytes(double bytes);
/// "3 ms", "4.2 s", "3 min", "5 h", "2 d".
QString formatSeconds(double seconds);
/// "1,204,311".
QString formatCount(qint64 count);
/// "41k", "1.2M".
QString formatCompact(double amount);
/// "1 change", "3 changes".
QString formatCount(qint64 count, const QString &one, const QString &several);

/// Takes "500ms", "30s", "5 min", "2h", "1d"; a bare number is seconds.
Result<std::chrono::milliseconds> parseDuration(const QString &text);
/// Takes "512kB", "64 MB", "1.5GB"; a bare number is bytes.
Result<qint64> parseBytes(const QString &text);

} // namespace Tusk
