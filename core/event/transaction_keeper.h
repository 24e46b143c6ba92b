#pragma once

#include "protocol/replication/event.h"

#include <QSet>

namespace Tusk {

/// Decides, event by event, which begins and commits belong to a transaction with a match. Each segment of a streamed
/// transaction is judged alone. Copies are cheap.
class TransactionKeeper
{
public:
    enum Verdict {
        Drop,
        Keep,
        Hold, ///< An opening event, to be kept if a KeepWithHeld comes before the next Hold.
        KeepWithHeld,
    };

    Verdict judge(EventKind kind, quint32 xid, bool isPartial, bool matches);
    Verdict judge(const Event &event, bool matches) { return judge(event.kind, event.xid, event.subXid != 0, matches); }

    /// Whether a transaction with a match has yet to end.
    bool isWaiting() const { return m_isKept || !m_unsettled.isEmpty(); }

private:
    bool m_isHolding = false;
    bool m_isKept = false;
    QSet<quint32> m_unsettled; ///< Streamed or prepared transactions with a match.
};

} // namespace Tusk
