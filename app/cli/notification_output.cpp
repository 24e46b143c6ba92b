#include "app/cli/notification_output.h"

#include "app/cli/console_sink.h"

namespace Tusk {

void NotificationOutput::declare(Arguments &arguments)
{
    m_output.declare(arguments);
    arguments.option("--write", m_capturePath, tr("Also record everything in a new capture")).valueName("FILE.tusk");
}

Result<ExitStatus> NotificationOutput::run(const std::function<Status(StreamSink &)> &produce) const
{
    return printStream(m_output, m_capturePath, {}, produce);
}

} // namespace Tusk
