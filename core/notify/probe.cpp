#include "core/notify/probe.h"

#include "core/notify/sending.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"

#include <QElapsedTimer>
#include <QUuid>

namespace Tusk {
namespace {

constexpr auto ProbePatience = 5s;

Result<qint64> askBackendPid(Connection &connection, const Context &context)
{
    TUSK_TRY(row, connection.queryRow("SELECT pg_catalog.pg_backend_pid() AS pid", context));
    return row.integer("pid").value_or(0);
}

} // namespace

QString Delivery::summary() const
{
    switch (outcome) {
    case Outcome::Arrived: return tr("The probe arrived in %1.").arg(formatSeconds(seconds));
    case Outcome::Pooled:
        return tr("Notifications cannot arrive on this route: a transaction pooler shares each server connection "
                  "among its clients.");
    case Outcome::Lost: break;
    }
    return tr("Notifications cannot arrive on this route: a probe was sent, and had not come after %1.")
        .arg(formatSeconds(seconds));
}

Status Delivery::status() const
{
    if (outcome == Outcome::Arrived)
        return {};
    return fail(Error::Kind::Refused, summary(), tr("Connect directly to the server, or use pool_mode = session."));
}

Result<bool> sharesBackend(Connection &connection, const Context &context)
{
    TUSK_TRY(isPooled, connection.isPooled(context));
    if (!isPooled)
        return false;
    TUSK_TRY(own, askBackendPid(connection, context));

    // A session pooler may have no backend to spare for the second client.
    const Context brief = context.within(ProbePatience);
    const Result<ConnectionPtr> other = Connection::open(connection.config(), brief);
    for (int turn = 0; turn < 6; ++turn) {
        if (other && turn % 3 == 0 && askBackendPid(**other, brief) == own)
            return true;
        TUSK_TRY(again, askBackendPid(connection, context));
        if (again != own)
            return true;
    }
    return false;
}

Result<Delivery> probeDelivery(const ConnectionConfig &config, const Context &context)
{
    const Context limited = context.within(30s);
    bool hasArrived = false;
    TUSK_TRY(listener, Connection::open(config, limited));
    TUSK_TRY(isShared, sharesBackend(*listener, limited));
    if (isShared)
        return Delivery{Delivery::Outcome::Pooled};

    const QString channel = "tuskscope_probe_" + QUuid::createUuid().toString(QUuid::Id128);
    TUSK_CHECK(listener->execute("LISTEN " + quoteIdentifier(channel), limited).transform_error(explainNotifyError));
    listener->onNotification = [&](const Backend::Notification &heard) {
        hasArrived = hasArrived || heard.channel == channel.toStdString();
    };
    TUSK_TRY(sender, Connection::open(config, limited));
    QElapsedTimer clock;
    clock.start();
    TUSK_CHECK(sendNotification(*sender, channel, {}, limited));

    for (const Context wait = context.within(ProbePatience); !hasArrived;) {
        const Result<Frame> frame = listener->transport().receive(wait);
        if (!frame && frame.error().kind == Error::Kind::TimedOut && context.check())
            break;
        TUSK_CHECK(frame);
        TUSK_CHECK(listener->handleAsynchronous(*frame));
    }
    const double seconds = double(clock.nsecsElapsed()) / 1e9;
    std::ignore = listener->execute("UNLISTEN " + quoteIdentifier(channel), limited); // A pooler may reuse the backend.
    return Delivery{hasArrived ? Delivery::Outcome::Arrived : Delivery::Outcome::Lost, seconds};
}

} // namespace Tusk
