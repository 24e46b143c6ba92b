#pragma once

#include "protocol/base/result.h"

namespace Tusk {

/// A small hand-edited file as text, without its byte order mark or carriage returns. Up to 4 MB.
Result<QString> readTextFile(const QString &path);

} // namespace Tusk
