#pragma once

#include "core/sandbox/cluster.h"

namespace Tusk {

/// Copies the definitions that the subscriber lacks, and subscribes it to every table that has a replica identity.
/// Publishing any other would make its updates fail. The publication, subscription and slot are named "sandbox".
Status replicateTables(const SandboxOptions &publisher, const SandboxOptions &subscriber,
                       const Cluster &subscriberCluster, const Context &context);

} // namespace Tusk
