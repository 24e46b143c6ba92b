#include "core/filter/filter_matcher.h"

#include "core/event/event_text.h"
#include "core/filter/block_pruning.h"
#include "core/filter/comparison.h"
#include "core/filter/json_path.h"

namespace Tusk {
namespace {

/// A node, with what it has learnt of the relation that it saw last.
struct BoundNode
{
    explicit BoundNode(const FilterNode &of) : node(&of), children(of.children.begin(), of.children.end()) {}

    /// False if the relation has no such column.
    bool bind(const Relation &relation)
    {
        if (std::exchange(serial, relation.serial) != relation.serial) {
            const std::optional<size_t> found = findFilterColumn(*node, relation);
            hasColumn = found.has_value();
            column = found.value_or(0);
            order = hasColumn ? orderOfType(relation.columns[column].type) : ValueOrder::Text;
        }
        return hasColumn;
    }

    const FilterNode *node;
    std::vector<BoundNode> children;
    quint64 serial = 0;
    bool hasColumn = false;
    size_t column = 0;
    ValueOrder order = ValueOrder::Text;
};

Truth finished(const FilterNode &test, Truth truth)
{
    return test.isNegated ? negated(truth) : truth;
}

/// For a field that is NULL, or that the event does not have.
Truth testNull(const FilterNode &test)
{
    return test.comparison == FilterNode::IsNull ? truthOf(!test.isNegated) : Truth::Unknown;
}

Truth testText(const FilterNode &test, std::string_view text, ValueOrder order)
{
    return finished(test, test.comparison == FilterNode::IsNull ? Truth::False : compareText(test, text, order));
}

/// Zero stands for none.
Truth testInteger(const FilterNode &test, qint64 value)
{
    if (value == 0 && test.field != FilterField::Size)
        return testNull(test);
    return finished(test, test.comparison == FilterNode::IsNull ? Truth::False : compareInteger(test, value));
}

Truth testTable(const FilterNode &test, const Relation &relation)
{
    if (test.field == FilterField::Schema)
        return testText(test, relation.schema, ValueOrder::Name);
    if (test.comparison != FilterNode::Equal)
        return testText(test, relation.name, ValueOrder::Name);
    return finished(test, std::max(compareText(test, relation.name, ValueOrder::Name),
                                   compareText(test, relation.qualifiedName(), ValueOrder::Name)));
}

Truth wasChanged(const Event &event, size_t column)
{
    if (event.kind != EventKind::Update || event.after[column].state == Cell::Unchanged)
        return Truth::False;
    const bool knowsBoth = !event.before.empty() && event.before[column].isKnown() && event.after[column].isKnown();
    return knowsBoth ? truthOf(isChanged(event, column)) : Truth::Unknown;
}

bool holdsText(const Event &event, std::string_view text)
{
    const auto holds = [text](const Cell &cell) { return cell.state == Cell::Value && containsText(cell.text, text); };
    if (event.is(RowKinds))
        return std::ranges::any_of(event.after, holds) || std::ranges::any_of(event.before, holds);
    return event.kind != EventKind::Type && (containsText(event.content, text) || containsText(event.name, text));
}

class FilterMatcher final : public EventMatcher
{
public:
    explicit FilterMatcher(std::shared_ptr<const FilterNode> root) : m_root(std::move(root)), m_bound(*m_root) {}

    std::shared_ptr<EventMatcher> clone() const override { return std::make_shared<FilterMatcher>(m_root); }

    bool matches(const Record &record, const Event &event) override
    {
        return event.kind == EventKind::Gap || evaluate(m_bound, record, event) == Truth::True;
    }

    std::optional<quint32> countFromSummary(const BlockSummary &block) const override
    {
        return mayMatchSummary(*m_root, block) ? std::nullopt : std::optional<quint32>(0);
    }

    bool mayMatchIn(std::string_view records, const PluginSetup &plugin) const override
    {
        return mayMatchBytes(*m_root, records, plugin);
    }

private:
    Truth evaluate(BoundNode &bound, const Record &record, const Event &event)
    {
        const FilterNode &node = *bound.node;
        const auto inner = [&] { return evaluate(bound.children.front(), record, event); };
        switch (node.type) {
        case FilterNode::And:
        case FilterNode::Or: {
            const Truth decisive = truthOf(node.type == FilterNode::Or);
            Truth truth = negated(decisive);
            for (BoundNode &child : bound.children) {
                const Truth each = evaluate(child, record, event);
                if (each == decisive)
                    return decisive;
                truth = each == Truth::Unknown ? each : truth;
            }
            return truth;
        }
        case FilterNode::Not: return negated(inner());
        case FilterNode::IsTrue: return truthOf(inner() == Truth::True);
        case FilterNode::IsFalse: return truthOf(inner() == Truth::False);
        case FilterNode::IsUnknown: return truthOf(inner() == Truth::Unknown);
        case FilterNode::Search: return truthOf(holdsText(event, node.values->texts.front()));
        case FilterNode::Changed: return testChanged(bound, event);
        case FilterNode::Test: break;
        }
        return node.isOnColumn() ? testColumn(bound, event) : testField(node, record, event);
    }

    static Truth testChanged(BoundNode &bound, const Event &event)
    {
        if (!event.is(RowKinds))
            return Truth::Unknown;
        if (!bound.node->column.empty())
            return bound.bind(*event.relation) ? wasChanged(event, bound.column) : Truth::Unknown;
        Truth truth = Truth::False;
        for (size_t column = 0; column < event.after.size(); ++column)
            truth = std::max(truth, wasChanged(event, column));
        return truth;
    }

    Truth testField(const FilterNode &test, const Record &record, const Event &event)
    {
        const bool isNotification = event.kind == EventKind::Notify;
        const auto textIf = [&test](bool isThere, std::string_view text) {
            return isThere ? testText(test, text, ValueOrder::Name) : testNull(test);
        };
        switch (test.field) {
        case FilterField::Kind: return testText(test, kindName(event.kind), ValueOrder::Caseless);
        case FilterField::Xid: return testInteger(test, event.xid);
        case FilterField::Lsn: return testInteger(test, qint64(event.lsn.value));
        case FilterField::Time: return testInteger(test, timeOf(record, event).micros);
        case FilterField::Size: return testInteger(test, qint64(sizeOf(record, event)));
        case FilterField::Pid: return testInteger(test, isNotification ? event.id : 0);
        case FilterField::Origin: return textIf(!event.origin.empty(), event.origin);
        case FilterField::Prefix: return textIf(event.kind == EventKind::Message, event.name);
        case FilterField::Channel: return textIf(isNotification, event.name);
        case FilterField::Payload:
            return event.is(kindMask(EventKind::Notify, EventKind::Message, EventKind::Raw))
                       ? testValue(test, event.content, ValueOrder::Untyped)
                       : testNull(test);
        default: break;
        }
        if (event.relation)
            return testTable(test, *event.relation);
        Truth truth = event.truncated.empty() ? testNull(test) : Truth::False;
        for (const Relation *relation : event.truncated)
            truth = std::max(truth, testTable(test, *relation));
        return truth;
    }

    Truth testColumn(BoundNode &bound, const Event &event)
    {
        const FilterNode &test = *bound.node;
        if (!event.is(RowKinds) || !bound.bind(*event.relation))
            return Truth::Unknown;
        const bool asksState = test.comparison == FilterNode::IsUnchanged;
        std::optional<Truth> truth;
        for (const auto &[cells, other] :
             {std::pair(event.after, FilterField::Before), {event.before, FilterField::After}}) {
            if (cells.empty() || test.field == other)
                continue;
            const Cell &cell = cells[bound.column];
            if (!cell.isKnown() && !(asksState && cell.state == Cell::Unchanged))
                continue;
            const Truth each = asksState                  ? finished(test, truthOf(cell.state == Cell::Unchanged))
                               : cell.state == Cell::Null ? testNull(test)
                               : cell.isUndecoded && test.comparison != FilterNode::IsNull
                                   ? Truth::Unknown
                                   : testValue(test, cell.text, bound.order);
            truth = std::max(truth.value_or(Truth::False), each);
        }
        return truth.value_or(Truth::Unknown);
    }

    Truth testValue(const FilterNode &test, std::string_view text, ValueOrder order)
    {
        if (test.jsonPath.empty())
            return testText(test, text, order);
        const JsonPathReader::Value value = m_json.find(text, test.jsonPath);
        switch (value.type) {
        case JsonPathReader::Value::NotJson: return Truth::Unknown;
        case JsonPathReader::Value::Null: return testNull(test);
        case JsonPathReader::Value::Number:
            if (test.values && !test.values->numbers.empty())
                return testText(test, value.text, ValueOrder::Number);
            break;
        case JsonPathReader::Value::Other: break;
        }
        return testText(test, value.text, ValueOrder::Untyped);
    }

    std::shared_ptr<const FilterNode> m_root;
    BoundNode m_bound;
    JsonPathReader m_json;
};

} // namespace

std::shared_ptr<EventMatcher> makeFilterMatcher(std::shared_ptr<const FilterNode> root)
{
    return std::make_shared<FilterMatcher>(std::move(root));
}

std::optional<size_t> findFilterColumn(const FilterNode &node, const Relation &relation)
{
    auto found = std::ranges::find(relation.columns, node.column, &Column::name);
    if (found == relation.columns.end() && !node.isColumnQuoted) {
        found = std::ranges::find_if(relation.columns, [&node](const Column &column) {
            return qstricmp(column.name.c_str(), node.column.c_str()) == 0;
        });
    }
    return found == relation.columns.end() ? std::nullopt : std::optional<size_t>(found - relation.columns.begin());
}

} // namespace Tusk
