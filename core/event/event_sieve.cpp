#include "core/event/event_sieve.h"

namespace Tusk {

EventSieve::EventSieve(std::shared_ptr<EventMatcher> matcher, Receiver receiver)
    : m_matcher(std::move(matcher)), m_receiver(std::move(receiver)),
      m_keepsTransactions(m_matcher->keepsTransactions())
{}

Status EventSieve::pass(const Record &record, const Event &event, bool isEligible)
{
    const bool matches = isEligible && m_matcher->matches(record, event);
    if (!m_keepsTransactions)
        return matches ? m_receiver(record, event) : Status();
    switch (m_keeper.judge(event, matches)) {
    case TransactionKeeper::Drop: return {};
    case TransactionKeeper::Hold: hold(recordOfEvent(record, event), event); return {};
    case TransactionKeeper::KeepWithHeld: TUSK_CHECK(m_receiver(m_heldRecord, m_heldEvent)); break;
    case TransactionKeeper::Keep: break;
    }
    return m_receiver(record, event);
}

void EventSieve::hold(const Record &record, const Event &event)
{
    m_heldRecord = record;
    m_heldRecord.payload = m_heldPayload.assign(record.payload);
    m_heldEvent = event;
    m_heldEvent.name = m_heldName.assign(event.name);
    m_heldEvent.origin = m_heldOrigin.assign(event.origin);
    m_heldEvent.source = {};
}

Record recordOfEvent(const Record &record, const Event &event)
{
    return event.source.empty() ? record : Record{record.type, event.lsn, record.time, event.source};
}

} // namespace Tusk
