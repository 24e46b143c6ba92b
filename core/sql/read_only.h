#pragma once

#include "core/sql/classify.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// The error for something that a read-only connection will not do.
Error readOnlyRefusal(const QString &what);

/// On a read-only connection, refuses typed SQL that writes, or that the server's read-only transactions would not
/// stop.
Status checkReadOnly(const Connection &connection, const QString &sql, const SqlFacts &facts);

} // namespace Tusk
