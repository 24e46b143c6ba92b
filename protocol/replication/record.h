#pragma once

#include "protocol/base/lsn.h"
#include "protocol/base/timestamp.h"

#include <string_view>

namespace Tusk {

/// One raw message, as it arrives and as a capture stores it. The payload is borrowed.
struct Record
{
    /// Stored in captures: never renumber.
    enum class Type : quint8 {
        Plugin = 0,       ///< An output plugin's message.
        Notification = 1, ///< The body of a NotificationResponse.
        Gap = 2,          ///< Events may be missing here; see gapPayload().
        Superseded = 3,   ///< A streamed transaction will be sent again; the payload is its XID.
        Definition = 4,   ///< Yields no event: restates a relation, so that a block can be decoded alone.
        Transaction = 5,  ///< Yields no event: restates the open transaction, for the same reason.
        Recovered = 6,    ///< As Notification, but read back from a queue table after a gap.
    };

    Type type = Type::Plugin;
    Lsn lsn;
    Timestamp time; ///< When the server sent it; for the other types, when we saw it.
    std::string_view payload;
};

} // namespace Tusk
