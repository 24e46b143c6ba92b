#pragma once

#include "core/server/retries.h"
#include "core/server/time_limit.h"

namespace Tusk {

struct StatementPolicy
{
    TimeLimit timeLimit;
    Retries retries;
};

/// Runs SQL that the user typed, under the read-only guard, the time limit and the retries.
/// It may be a script, which runs as one implicit transaction; its statements share the parameters.
Status runTypedSql(Connection &connection, const Statement &statement, ResultHandler &handler,
                   const StatementPolicy &policy, const Context &context);

} // namespace Tusk
