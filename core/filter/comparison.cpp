#include "core/filter/comparison.h"

#include "protocol/replication/time_text.h"

#include <re2/re2.h>

#include <cstring>

namespace Tusk {
namespace {

template <typename Value, typename Sorted>
Truth compareWith(const FilterNode &test, const Value &value, const Sorted &others)
{
    if (test.comparison == FilterNode::Equal) {
        const bool isFound =
            others.size() == 1 ? others.front() == value : std::binary_search(others.begin(), others.end(), value);
        return isFound ? Truth::True : others.size() < test.values->count ? Truth::Unknown : Truth::False;
    }
    if (others.empty())
        return Truth::Unknown;
    const auto order = value <=> others.front();
    return truthOf(test.comparison == FilterNode::Less      ? std::is_lt(order)
                   : test.comparison == FilterNode::AtMost  ? std::is_lteq(order)
                   : test.comparison == FilterNode::Greater ? std::is_gt(order)
                                                            : std::is_gteq(order));
}

Truth compareTime(const FilterNode &test, std::string_view text, const std::vector<qint64> &others)
{
    if (const std::optional<Timestamp> time = parseServerTime(text))
        return compareWith(test, time->micros, others);
    if (others.empty()) // Such as 'infinity', which only equals itself.
        return test.comparison == FilterNode::Equal && compareWith(test, text, test.values->texts) == Truth::True
                   ? Truth::True
                   : Truth::Unknown;
    return compareWith(test, text.starts_with('-') || text.ends_with("BC") ? qint64(INT64_MIN) : qint64(INT64_MAX),
                       others);
}

} // namespace

ValueOrder orderOfType(std::string_view type)
{
    static const std::map<std::string_view, ValueOrder> orders = {
        {"smallint", ValueOrder::Number},
        {"integer", ValueOrder::Number},
        {"bigint", ValueOrder::Number},
        {"numeric", ValueOrder::Number},
        {"real", ValueOrder::Number},
        {"double precision", ValueOrder::Number},
        {"oid", ValueOrder::Number},
        {"boolean", ValueOrder::Boolean},
        {"text", ValueOrder::Text},
        {"character varying", ValueOrder::Text},
        {"name", ValueOrder::Text},
        {"character", ValueOrder::PaddedText},
        {"uuid", ValueOrder::Caseless},
        {"timestamp with time zone", ValueOrder::Moment},
        {"timestamp without time zone", ValueOrder::WallClock},
        {"date", ValueOrder::WallClock}};
    const auto found = orders.find(type);
    return found == orders.end() ? ValueOrder::Untyped : found->second;
}

bool containsText(std::string_view text, std::string_view part)
{
    return part.empty() || (text.size() >= part.size() && memmem(text.data(), text.size(), part.data(), part.size()));
}

Truth compareInteger(const FilterNode &test, qint64 value)
{
    return compareWith(test, value, test.values->integers);
}

Truth compareText(const FilterNode &test, std::string_view text, ValueOrder order)
{
    const FilterValues &values = *test.values;
    if (test.comparison == FilterNode::Contains)
        return truthOf(containsText(text, values.texts.front()));
    if (test.comparison == FilterNode::Matches)
        return truthOf(RE2::PartialMatch({text.data(), text.size()}, *values.pattern));

    switch (order) {
    case ValueOrder::Text: break;
    case ValueOrder::Caseless: return compareWith(test, text, values.lowerCase);
    case ValueOrder::Boolean: return compareWith(test, qint64(text == "t"), values.booleans);
    case ValueOrder::Moment: return compareTime(test, text, values.moments);
    case ValueOrder::WallClock: return compareTime(test, text, values.wallClocks);
    case ValueOrder::PaddedText:
        if (test.comparison == FilterNode::Equal && compareWith(test, text, values.texts) == Truth::True)
            return Truth::True;
        text = text.substr(0, text.find_last_not_of(' ') + 1);
        break;
    case ValueOrder::Name:
        if (test.comparison == FilterNode::Equal && compareWith(test, text, values.folded) == Truth::True)
            return Truth::True;
        break;
    case ValueOrder::Number:
    case ValueOrder::Untyped:
        if (order == ValueOrder::Untyped && !values.areBareNumbers)
            break;
        if (const std::optional<Decimal> number = Decimal::parse(text))
            return compareWith(test, *number, values.numbers);
        if (test.comparison != FilterNode::Equal)
            return Truth::Unknown;
    }
    return compareWith(test, text, values.texts);
}

} // namespace Tusk
