#pragma once

#include "protocol/base/result.h"

namespace Tusk {

constexpr qint64 LargestSqlFile = 512 << 20;

/// Reads UTF-8, or UTF-16 with a byte order mark, and turns CRLF into LF. "-" is standard input.
Result<QString> readSqlFile(const QString &path, qint64 limit = LargestSqlFile);
/// Replaces the file only once all of the text is written.
Status writeSqlFile(const QString &path, const QString &sql);

} // namespace Tusk
