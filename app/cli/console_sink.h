#pragma once

#include "app/cli/console.h"
#include "core/capture/capture_sink.h"
#include "core/event/event_printer.h"

namespace Tusk {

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

} // namespace Tusk
