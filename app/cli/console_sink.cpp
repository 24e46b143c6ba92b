#include "app/cli/console_sink.h"

#include "app/cli/console.h"
#include "app/cli/table_output.h"

namespace Tusk {
namespace {

class ConsoleSink : public StreamSink
{
public:
    ConsoleSink(EventPrinter &printer, CaptureSink *capture) : m_printer(printer), m_capture(capture) {}

    Result<ResumePoint> begin(const SourceInfo &source) override
    {
        m_printer.begin(source);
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

} // namespace

Result<ExitStatus> printStream(const OutputOptions &output, const QString &capturePath, CaptureLimit limit,
                               const std::function<Status(StreamSink &)> &produce)
{
    EventPrinter printer(output.makeFormat(), TableOutput::destination(), output.count, output.matcher());
    CaptureSink capture(capturePath, limit);
    ConsoleSink sink(printer, capturePath.isEmpty() ? nullptr : &capture);
    const Status produced = produce(sink);
    const CapturePtr recorded = capture.capture();
    TUSK_CHECK(capture.close());
    TUSK_CHECK(produced);
    TUSK_CHECK(printer.finish());
    for (const QString &note : printer.notes() + (recorded ? recorded->caveats() : QStringList()))
        say(note);
    return ExitStatus::Done;
}

} // namespace Tusk
