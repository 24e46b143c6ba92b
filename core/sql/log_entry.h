#pragma once

#include "protocol/client/statement_log.h"

namespace Tusk {

/// The entry with its passwords masked, and its SQL cut at 16,000 characters.
LoggedStatement fitForLog(LoggedStatement entry);
/// The SQL, with its parameters in a comment.
QString loggedSql(const LoggedStatement &entry);
/// "3 ms, 2 rows", or the error.
QString loggedOutcome(const LoggedStatement &entry);

} // namespace Tusk
