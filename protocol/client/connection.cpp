#include "protocol/client/connection.h"

#include "protocol/auth/authenticator.h"

#include <QVersionNumber>

namespace Tusk {

using namespace Backend;

Connection::Connection(ConnectionConfig config, std::unique_ptr<Transport> transport)
    : m_config(std::move(config)), m_transport(std::move(transport))
{}

Connection::~Connection()
{
    m_transport->send(Frontend::terminate());
}

Result<ConnectionPtr> Connection::open(const ConnectionConfig &config, const Context &context)
{
    const Context limited = context.within(15s);
    TUSK_TRY(transport, Transport::open(config, limited));
    ConnectionPtr connection(new Connection(config, std::move(transport)));
    TUSK_CHECK(connection->startUp(limited));
    // Converting from SQL_ASCII means validating, and one stray byte would end the query or stream.
    if (connection->parameter("server_encoding") == "SQL_ASCII")
        TUSK_CHECK(connection->execute("SET client_encoding = 'SQL_ASCII'", limited));
    return connection;
}

Status Connection::startUp(const Context &context)
{
    QMap<QString, QString> parameters = {{"user", m_config.user()},
                                         {"database", m_config.database()},
                                         {"application_name", "tuskscope"},
                                         {"client_encoding", "UTF8"}};
    parameters.insert(m_config.settings);
    m_transport->setMessageLimit(64 << 10);
    m_transport->send(Frontend::startup(parameters));

    Authenticator authenticator(m_config.user(), m_config.keywords.value("password"));
    for (bool first = true;; first = false) {
        const Result<Frame> frame = receive(context);
        if (first && !frame && frame.error().kind == Error::Kind::Protocol)
            return fail(Error::Kind::Protocol, tr("What answers at %1 is not PostgreSQL.").arg(m_config.label()),
                        tr("Check the port."));
        TUSK_CHECK(frame);
        if (frame->tag == AuthenticationTag) {
            TUSK_TRY(request, parseAuthentication(frame->body));
            TUSK_TRY(response, authenticator.respond(request));
            m_transport->send(response);
        } else if (frame->tag == BackendKeyDataTag) {
            TUSK_TRY(key, parseBackendKeyData(frame->body));
            m_key = key;
        } else if (frame->tag == ErrorResponseTag) {
            TUSK_TRY(message, parseServerMessage(frame->body));
            return fail(Error::fromServer(message));
        } else if (frame->tag == ReadyForQueryTag && authenticator.isDone()) {
            m_transport->setMessageLimit(FrameBuffer::MaxMessageSize);
            return {};
        } else {
            return fail(unexpectedMessage(frame->tag, tr("start-up")));
        }
    }
}

Result<bool> Connection::handleAsynchronous(const Frame &frame)
{
    if (frame.tag == NotificationResponseTag) {
        TUSK_TRY(notification, parseNotification(frame.body));
        if (onNotification)
            onNotification(notification);
    } else if (frame.tag == NoticeResponseTag) {
        TUSK_TRY(notice, parseServerMessage(frame.body));
        if (onNotice)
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
