#include "protocol/client/transport.h"

#include "platform/sockets.h"
#include "protocol/client/ssh_tunnel.h"
#include "protocol/client/tls_session.h"
#include "protocol/wire/frontend.h"

#include <QNetworkProxy>
#include <QTcpSocket>

namespace Tusk {
namespace {

constexpr qint64 SocketBufferSize = 256 << 10;
constexpr qsizetype TlsRecordSize = 16 << 10;

Result<qintptr> openUnixSocket(const ConnectionConfig &config)
{
    const QString path = config.host() + "/.s.PGSQL." + QString::number(config.port());
    const qintptr descriptor = Platform::connectUnixSocket(path);
    if (descriptor >= 0)
        return descriptor;
    const QString cause = qt_error_string(errno);
    return fail(Error::Kind::Connection, tr("Cannot connect to the socket %1: %2.").arg(path, cause),
                tr("Check that the server is running on this machine, or name its host."));
}

void tuneTcp(QTcpSocket &socket, const ConnectionConfig &config)
{
    socket.setSocketOption(QTcpSocket::LowDelayOption, 1);
    socket.setSocketOption(QTcpSocket::KeepAliveOption, int(config.value("keepalives", "1").toInt() != 0));
    // The system's defaults take two hours to notice a dead peer.
    Platform::setKeepalive(socket.socketDescriptor(),
                           {.idleSeconds = config.value("keepalives_idle", "15").toInt(),
                            .intervalSeconds = config.value("keepalives_interval", "5").toInt(),
                            .count = config.value("keepalives_count", "3").toInt(),
                            .unacknowledgedMilliseconds = config.value("tcp_user_timeout").toInt()});
}

} // namespace

Transport::Transport() : m_socket(std::make_unique<QTcpSocket>())
{
    m_socket->setProxy(QNetworkProxy::NoProxy);
    m_socket->setReadBufferSize(SocketBufferSize);
}

Transport::~Transport() = default;

Result<std::unique_ptr<Transport>> Transport::open(const ConnectionConfig &config, const QString &address,
                                                   const Context &context)
{
    std::unique_ptr<Transport> transport(new Transport);
    transport->m_address = address;
    TUSK_CHECK(transport->connect(config, context));
    return transport;
}

Status Transport::adopt(qintptr descriptor)
{
    if (!m_socket->setSocketDescriptor(descriptor))
        return fail(Error::Kind::Connection, tr("Cannot use the socket: %1.").arg(m_socket->errorString()));
    return {};
}

Status Transport::connect(const ConnectionConfig &config, const Context &context)
{
    const QString target = m_address.isEmpty() ? config.host() : m_address;
    const bool isFolder = target.startsWith('/') || target.startsWith('@');
    if (!config.sshDestination.isEmpty()) {
        if (isFolder)
            return fail(Error::Kind::Input, tr("An SSH tunnel cannot lead to a Unix socket."),
                        tr("Use localhost as the host."));
        m_security.route = LinkSecurity::Route::SshTunnel;
        m_tunnel = std::make_unique<SshTunnel>();
        TUSK_TRY(descriptor, m_tunnel->start(config.sshDestination, target, config.port()));
        return adopt(descriptor);
    }
    if (isFolder) {
        m_security.route = LinkSecurity::Route::UnixSocket;
        TUSK_TRY(descriptor, openUnixSocket(config));
        TUSK_CHECK(adopt(descriptor));
        const QString wanted = config.value("requirepeer");
        if (!wanted.isEmpty() && wanted != Platform::peerUserName(descriptor))
            return fail(Error::Kind::Refused, tr("requirepeer wants the server to run as %1, but it runs as %2.")
                                                  .arg(wanted, Platform::peerUserName(descriptor)));
        return {};
    }

    m_socket->connectToHost(target, config.port());
    TUSK_CHECK(waitUntil([&] { return isOpen() || m_socket->state() == QTcpSocket::UnconnectedState; }, context));
    if (!isOpen() && m_socket->bytesAvailable() == 0)
        return fail(Error::Kind::Connection,
                    tr("Cannot connect to %1 port %2: %3.")
                        .arg(config.host(), QString::number(config.port()), m_socket->errorString()),
                    tr("Check the host and port, and that the server is running and listens there."));
    tuneTcp(*m_socket, config);
    return {};
}

Result<bool> Transport::requestTls(const Context &context)
{
    write(Frontend::sslRequest());
    TUSK_CHECK(waitForBytes(context));
    const QByteArray answer = m_socket->readAll();
    if (answer == "S" || answer == "N")
        return answer == "S";
    if (answer.startsWith('S') && !answer.startsWith("SSH-"))
        return fail(Error::Kind::Refused, tr("Unencrypted bytes arrived before the TLS handshake."),
                    tr("Something between you and the server may be tampering with the connection."));
    if (answer.startsWith('E')) // Its text is not shown, since anybody could have written it.
        return fail(Error::Kind::Connection, tr("The server reported an error before TLS began."),
                    tr("Its log has the cause."));
    return fail(Error::Kind::Protocol, tr("The answer to the request for TLS makes no sense."));
}

Result<bool> Transport::startTls(const ConnectionConfig &config, const Context &context)
{
    const bool isDirect = config.value("sslnegotiation") == "direct";
    if (!isDirect) {
        TUSK_TRY(isOffered, requestTls(context));
        if (!isOffered)
            return false;
    }
    TUSK_TRY(tls, TlsSession::create(config));
    for (;;) {
        const Result<bool> isDone = tls->handshake();
        write(tls->takeOutput());
        TUSK_CHECK(isDone);
        if (*isDone)
            break;
        if (Status waited = waitForBytes(context); !waited) {
            if (isDirect && waited.error().kind == Error::Kind::Connection)
                waited.error().hint = tr("sslnegotiation=direct needs PostgreSQL 17 or later, with TLS on.");
            return fail(waited.error());
        }
        tls->feed(m_socket->readAll());
    }
    tls->describe(m_security);
    m_tls = std::move(tls);
    return true;
}

void Transport::write(QByteArrayView bytes)
{
    if (!isOpen() || bytes.isEmpty())
        return;
    m_socket->write(bytes.data(), bytes.size());
    m_socket->flush();
}

void Transport::send(QByteArrayView bytes)
{
    m_answerSize = 0;
    if (!m_tls) {
        write(bytes);
        return;
    }
    m_tls->encrypt(bytes);
    write(m_tls->takeOutput());
}

Status Transport::drainOutput(const Context &context)
{
    return waitUntil(
        [this] { return m_socket->bytesToWrite() < SocketBufferSize || m_socket->bytesAvailable() > 0 || !isOpen(); },
        context);
}

Status Transport::waitForBytes(const Context &context, const std::function<bool()> &interrupted)
{
    TUSK_CHECK(waitUntil([&] { return m_socket->bytesAvailable() > 0 || !isOpen() || (interrupted && interrupted()); },
                         context));
    if (m_socket->bytesAvailable() == 0 && !isOpen())
        return fail(closedError(context));
    return {};
}

Error Transport::closedError(const Context &context)
{
    if (const std::optional<Error> failure = m_tunnel ? m_tunnel->failure(context) : std::nullopt)
        return *failure;
    return {.kind = Error::Kind::Connection,
            .message = m_frames.pending().empty() ? tr("The server closed the connection.")
                                                  : tr("The connection ended in the middle of a message.")};
}

Result<qsizetype> Transport::readMore(const Context &context, const std::function<bool()> &interrupted)
{
    TUSK_CHECK(m_frames.check(m_messageLimit));
    if (context.token.isCancelled())
        TUSK_CHECK(context.check());
    for (;;) {
        TUSK_CHECK(waitForBytes(context, interrupted));
        const qint64 available = m_socket->bytesAvailable();
        if (available == 0)
            return 0;
        if (!m_tls) {
            const qint64 count = std::max<qint64>(m_socket->read(m_frames.reserve(available).data(), available), 0);
            m_frames.commit(count);
            return count;
        }
        if (const Result<qsizetype> count = decrypt(); !count || *count > 0)
            return count;
    }
}

Result<qsizetype> Transport::decrypt()
{
    m_tls->feed(m_socket->readAll());
    for (qsizetype total = 0;;) {
        const Result<qsizetype> count = m_tls->decrypt(m_frames.reserve(TlsRecordSize));
        if (!count)
            close();
        TUSK_CHECK(count);
        if (*count == 0) {
            write(m_tls->takeOutput());
            return total;
        }
        m_frames.commit(*count);
        total += *count;
    }
}

Result<Frame> Transport::receive(const Context &context)
{
    for (;;) {
        if (const std::optional<Frame> frame = nextFrame())
            return *frame;
        TUSK_CHECK(context.check());
        // Only a long answer is paced, so that a short one never waits.
        if (m_answerSize > SocketBufferSize)
            m_pacer.beforeRead(context.token);
        TUSK_TRY(count, readMore(context));
        m_pacer.afterRead(count);
        m_answerSize += count;
    }
}

void Transport::setReceiveWindow(int bytes)
{
    m_socket->setSocketOption(QTcpSocket::ReceiveBufferSizeSocketOption, bytes);
}

bool Transport::isOpen() const
{
    return m_socket->state() == QTcpSocket::ConnectedState;
}
bool Transport::isLoopback() const
{
    return m_socket->peerAddress().isLoopback();
}
qintptr Transport::descriptor() const
{
    return m_socket->socketDescriptor();
}
void Transport::close()
{
    m_socket->abort();
}

} // namespace Tusk
