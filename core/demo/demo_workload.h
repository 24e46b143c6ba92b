#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// Does what the demo shop does at this tick of its clock. A hundred ticks hold every kind of message that the
/// server's version can send.
Status runDemoTick(Connection &shop, qint64 tick, const Context &context);

} // namespace Tusk
