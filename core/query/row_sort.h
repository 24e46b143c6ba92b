#pragma once

#include "core/query/row_store.h"
#include "protocol/base/context.h"

namespace Tusk {

/// A sorted copy, in which equal rows keep their order. It holds about `memory` bytes of rows at a time.
Result<RowStorePtr> sortRows(const RowStorePtr &rows, int column, Qt::SortOrder order, const Context &context,
                             size_t memory = 12 << 20);

} // namespace Tusk
