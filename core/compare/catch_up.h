#pragma once

#include "core/catalog/subscription.h"

namespace Tusk {

/// Waits until the subscription has applied everything that the publisher has committed by now.
/// False once `limit` has passed, or at once if it has no worker.
Result<bool> waitForSubscriber(Connection &publisher, Connection &subscriber, const Subscription &subscription,
                               std::chrono::milliseconds limit, const Context &context);

} // namespace Tusk
