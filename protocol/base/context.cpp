#include "protocol/base/context.h"

#include <QEventLoop>
#include <QTimer>

namespace Tusk {

CancelToken::CancelToken() : m_state(std::make_shared<State>())
{
    m_state->moveToThread(nullptr); // Whichever thread holds the last copy destroys it.
}

void CancelToken::State::cancel()
{
    std::vector<std::weak_ptr<State>> children;
    {
        const std::lock_guard lock(m_mutex);
        m_cancelled = true;
        children.swap(m_children);
    }
    m_changed.notify_all();
    Q_EMIT woken();
    for (const auto &child : children) {
        if (const auto alive = child.lock())
            alive->cancel();
    }
}

void CancelToken::cancel() const
{
    m_state->cancel();
}

bool CancelToken::isCancelled() const
{
    return m_state->m_cancelled;
}

void CancelToken::wake() const
{
    Q_EMIT m_state->woken();
}

bool CancelToken::sleepFor(std::chrono::microseconds duration) const
{
    std::unique_lock lock(m_state->m_mutex);
    return !m_state->m_changed.wait_for(lock, duration, [this] { return isCancelled(); });
}

CancelToken CancelToken::child() const
{
    CancelToken child;
    const std::lock_guard lock(m_state->m_mutex);
    child.m_state->m_cancelled = isCancelled();
    std::erase_if(m_state->m_children, [](const auto &other) { return other.expired(); });
    m_state->m_children.push_back(child.m_state);
    return child;
}

Context Context::within(std::chrono::milliseconds limit) const
{
    return {token, std::min(deadline, QDeadlineTimer(limit, Qt::PreciseTimer))};
}

Status Context::check() const
{
    if (token.isCancelled())
        return fail(Error::Kind::Cancelled, tr("Cancelled."));
    if (deadline.hasExpired())
        return fail(Error::Kind::TimedOut, tr("The server did not answer in time."));
    return {};
}

Status waitUntil(const std::function<bool()> &ready, const Context &context)
{
    if (ready())
        return {};

    // Any event ends processEvents(), so the timer and the queued call need do nothing.
    QEventLoop loop;
    QTimer alarm;
    alarm.setTimerType(Qt::PreciseTimer);
    QObject::connect(context.token.state(), &CancelToken::State::woken, &alarm, [] {}, Qt::QueuedConnection);
    if (!context.deadline.isForever())
        alarm.start(int(std::min<qint64>(context.deadline.remainingTime() + 1, INT_MAX)));

    while (!ready()) {
        TUSK_CHECK(context.check());
        loop.processEvents(QEventLoop::WaitForMoreEvents);
    }
    return {};
}

} // namespace Tusk
