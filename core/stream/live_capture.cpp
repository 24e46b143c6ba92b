#include "core/stream/live_capture.h"

#include "core/capture/capture_sink.h"
#include "core/settings/preferences.h"
#include "core/stream/changed_tables.h"
#include "platform/desktop.h"

#include <QPointer>

namespace Tusk {

class LiveCapture::Sink : public CaptureSink
{
public:
    Sink(QString path, CaptureLimit limit, LiveCapture *owner) : CaptureSink(std::move(path), limit), m_owner(owner) {}

    Result<ResumePoint> begin(const SourceInfo &source) override
    {
        TUSK_TRY(point, CaptureSink::begin(source));
        tell(&LiveCapture::began, capture());
        return point;
    }

    Status add(const Record &record, Events events) override
    {
        for (const Event &event : events)
            m_tables.note(event);
        return CaptureSink::add(record, events);
    }

    Status flush() override
    {
        if (const QStringList tables = m_tables.takeCommitted(); !tables.isEmpty())
            tell(&LiveCapture::tablesChanged, tables);
        return CaptureSink::flush();
    }

    void stateChanged(StreamState state, const QString &detail) override
    {
        tell(&LiveCapture::stateChanged, state, detail);
    }
    void notice(const QString &text) override { tell(&LiveCapture::noticed, text); }

    void serverWarned(const Error &warning) override
    {
        CaptureSink::serverWarned(warning);
        if (lacksPublication(warning))
            tell(&LiveCapture::changesSkipped);
    }

    void sampled(const StreamSample &sample) override
    {
        CaptureSink::sampled(sample);
        tell(&LiveCapture::sampled, sample);
    }

private:
    /// Emits on the main thread, where it is safe to ask whether the owner still lives.
    template <typename Signal, typename... Arguments>
    void tell(Signal signal, const Arguments &...arguments)
    {
        QMetaObject::invokeMethod(QCoreApplication::instance(), [owner = m_owner, signal, arguments...] {
            if (owner)
                (owner->*signal)(arguments...);
        });
    }

    const QPointer<LiveCapture> m_owner;
    ChangedTables m_tables;
};

LiveCapture::LiveCapture(const ConnectionConfig &config, const WatchOptions &options, const QString &path,
                         CaptureLimit limit)
    : LiveCapture(
          [config, options](StreamSink &sink, const Context &context) { return watch(config, options, sink, context); },
          path, limit)
{}

LiveCapture::LiveCapture(Producer produce, const QString &path, CaptureLimit limit)
{
    if (limit.bytes == 0)
        limit.bytes = Preferences::current().captureLimit;
    const auto run = [sink = std::make_shared<Sink>(path, limit, this), produce = std::move(produce),
                      token = m_worker.token()]() -> Status {
        Platform::yieldToWindow();
        Status watched = produce(*sink, {token});
        TUSK_CHECK(sink->close());
        return watched;
    };
    whenDone(m_worker.run(run), this,
             [this](const Status &status) { Q_EMIT ended(status ? std::nullopt : std::optional(status.error())); });
}

} // namespace Tusk
