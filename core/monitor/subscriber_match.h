#pragma once

#include "core/monitor/tracker.h"

namespace Tusk {

/// Whether a subscription in the one's connected database reads a slot in the other's.
bool subscribesTo(Observation subscriber, Observation publisher);

} // namespace Tusk
