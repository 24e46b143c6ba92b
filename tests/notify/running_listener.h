#pragma once

#include "core/server/worker.h"
#include "core/stream/watch.h"
#include "tests/support/eventually.h"
#include "tests/support/test.h"

#include <atomic>

namespace Tusk::Testing {

/// Runs a listener on a thread of its own, and keeps what it delivers.
class RunningListener : private StreamSink
{
public:
    struct Heard
    {
        bool isGap = false;
        bool recovered = false;
        QString channel;
        QString text; ///< The payload, or a gap's reason.
        Timestamp since;
        Timestamp time;
    };

    /// Returns once it is ready.
    explicit RunningListener(std::function<Status(StreamSink &, const Context &)> run);
    ~RunningListener() override;

    QList<Heard> heard() const;
    QStringList payloads() const;
    QList<Heard> gaps() const;
    /// Cancels it, and waits for its result.
    Status stop();

    std::atomic<int> readyCount = 0;
    std::atomic<int> lossCount = 0;
    std::atomic<bool> isStuck = false; ///< While set, the sink takes nothing, like a pipe that nobody reads.

private:
    Status add(const Record &record, Events events) override;
    void stateChanged(StreamState state, const QString &detail) override;

    mutable std::mutex m_mutex;
    QList<Heard> m_heard;
    Worker m_worker;
    QFuture<Status> m_result;
};

} // namespace Tusk::Testing
