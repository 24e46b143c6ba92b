#pragma once

#include "core/filter/decimal.h"
#include "core/filter/lexer.h"

#include <memory>
#include <vector>

namespace re2 {
class RE2;
}

namespace Tusk {

enum class FilterField {
    Kind,
    Schema,
    Table,
    Xid,
    Lsn,
    Time,
    Size,
    Origin,
    Prefix,
    Channel,
    Pid,
    Payload,
    Before,
    After,
    Row
};

/// In the order of FilterField.
const QStringList &filterFieldNames();

/// The values that a field is compared with, as each type would read them. Each list is sorted, and leaves out the
/// values that its type cannot read.
struct FilterValues
{
    size_t count = 0;
    bool areBareNumbers = true;
    std::vector<std::string> texts;
    std::vector<std::string> folded; ///< As `texts`, with those that had no quotes in lower case.
    std::vector<std::string> lowerCase;
    std::vector<Decimal> numbers; ///< These point into `texts`.
    std::vector<qint64> booleans;
    std::vector<qint64> moments;
    std::vector<qint64> wallClocks;
    std::vector<qint64> integers; ///< For the fields that are whole numbers, in the field's own unit.
    std::shared_ptr<const re2::RE2> pattern;
};

struct FilterNode
{
    enum Type { And, Or, Not, IsTrue, IsFalse, IsUnknown, Search, Changed, Test };
    enum Operator { Equal, Less, AtMost, Greater, AtLeast, Contains, Matches, IsNull, IsUnchanged };

    bool isOnColumn() const { return type == Changed || (type == Test && field >= FilterField::Before); }

    Type type = And;
    std::vector<FilterNode> children;

    FilterField field = FilterField::Kind;
    Operator comparison = Equal;
    bool isNegated = false; ///< It applies to each of a field's values: `row.a != 1` holds if either differs.
    std::string column;     ///< Empty in `changed(*)`.
    bool isColumnQuoted = false;
    std::vector<std::string> jsonPath;
    std::shared_ptr<const FilterValues> values;

    FilterToken subject; ///< Where the column, or else the first value, was written.
};

} // namespace Tusk
