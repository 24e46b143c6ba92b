#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

/// In bytes, as PostgreSQL is normally built.
constexpr qsizetype LongestChannel = 63;
constexpr qsizetype LongestPayload = 7999;

/// LISTEN would cut a long name short and hear another channel, so names are checked before they are sent.
Status checkChannel(const QString &channel);

/// The statement that sends one notification, or why there can be none.
Result<QString> notifySql(const QString &channel, const QString &payload);
Status sendNotification(Connection &connection, const QString &channel, const QString &payload, const Context &context);

/// The same error, in words that name the cause where the server's do not.
Error explainNotifyError(Error error);

struct NotifyCapacity
{
    /// "0%", "under 0.1%", "12.5%".
    QString usageText() const;

    double queueUsage = 0; ///< Of the server-wide queue, from 0 to 1.
    qsizetype longestPayload = LongestPayload;
};

Result<NotifyCapacity> readNotifyCapacity(Connection &connection, const Context &context);

} // namespace Tusk
