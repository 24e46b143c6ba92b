#include "app/cli/change_options.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "app/options/source_options.h"
#include "core/capture/capture_sink.h"
#include "core/event/event_printer.h"
#include "core/stream/watch_preview.h"

namespace Tusk {
namespace {

/// Prints a stream, and records it too when there is a capture.
class ConsoleSink : public StreamSink
{
public:
    ConsoleSink(EventPrinter &printer, CaptureSink *capture) : m_printer(printer), m_capture(capture) {}

    Result<ResumePoint> begin(const SourceInfo &source) override
    {
        return m_capture ? m_capture->begin(source) : ResumePoint();
    }
    Status makeDurable(Lsn position) override { return m_capture->makeDurable(position); }
    bool isFull() const override { return m_printer.isFull(); }
    void notice(const QString &text) override { say(text); }

    Status add(const Record &record, Events events) override
    {
        if (m_capture)
            TUSK_CHECK(m_capture->add(record, events));
        return m_printer.print(record, events);
    }

    Status flush() override
    {
        if (m_capture)
            TUSK_CHECK(m_capture->flush());
        return m_printer.flush();
    }

    void sampled(const StreamSample &sample) override
    {
        if (m_capture)
            m_capture->sampled(sample);
    }

    void stateChanged(StreamState state, const QString &detail) override
    {
        if (state == StreamState::Streaming)
            say(tr("ready: %1").arg(detail));
        else if (state == StreamState::WaitingForSlot)
            say(tr("waiting: %1 Ctrl-C cancels.").arg(detail));
        else if (state == StreamState::Reconnecting)
            say(tr("reconnecting: %1").arg(detail));
    }

private:
    EventPrinter &m_printer;
    CaptureSink *m_capture;
};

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
