#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// For each column of a result: its type, the type's modifier, and its quoted source table and column.
Statement columnOriginsLookup(const QList<Backend::ColumnDescription> &columns);
/// The name and OID of each type that a parameter can be given.
Statement parameterTypesLookup();

} // namespace Tusk
