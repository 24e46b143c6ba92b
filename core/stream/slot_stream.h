#pragma once

#include "core/stream/preflight.h"
#include "protocol/replication/replication_connection.h"

namespace Tusk {

class StreamGuard;

/// A replication connection and the slot that it holds.
struct SlotStream
{
    /// Connects. The slot's name is one of ours unless the plan consumes.
    static Result<SlotStream> connect(const WatchPlan &plan, const Context &context);

    std::unique_ptr<ReplicationConnection> connection;
    QString slot;
    Lsn start; ///< The slot has every commit from here on.
};

/// Frees the WAL that a watch retains without ever reporting a flush position: it makes a fresh temporary slot while
/// the old one streams, for the watch to switch to between two transactions.
class HandOver
{
public:
    /// Starts one, or moves it on without waiting. A failed attempt is dropped, for a later call to start again.
    void advance(const WatchPlan &plan, bool wanted, StreamGuard &guard, const Context &context);
    /// Whether the new slot has everything after `boundary`.
    bool isReadyAt(Lsn boundary) const { return m_next && m_next->start && boundary >= m_next->start; }
    bool isWaitingForServer() const { return m_next && !m_next->start; }
    SlotStream take() { return *std::exchange(m_next, std::nullopt); }

private:
    std::optional<SlotStream> m_next;
    QDeadlineTimer m_nextAttempt{0};
};

} // namespace Tusk
