#pragma once

#include "protocol/base/timestamp.h"

#include <optional>
#include <string_view>

namespace Tusk {

/// Reads a date or timestamp as the server writes it with DateStyle ISO. With no offset it counts as UTC.
std::optional<Timestamp> parseServerTime(std::string_view text);

} // namespace Tusk
