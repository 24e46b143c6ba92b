#pragma once

#include "core/change/change_plan.h"
#include "core/stream/watch.h"

namespace Tusk {

/// What watch() would send, and for Consume what that loses. It is for showing, not for applyChange().
Result<ChangePlan> previewWatch(const ConnectionConfig &config, WatchOptions options, const Context &context);

} // namespace Tusk
