#pragma once

#include "core/server/worker.h"
#include "core/stream/preflight.h"

namespace Tusk {

struct StreamPoll;
namespace Platform {
class SocketBreaker;
}

/// Watches over one stream from a second connection and thread, so that the server stays safe even while the
/// stream's own thread is stuck in its sink. It also takes the samples for the charts.
class StreamGuard
{
public:
    /// `streamToken` is woken at each poll.
    StreamGuard(const WatchPlan &plan, const WatchOptions &options, StreamSink &sink, CancelToken streamToken);
    ~StreamGuard();

    /// From now on this is the stream's slot and socket.
    void guard(const QString &slot, qintptr socket);
    /// Until guard() is called, this connection makes or holds the slot that the stream is to use. That keeps WAL too.
    void guardNext(const QString &slot, Connection &connection);
    void progress(Lsn received, qint64 events, std::optional<double> commitLag);

    /// Consume may report a position only after synchronous_standby_names was seen not to match us,
    /// later than the position was received: then no commit can be waiting on that report.
    void proposeAcknowledgement(Lsn position);

    struct Findings
    {
        std::optional<Error> verdict; ///< Why the stream was broken off.
        bool wantsHandOver = false;
        bool isUrgent = false;
        bool isSourceGone = false; ///< The slot that we copied keeps no WAL any more.
        bool isBlind = false;      ///< The last poll failed, as it does when the server shuts down.
        Lsn approved;
        Lsn server;
        std::chrono::steady_clock::time_point polledAt;
    };
    Findings findings() const;
    /// Goes up at each poll.
    qint64 pollCount() const { return m_pollCount; }

private:
    struct NextSlot
    {
        QString name;
        std::unique_ptr<Platform::SocketBreaker> socket;
        Canceller creation;
    };

    void run();
    void releaseNext();
    Status poll(ConnectionPtr &connection);
    void judge(const StreamPoll &poll, const QString &applicationName);
    void condemn(Error verdict);

    const WatchPlan m_plan;
    const bool m_mayTakeLastSlot;
    StreamSink &m_sink;
    const CancelToken m_streamToken;
    const Context m_context;
    std::atomic<qint64> m_pollCount = 0;

    mutable std::mutex m_mutex;
    Findings m_findings;
    QString m_slot;
    std::unique_ptr<Platform::SocketBreaker> m_socket;
    NextSlot m_next;
    Lsn m_proposed;
    StreamSample m_sample;
    QString m_lastWait;
    QDeadlineTimer m_releaseDeadline = QDeadlineTimer::Forever;

    Worker m_worker;
    QFuture<bool> m_running;
};

} // namespace Tusk
