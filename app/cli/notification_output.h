#pragma once

#include "app/cli/command.h"
#include "app/options/output_options.h"
#include "core/stream/watch.h"

namespace Tusk {

/// Where `listen` and `queue` send their events.
class NotificationOutput
{
public:
    void declare(Arguments &arguments);
    /// Prints, and with --write records, what `produce` gives to the sink.
    Result<ExitStatus> run(const std::function<Status(StreamSink &)> &produce) const;

private:
    OutputOptions m_output;
    QString m_capturePath;
};

} // namespace Tusk
