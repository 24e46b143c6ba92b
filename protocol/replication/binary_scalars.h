#pragma once

#include "protocol/replication/binary_value.h"

namespace Tusk {

/// Null for a type that we do not read.
BinaryReader binaryScalarReader(std::string_view type);

} // namespace Tusk
