#include "app/cli/change_options.h"
#include "app/cli/console_sink.h"
#include "app/options/connection_options.h"
#include "app/options/source_options.h"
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
        m_output.declare(arguments);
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

        return printStream(m_output, m_source.capturePath, m_source.captureLimit, [&](StreamSink &sink) {
            Status watched = watch(config, options, sink, context);
            if (watched || !needsLastSlot(watched.error()) || !m_change.allows(watched.error().message))
                return watched;
            options.mayTakeLastSlot = true;
            return watch(config, options, sink, context);
        });
    }

private:
    ConnectionOptions m_connection;
    SourceOptions m_source;
    ChangeOptions m_change;
    OutputOptions m_output;
};

const CommandRegistration<WatchCommand> watchRegistration("watch", QT_TR_NOOP("Show row changes as they happen"));

} // namespace
} // namespace Tusk
