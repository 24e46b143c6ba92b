#include "core/event/transaction_keeper.h"

namespace Tusk {

TransactionKeeper::Verdict TransactionKeeper::judge(EventKind kind, quint32 xid, bool isPartial, bool matches)
{
    const auto is = [kind](quint32 kinds) { return (kindMask(kind) & kinds) != 0; };
    if (is(OpeningKinds)) {
        m_isKept = matches;
        m_isHolding = !matches;
        return matches ? Keep : Hold;
    }
    if (is(OutcomeKinds)) {
        const bool settles = kind != EventKind::StreamPrepare && !isPartial;
        return (settles ? m_unsettled.remove(xid) : m_unsettled.contains(xid)) || matches ? Keep : Drop;
    }
    m_isKept = m_isKept || (matches && (m_isHolding || is(RowKinds)));
    const Verdict kept = matches && std::exchange(m_isHolding, false) ? KeepWithHeld : Keep;
    if (!is(ClosingKinds))
        return matches ? kept : Drop;

    m_isHolding = false;
    if (m_isKept && kind != EventKind::Commit)
        m_unsettled.insert(xid);
    return std::exchange(m_isKept, false) || matches ? kept : Drop;
}

} // namespace Tusk
