#pragma once

#include "protocol/base/timestamp.h"

#include <optional>
#include <string_view>

namespace Tusk {

/// What tells one message of a queue table from another, read from row_to_json() of it.
struct QueueRow
{
    /// Empty unless it is an object with a created_at.
    static std::optional<QueueRow> parse(std::string_view json);

    /// A hash of created_at and the id or, with none, the data. Zero for a reference that has neither.
    size_t key = 0;
    Timestamp createdAt; ///< For a column with no time zone, its clock time taken as UTC.
    bool hasId = false;
    bool hasData = false; ///< False for a reference.
};

/// A timestamp as to_json() writes it, without the quotes. With no offset it is taken as UTC.
std::optional<Timestamp> parseJsonTimestamp(std::string_view text);

} // namespace Tusk
