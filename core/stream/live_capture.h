#pragma once

#include "core/capture/capture_writer.h"
#include "core/server/worker.h"
#include "core/stream/watch.h"

namespace Tusk {

/// A watch that records into a capture on a thread of its own, for the window. It stops with this object.
class LiveCapture : public QObject
{
    Q_OBJECT

public:
    /// With no path the capture is a private file. With no limit, it has that of the preferences.
    LiveCapture(const ConnectionConfig &config, const WatchOptions &options, const QString &path,
                CaptureLimit limit = {});
    /// Records whatever `produce` gives to the sink. It runs on another thread, so it captures by value.
    using Producer = std::function<Status(StreamSink &, const Context &)>;
    explicit LiveCapture(Producer produce, const QString &path = {}, CaptureLimit limit = {});

    /// ended() follows.
    void stop() { m_worker.token().cancel(); }

Q_SIGNALS:
    void began(const Tusk::CapturePtr &capture);
    void stateChanged(Tusk::StreamState state, const QString &detail);
    void noticed(const QString &text);
    /// Follows the notice that the server passed over changes that are older than their publication.
    void changesSkipped();
    void sampled(const Tusk::StreamSample &sample);
    /// See ChangeFeed.
    void tablesChanged(const QStringList &tables);
    void ended(const std::optional<Tusk::Error> &error);

private:
    class Sink;

    Worker m_worker;
};

} // namespace Tusk
