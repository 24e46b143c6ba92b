#include "core/filter/block_pruning.h"

#include "core/filter/comparison.h"

namespace Tusk {
namespace {

template <typename Leaf>
bool mayHold(const FilterNode &node, const Leaf &leafMayHold)
{
    const auto child = [&](const FilterNode &each) { return mayHold(each, leafMayHold); };
    switch (node.type) {
    case FilterNode::And:
    case FilterNode::IsTrue: return std::ranges::all_of(node.children, child);
    case FilterNode::Or: return std::ranges::any_of(node.children, child);
    case FilterNode::Search:
    case FilterNode::Test: return node.isNegated || !node.values || leafMayHold(node);
    default: return true;
    }
}

bool mayLieIn(const FilterNode &test, qint64 low, qint64 high)
{
    const std::vector<qint64> &values = test.values->integers;
    if (test.comparison != FilterNode::Equal)
        return compareInteger(test, low) == Truth::True || compareInteger(test, high) == Truth::True;
    const auto first = std::ranges::lower_bound(values, low);
    return first != values.end() && *first <= high;
}

bool mayBeNamed(const std::vector<std::string> &names, quint64 bits)
{
    return std::ranges::any_of(names, [bits](std::string_view name) {
        // Any dot may be the one after the schema.
        for (size_t start = 0; !(BlockSummary::nameBit(name.substr(start)) & bits);) {
            if (start = name.find('.', start) + 1; start == 0)
                return false;
        }
        return true;
    });
}

/// Whether only this very text equals the value, whatever the column's type.
bool hasOneSpelling(const FilterValues &values)
{
    return values.numbers.empty() && values.booleans.empty() && values.wallClocks.empty();
}

} // namespace

bool mayMatchSummary(const FilterNode &node, const BlockSummary &block)
{
    return (block.kinds & kindMask(EventKind::Gap)) || mayHold(node, [&block](const FilterNode &test) {
               if (test.type == FilterNode::Search)
                   return true;
               switch (test.field) {
               case FilterField::Xid: return mayLieIn(test, block.xid.low, block.xid.high);
               case FilterField::Lsn: return mayLieIn(test, qint64(block.lsn.low.value), qint64(block.lsn.high.value));
               case FilterField::Time: return mayLieIn(test, block.time.low.micros, block.time.high.micros);
               case FilterField::Table:
               case FilterField::Channel:
                   return test.comparison != FilterNode::Equal || mayBeNamed(test.values->texts, block.tables) ||
                          mayBeNamed(test.values->folded, block.tables);
               case FilterField::Kind:
                   for (int kind = 0; kind < EventKindCount; ++kind) {
                       if ((block.kinds & kindMask(kind)) &&
                           compareText(test, kindName(EventKind(kind)), ValueOrder::Caseless) == Truth::True)
                           return true;
                   }
                   return false;
               default: return true;
               }
           });
}

bool mayMatchBytes(const FilterNode &node, std::string_view records, const PluginSetup &plugin)
{
    constexpr size_t MostSearches = 8; // More would take longer than decoding.
    const auto mayOccur = [&](std::string_view text) {
        return !plugin.sendsVerbatim(text) || containsText(records, text);
    };
    return mayHold(node, [&](const FilterNode &test) {
        const FilterValues &values = *test.values;
        if (test.type == FilterNode::Search)
            return mayOccur(values.texts.front());
        if ((!test.isOnColumn() && test.field != FilterField::Payload) || !test.jsonPath.empty())
            return true;
        if (test.comparison == FilterNode::Contains)
            return mayOccur(values.texts.front());
        return test.comparison != FilterNode::Equal || !hasOneSpelling(values) || values.count > MostSearches ||
               std::ranges::any_of(values.texts, mayOccur) ||
               (values.lowerCase != values.texts && std::ranges::any_of(values.lowerCase, mayOccur));
    });
}

} // namespace Tusk
