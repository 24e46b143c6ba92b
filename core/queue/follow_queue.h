#pragma once

#include "core/notify/listen.h"
#include "core/queue/queue_reader.h"

namespace Tusk {

struct QueueFollowOptions
{
    QString table = DefaultQueueTable;
    QString channel;
    std::optional<Timestamp> from; ///< With none there is no history.
    ListenOptions listening;       ///< Its channels are not used.
    /// A message can be recovered until this many newer ones have overtaken it.
    qsizetype remembered = 1'000'000;
};

/// Sends a channel's history into the sink, then its messages as they commit, each once. After a lost connection it
/// records a gap and then recovers what it missed from the table. It ends as listen() does.
Status followQueue(const ConnectionConfig &config, const QueueFollowOptions &options, StreamSink &sink,
                   const Context &context);

} // namespace Tusk
