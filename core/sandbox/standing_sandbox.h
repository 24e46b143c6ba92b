#pragma once

#include "core/sandbox/sandbox_folder.h"

namespace Tusk {

/// What is left empty stays as the folder remembers it; in a new or fresh sandbox it takes its default.
struct SandboxRequest
{
    QString folder;
    bool fresh = false;
    SandboxOptions server = {.user = {}, .database = {}};
    bool replacesSettings = false; ///< Otherwise they are added to the remembered ones.
    bool withSubscriber = false;
    QString connectionFile; ///< Written as well as the one in the folder.
};

/// Starts servers that outlive the program. A sandbox that is running is restarted only if the request changes it.
/// With a subscriber, each start also replicates the tables that are new since the last.
Result<SandboxRecord> startSandbox(const SandboxRequest &request, const Context &context);
/// False if nothing was running.
Result<bool> stopSandbox(const SandboxFolder &folder, const Context &context);
bool isRunning(const Cluster &cluster);

} // namespace Tusk
