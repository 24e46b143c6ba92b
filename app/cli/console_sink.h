#pragma once

#include "app/cli/command.h"
#include "app/options/output_options.h"
#include "core/capture/capture_sink.h"

namespace Tusk {

/// Prints what `produce` gives to its sink, and with a path records all of it too.
Result<ExitStatus> printStream(const OutputOptions &output, const QString &capturePath, CaptureLimit limit,
                               const std::function<Status(StreamSink &)> &produce);

} // namespace Tusk
