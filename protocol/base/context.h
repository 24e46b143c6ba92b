#pragma once

#include "protocol/base/result.h"

#include <QDeadlineTimer>
#include <QObject>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

namespace Tusk {

using namespace std::chrono_literals;

/// Lets any thread cancel work on another, or wake it to look at a command. Copies share one state.
class CancelToken
{
public:
    class State;

    CancelToken();

    void cancel() const;
    bool isCancelled() const;
    /// Makes a wait look at its condition again.
    void wake() const;
    /// False if cancelled before the time was up.
    bool sleepFor(std::chrono::microseconds duration) const;
    /// A token that is cancelled with this one, and can be cancelled alone.
    CancelToken child() const;

    const State *state() const { return m_state.get(); }

private:
    std::shared_ptr<State> m_state;
};

class CancelToken::State : public QObject
{
    Q_OBJECT

Q_SIGNALS:
    void woken();

private:
    friend class CancelToken;
    void cancel();

    std::atomic<bool> m_cancelled = false;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::vector<std::weak_ptr<State>> m_children;
};

/// The limits of one operation.
struct Context
{
    CancelToken token;
    QDeadlineTimer deadline = QDeadlineTimer::Forever;

    /// The same, but ending after `limit` at the latest.
    Context within(std::chrono::milliseconds limit) const;
    /// Fails once cancelled or past the deadline.
    Status check() const;
};

/// The one way to wait on a worker thread: serves this thread's sockets until `ready` holds, the deadline passes or
/// the token is cancelled. Never call it on the GUI thread.
Status waitUntil(const std::function<bool()> &ready, const Context &context);

} // namespace Tusk
