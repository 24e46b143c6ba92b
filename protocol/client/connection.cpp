#include "protocol/client/connection.h"

#include "protocol/client/connector.h"
#include "protocol/client/request.h"

#include <QVersionNumber>

namespace Tusk {

using namespace Backend;

Connection::Connection(ConnectionConfig config) : m_requested(std::move(config)) {}

Connection::~Connection()
{
    if (m_transport)
        m_transport->send(Frontend::terminate());
}

Result<ConnectionPtr> Connection::open(const ConnectionConfig &config, const Context &context)
{
    ConnectionPtr connection(new Connection(config));
    QList<ServerMessage> notices;
    connection->onNotice = [&notices](const ServerMessage &notice) {
        constexpr qsizetype MostNotices = 100;
        if (notices.size() < MostNotices)
            notices.append(notice);
    };
    const Status connected = Connector(*connection, context).connect();
    connection->onNotice = nullptr;
    TUSK_CHECK(connected);
    connection->m_startupNotices = std::move(notices);
    return connection;
}

Status Connection::reopen(const Context &context)
{
    m_transport->send(Frontend::terminate());
    m_transport->close();
    hasSessionState = false;
    return Connector(*this, context).connect();
}

Result<bool> Connection::isPooled(const Context &context)
{
    if (!m_isPooled) {
        // A pooler makes up the process id that it gives us for cancelling.
        TUSK_TRY(row, queryRow("SELECT pg_catalog.pg_backend_pid() AS pid", context));
        m_isPooled = row.integer("pid") != backendPid();
    }
    return *m_isPooled;
}

Status Connection::requireDirect(const QString &feature, const Context &context)
{
    TUSK_TRY(pooled, isPooled(context));
    return pooled ? fail(needsDirectConnection(feature)) : Status();
}

Result<bool> Connection::handleAsynchronous(const Frame &frame)
{
    if (frame.tag == NotificationResponseTag) {
        TUSK_TRY(notification, parseNotification(frame.body));
        if (onNotification)
            onNotification(notification);
    } else if (frame.tag == NoticeResponseTag) {
        TUSK_TRY(notice, parseServerMessage(frame.body));
        if (onNotice && (!m_request || m_request->preambleLeft == 0))
            onNotice(notice);
    } else if (frame.tag == ParameterStatusTag) {
        TUSK_TRY(status, parseParameterStatus(frame.body));
        m_parameters.insert(status.name, status.value);
    } else {
        return false;
    }
    return true;
}

Result<Frame> Connection::receive(const Context &context)
{
    for (;;) {
        TUSK_TRY(frame, m_transport->receive(context));
        TUSK_TRY(handled, handleAsynchronous(frame));
        if (!handled)
            return frame;
    }
}

int Connection::serverVersion() const
{
    const QVersionNumber version = QVersionNumber::fromString(parameter("server_version"));
    return version.majorVersion() * 10000 + version.minorVersion();
}

} // namespace Tusk
