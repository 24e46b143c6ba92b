#include "app/cli/notification_output.h"

#include "app/cli/console_sink.h"

namespace Tusk {

void NotificationOutput::declare(Arguments &arguments)
{
    arguments.option("--format", m_format, tr("How to print events (text)")).choices(EventFormat::names());
    arguments.option("--count", m_count, tr("End after printing this many events"));
    arguments.option("--write", m_capturePath, tr("Also record everything in a new capture")).valueName("FILE.tusk");
}

Result<ExitStatus> NotificationOutput::run(const std::function<Status(StreamSink &)> &produce) const
{
    EventPrinter printer(EventFormat::create(m_format), writeOutput, m_count);
    CaptureSink capture(m_capturePath);
    ConsoleSink sink(printer, m_capturePath.isEmpty() ? nullptr : &capture);
    const Status produced = produce(sink);
    TUSK_CHECK(capture.close());
    TUSK_CHECK(produced);
    return ExitStatus::Done;
}

} // namespace Tusk
