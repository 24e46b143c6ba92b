#pragma once

#include "protocol/client/connection_config.h"

namespace Tusk {

struct FoundPassword
{
    QString text;
    QString origin; ///< Empty unless it came from a file or a command.
};

/// The password for the config's one host: from the command, the keyword, the password file, or by asking.
Result<FoundPassword> findPassword(const ConnectionConfig &config, const Context &context);
/// The first match in the password file; empty if there is none. Fails if others can read the file.
Result<FoundPassword> lookUpPasswordFile(const ConnectionConfig &config);

/// Whether another password could mend the failure.
bool wantsPassword(const Error &error);

} // namespace Tusk
