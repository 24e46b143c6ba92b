#pragma once

#include "core/event/event_matcher.h"
#include "core/event/transaction_keeper.h"

namespace Tusk {

/// Applies a matcher to events as they pass, holding a begin back until its transaction turns out to match.
class EventSieve
{
public:
    using Receiver = std::function<Status(const Record &, const Event &)>;

    EventSieve(std::shared_ptr<EventMatcher> matcher, Receiver receiver);

    /// An event that is not `isEligible` counts as no match.
    Status pass(const Record &record, const Event &event, bool isEligible = true);
    bool isWaiting() const { return m_keeper.isWaiting(); }

private:
    void hold(const Record &record, const Event &event);

    std::shared_ptr<EventMatcher> m_matcher;
    Receiver m_receiver;
    bool m_keepsTransactions;
    TransactionKeeper m_keeper;
    Record m_heldRecord;
    Event m_heldEvent;
    std::string m_heldPayload;
    std::string m_heldName;
    std::string m_heldOrigin;
};

/// The event's own part of a message that holds a whole transaction, as a message that decodes alone.
Record recordOfEvent(const Record &record, const Event &event);

} // namespace Tusk
