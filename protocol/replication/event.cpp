#include "protocol/replication/event.h"

#include <array>

namespace Tusk {

std::string_view kindName(EventKind kind)
{
    static constexpr std::array<std::string_view, EventKindCount> Names = {
        "begin",          "commit",       "origin",        "type",    "relation",        "insert",
        "update",         "delete",       "truncate",      "message", "stream_start",    "stream_stop",
        "stream_commit",  "stream_abort", "begin_prepare", "prepare", "commit_prepared", "rollback_prepared",
        "stream_prepare", "notify",       "gap",           "raw"};
    return Names[size_t(kind)];
}

} // namespace Tusk
