#include "core/stream/repeat_filter.h"

namespace Tusk {

void RepeatFilter::restart(const ResumePoint &point)
{
    m_state = point.isInsideTransaction() ? State::AwaitingCutTransaction : State::Passing;
}

Result<bool> RepeatFilter::examine(Events events, const ResumePoint &point)
{
    if (events.empty())
        return false;
    const Event &event = events.front();
    if (m_state == State::InPreparedTransaction) {
        if (event.kind == EventKind::Prepare)
            m_state = State::Passing;
        return true;
    }
    if (event.kind == EventKind::BeginPrepare && point.prepared.contains(event.xid)) {
        m_state = State::InPreparedTransaction;
        return true;
    }
    if (m_state == State::AwaitingCutTransaction && event.is(kindMask(EventKind::Begin, EventKind::BeginPrepare)))
        m_state = event.xid == point.openXid ? State::InCutTransaction : State::Passing;
    if (m_state != State::InCutTransaction)
        return false;

    for (const Event &each : events)
        m_repeated.advance(each);
    if (m_repeated.isInsideTransaction() && m_repeated.openCount < point.openCount)
        return true;
    m_state = State::Passing;
    if (m_repeated.openCount != point.openCount || m_repeated.lastLsn != point.lastLsn)
        return fail(Error::Kind::Protocol,
                    tr("After reconnecting, transaction %1 came with other changes than before.").arg(point.openXid));
    return true;
}

} // namespace Tusk
