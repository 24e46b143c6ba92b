#pragma once

#include "app/cli/command.h"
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
    QString m_format = "text";
    qint64 m_count = 0;
    QString m_capturePath;
};

} // namespace Tusk
