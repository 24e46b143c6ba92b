#pragma once

#include "core/stream/watch.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// What a server offers to watch.
struct SourceChoices
{
    struct Slot
    {
        QString name;
        QString plugin;
        std::optional<qint64> pendingBytes;
        bool isLost = false;
    };

    static Result<SourceChoices> read(Connection &connection, const Context &context);

    int serverVersion = 0;
    QStringList publications;
    QList<Slot> logicalSlots; ///< The permanent ones, of every database.
};

/// "Copy of slot shipping".
QString sourceTitle(const WatchOptions &options);

} // namespace Tusk
