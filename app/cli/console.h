#pragma once

#include "app/cli/command.h"

#include <string_view>

namespace Tusk {

/// Writes data to standard output, unbuffered: gather it first.
Status writeOutput(std::string_view bytes);
/// Writes a line to standard error, with control characters made harmless.
void say(const QString &text);
/// Says the error and returns the status for wrong usage.
ExitStatus wrongUsage(const QString &text);

} // namespace Tusk
