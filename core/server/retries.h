#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

struct Retries
{
    int count = 3;
    /// Called before each retry, which counts from 1.
    std::function<void(const Error &cause, int retry)> onRetry;
};

/// Calls `run`, which must only read, again after a transient failure, reconnecting if need be. It never does so inside
/// a transaction, once `handler` has had a result, or on a new session that would lack the old one's state.
/// A retry runs in a read-only transaction, in case a view hides a write.
Status withRetries(Connection &connection, ResultHandler &handler, const Retries &retries, const Context &context,
                   const std::function<Status(ResultHandler &)> &run);

} // namespace Tusk
