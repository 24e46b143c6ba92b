#include "app/cli/change_options.h"
#include "app/cli/console_sink.h"
#include "app/options/connection_options.h"
#include "app/options/source_options.h"
#include "core/capture/capture_sink.h"
#include "core/event/event_printer.h"
#include "core/stream/watch_preview.h"

namespace Tusk {
namespace {

class WatchCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_source.declare(arguments);
        m_change.declare(arguments);
        arguments.option("--format", m_format, tr("How to print events (text)")).choices(EventFormat::names());
        arguments.option("--count", m_count, tr("End after printing this many events"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_TRY(config, m_connection.resolve());
        WatchOptions options = m_source.resolve();
        if (options.mode == WatchMode::Consume || m_change.isDryRun()) {
            TUSK_TRY(preview, previewWatch(config, options, context));
            TUSK_TRY(goesAhead, m_change.confirm(preview, config));
            if (!goesAhead)
                return ExitStatus::Done;
        }

        EventPrinter printer(EventFormat::create(m_format), writeOutput, m_count);
        CaptureSink capture(m_source.capturePath);
        ConsoleSink sink(printer, m_source.capturePath.isEmpty() ? nullptr : &capture);
        Status watched = watch(config, options, sink, context);
        if (!watched && needsLastSlot(watched.error()) && m_change.allows(watched.error().message)) {
            options.mayTakeLastSlot = true;
            watched = watch(config, options, sink, context);
        }
        TUSK_CHECK(capture.close());
        TUSK_CHECK(watched);
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    SourceOptions m_source;
    ChangeOptions m_change;
    QString m_format = "text";
    qint64 m_count = 0;
};

const CommandRegistration<WatchCommand> watchRegistration("watch", QT_TR_NOOP("Show row changes as they happen"));

} // namespace
} // namespace Tusk
