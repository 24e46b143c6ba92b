#pragma once

#include "core/stream/repeat_filter.h"
#include "core/stream/slot_stream.h"
#include "core/stream/stream_guard.h"

namespace Tusk {

/// What a watch carries from one connection to the next.
struct WatchProgress
{
    ResumePoint point;
    qint64 events = 0;
    Timestamp lastHeard;
    Lsn caughtUpAt;                                  ///< For untilCaughtUp.
    std::chrono::steady_clock::time_point flushedBy; ///< By then every commit before `caughtUpAt` is on disk.
    QDeadlineTimer endTime = QDeadlineTimer::Forever;
};

/// Moves one stream's messages into the sink, and answers the server, until the watch ends or the stream fails.
class StreamPump
{
public:
    StreamPump(const WatchPlan &plan, const WatchOptions &options, StreamSink &sink, StreamGuard &guard,
               WatchProgress &progress);

    Status start(SlotStream stream, const Context &context);
    Status run(const Context &context);
    /// Adds a record of our own, such as a gap.
    Status insert(Record::Type type, Lsn lsn, const QByteArray &payload);

private:
    Status pump(const Context &context);
    Status drain();
    Status deliver(const Record &record);
    Status attend(const Context &context);
    Status secure();
    Status finish();
    void report();
    bool isPastEnd(const Event &event) const;
    bool isFinished() const;
    bool canSwitch() const;

    const WatchPlan &m_plan;
    const WatchOptions &m_options;
    StreamSink &m_sink;
    StreamGuard &m_guard;
    WatchProgress &m_progress;
    const bool m_consumes;

    SlotStream m_stream;
    std::unique_ptr<Decoder> m_decoder;
    RepeatFilter m_repeats;
    HandOver m_handOver;
    StreamGuard::Findings m_findings;
    qint64 m_pollsSeen = 0;

    Lsn m_keepalive;
    Lsn m_durable;
    Lsn m_acknowledged;
    qint64 m_durableEvents = 0;
    std::optional<double> m_commitLag;
    bool m_passedEnd = false;
    QDeadlineTimer m_nextReport{0};
    QDeadlineTimer m_nextSync{0};
    QDeadlineTimer m_nextIdleSync{0};
};

} // namespace Tusk
