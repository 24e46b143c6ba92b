#include "core/event/event_matcher.h"

#include "core/capture/block_summary.h"

namespace Tusk {
namespace {

class EverythingMatcher : public EventMatcher
{
    std::shared_ptr<EventMatcher> clone() const override { return matchEverything(); }
    bool matches(const Record &, const Event &) override { return true; }
    std::optional<quint32> countFromSummary(const BlockSummary &block) const override { return block.events; }
};

class ChangesMatcher : public EventMatcher
{
public:
    explicit ChangesMatcher(std::shared_ptr<EventMatcher> within) : m_within(std::move(within)) {}

    std::shared_ptr<EventMatcher> clone() const override { return matchChanges(m_within->clone()); }

    bool matches(const Record &record, const Event &event) override
    {
        return !event.is(FramingKinds) && m_within->matches(record, event);
    }

    std::optional<quint32> countFromSummary(const BlockSummary &block) const override
    {
        const std::optional<quint32> count = m_within->countFromSummary(block);
        return count == block.events ? block.events - block.framingEvents : count == 0 ? count : std::nullopt;
    }

    bool mayMatchIn(std::string_view records, const PluginSetup &plugin) const override
    {
        return m_within->mayMatchIn(records, plugin);
    }

private:
    std::shared_ptr<EventMatcher> m_within;
};

class TransactionsMatcher : public EventMatcher
{
public:
    TransactionsMatcher(std::shared_ptr<EventMatcher> inner, bool takesAll)
        : m_inner(std::move(inner)), m_takesAll(takesAll)
    {}

    std::shared_ptr<EventMatcher> clone() const override
    {
        return std::make_shared<TransactionsMatcher>(m_inner->clone(), m_takesAll);
    }

    bool matches(const Record &record, const Event &event) override
    {
        return (m_takesAll && event.is(BoundaryKinds)) || m_inner->matches(record, event);
    }

    std::optional<quint32> countFromSummary(const BlockSummary &block) const override
    {
        const std::optional<quint32> count = m_inner->countFromSummary(block);
        return m_takesAll && count == block.events ? count : std::nullopt;
    }

    bool keepsTransactions() const override { return !m_takesAll; }

private:
    std::shared_ptr<EventMatcher> m_inner;
    bool m_takesAll;
};

} // namespace

std::shared_ptr<EventMatcher> withAllTransactions(std::shared_ptr<EventMatcher> inner)
{
    return std::make_shared<TransactionsMatcher>(std::move(inner), true);
}

std::shared_ptr<EventMatcher> withTheirTransactions(std::shared_ptr<EventMatcher> inner)
{
    return std::make_shared<TransactionsMatcher>(std::move(inner), false);
}

std::shared_ptr<EventMatcher> matchEverything()
{
    return std::make_shared<EverythingMatcher>();
}

std::shared_ptr<EventMatcher> matchChanges(std::shared_ptr<EventMatcher> within)
{
    return std::make_shared<ChangesMatcher>(std::move(within));
}

} // namespace Tusk
