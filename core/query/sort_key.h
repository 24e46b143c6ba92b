#pragma once

#include "protocol/wire/backend.h"

#include <string>

namespace Tusk {

/// Bytes that compare as the value does in its type: numbers exactly, times as instants, and intervals, LSNs and
/// addresses by size. Text ignores letter case, and NULL comes last.
std::string sortKey(const Backend::RawValue &value, quint32 type);

} // namespace Tusk
