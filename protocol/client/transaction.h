#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

enum class Access { Default, ReadOnly };

/// Commits if `work` succeeds, and otherwise rolls back and returns its error. It does not nest.
Status inTransaction(Connection &connection, const Context &context, const std::function<Status()> &work,
                     Access access = Access::Default);

/// Ends any open transaction, even after a cancel; if that fails, closes the connection.
void rollBack(Connection &connection);

} // namespace Tusk
