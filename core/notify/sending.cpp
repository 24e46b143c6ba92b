#include "core/notify/sending.h"

#include "core/text/units.h"
#include "protocol/base/quoting.h"

namespace Tusk {

Status checkChannel(const QString &channel)
{
    if (channel.isEmpty())
        return fail(Error::Kind::Input, tr("The channel name is empty."));
    if (channel.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("A channel name cannot hold a NUL character."));
    if (const qsizetype size = channel.toUtf8().size(); size > LongestChannel)
        return fail(Error::Kind::Input, tr("The channel name is too long: it has %1 bytes, and PostgreSQL allows %2.")
                                            .arg(formatCount(size), formatCount(LongestChannel)));
    return {};
}

Result<QString> notifySql(const QString &channel, const QString &payload)
{
    TUSK_CHECK(checkChannel(channel));
    if (payload.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("A payload cannot hold a NUL character."));
    return QString("SELECT pg_catalog.pg_notify(%1, %2)").arg(quoteLiteral(channel), quoteLiteral(payload));
}

Status sendNotification(Connection &connection, const QString &channel, const QString &payload, const Context &context)
{
    TUSK_TRY(sql, notifySql(channel, payload));
    if (connection.config().readOnly)
        return fail(Error::Kind::Refused, tr("This connection is read-only, so it sends no notification."));

    // The server judges the size, since its limit depends on its build and on the database's encoding.
    const Status sent = connection.execute(sql, context);
    if (!sent && sent.error().sqlState() == "22023") {
        TUSK_TRY(capacity, readNotifyCapacity(connection, context));
        if (const qsizetype size = payload.toUtf8().size(); size > capacity.longestPayload)
            return fail(Error::Kind::Input,
                        tr("The payload is too long: it has %1 bytes, and this server allows %2.")
                            .arg(size)
                            .arg(capacity.longestPayload),
                        tr("Keep the data in a table and send its key, as the queue table does."));
    }
    return sent.transform_error(explainNotifyError);
}

Error explainNotifyError(Error error)
{
    const QString routine = error.server.fields.value('R');
    if (error.sqlState() == "25006" && routine == "PreventCommandDuringRecovery") {
        error.message = tr("This server is a standby, and LISTEN and NOTIFY do not work on a standby.");
        error.hint = tr("Connect to the primary.");
    } else if (error.sqlState() == "22023" && routine == "Async_Notify") {
        error.hint = tr("A trigger's notification does not fit: a payload holds %1 bytes, and a channel name %2.")
                         .arg(LongestPayload)
                         .arg(LongestChannel);
    } else if (error.sqlState() == "54000" && routine == "PreCommit_Notify") {
        error.hint = tr("A listener sits in a transaction or has stopped reading. Doctor can find it.");
    }
    return error;
}

QString NotifyCapacity::usageText() const
{
    return queueUsage > 0 && queueUsage < 0.001 ? tr("under 0.1%")
                                                : QString::number(std::round(queueUsage * 1000) / 10) + '%';
}

Result<NotifyCapacity> readNotifyCapacity(Connection &connection, const Context &context)
{
    TUSK_TRY(row, connection.queryRow("SELECT pg_catalog.pg_notification_queue_usage() AS usage, "
                                      "current_setting('block_size')::int - "
                                      "current_setting('max_identifier_length')::int - 130 AS longest",
                                      context));
    return NotifyCapacity{row.real("usage").value_or(0), row.integer("longest").value_or(LongestPayload)};
}

} // namespace Tusk
