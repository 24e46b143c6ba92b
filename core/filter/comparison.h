#pragma once

#include "core/filter/syntax.h"

namespace Tusk {

/// Ordered so that `and` is the least of two, and `or` the greatest.
enum class Truth { False, Unknown, True };

inline Truth truthOf(bool holds)
{
    return holds ? Truth::True : Truth::False;
}

inline Truth negated(Truth truth)
{
    return Truth(2 - int(truth));
}

/// How a value's text is ordered.
enum class ValueOrder {
    Text,
    PaddedText,
    Caseless,
    Name, ///< A value with no quotes also equals its lower-case form, as in SQL.
    Number,
    Boolean,
    Moment,
    WallClock,
    Untyped, ///< As a number if both sides are plainly numbers, and otherwise as text.
};

/// `type` as format_type() spells it.
ValueOrder orderOfType(std::string_view type);

// These apply a test's operator, but not its negation, to a value that is not NULL.
Truth compareText(const FilterNode &test, std::string_view text, ValueOrder order);
Truth compareInteger(const FilterNode &test, qint64 value);

bool containsText(std::string_view text, std::string_view part);

} // namespace Tusk
