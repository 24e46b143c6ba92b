#pragma once

#include "core/compare/row_comparison.h"

namespace Tusk {

/// Looks at suspect keys again and leaves out changes that were only in flight. A difference is confirmed once the
/// publisher's row has stayed the same from before the subscriber caught up until after the subscriber's was read.
Result<QList<RowDifference>> recheck(const RowComparer &job, QList<SqlValues> keys, const Context &context);

} // namespace Tusk
