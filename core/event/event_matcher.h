#pragma once

#include "protocol/replication/plugins.h"

namespace Tusk {

struct BlockSummary;

/// Decides which events are shown. Each thread needs a clone of its own.
class EventMatcher
{
public:
    virtual ~EventMatcher() = default;
    virtual std::shared_ptr<EventMatcher> clone() const = 0;
    virtual bool matches(const Record &record, const Event &event) = 0;
    /// How many of a block's events match, where its summary alone tells.
    virtual std::optional<quint32> countFromSummary(const BlockSummary &) const { return std::nullopt; }
    /// False if a look at a block's undecoded records shows that none of their events matches, gaps aside.
    virtual bool mayMatchIn(std::string_view /*records*/, const PluginSetup &) const { return true; }
    /// Whether the begin and commit of a transaction with a match are to be shown too; see TransactionKeeper.
    virtual bool keepsTransactions() const { return false; }
};

std::shared_ptr<EventMatcher> matchEverything();
/// Leaves out begin, commit, relation and the like, and what `within` does not match.
std::shared_ptr<EventMatcher> matchChanges(std::shared_ptr<EventMatcher> within = matchEverything());
/// What `inner` matches, and each event that opens, closes or settles a transaction.
std::shared_ptr<EventMatcher> withAllTransactions(std::shared_ptr<EventMatcher> inner);
/// The same, but only for the transactions in which `inner` matches something.
std::shared_ptr<EventMatcher> withTheirTransactions(std::shared_ptr<EventMatcher> inner);

} // namespace Tusk
