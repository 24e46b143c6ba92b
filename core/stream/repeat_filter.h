#pragma once

#include "core/event/resume_point.h"
#include "protocol/replication/decoder.h"

namespace Tusk {

/// Drops what a new connection sends again: the part of a cut transaction that we already have, and prepared
/// transactions, which a new slot repeats when they commit.
class RepeatFilter
{
public:
    /// Call when a stream starts, with where the last one got to.
    void restart(const ResumePoint &point);

    /// Fails if the repeated part turns out to differ from the first.
    Result<bool> isRepeat(Events events, const ResumePoint &point)
    {
        if (m_state == State::Passing && (events.empty() || events.front().kind != EventKind::BeginPrepare)) [[likely]]
            return false;
        return examine(events, point);
    }

private:
    enum class State { Passing, AwaitingCutTransaction, InCutTransaction, InPreparedTransaction };

    Result<bool> examine(Events events, const ResumePoint &point);

    State m_state = State::Passing;
    ResumePoint m_repeated;
};

} // namespace Tusk
