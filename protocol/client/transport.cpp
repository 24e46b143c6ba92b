#include "protocol/client/transport.h"

#include <QNetworkProxy>
#include <QTcpSocket>

namespace Tusk {

constexpr qint64 SocketBufferSize = 256 << 10;

Transport::Transport() : m_socket(std::make_unique<QTcpSocket>())
{
    m_socket->setProxy(QNetworkProxy::NoProxy);
    m_socket->setReadBufferSize(SocketBufferSize);
}

Transport::~Transport() = default;

Result<std::unique_ptr<Transport>> Transport::open(const ConnectionConfig &config, const Context &context)
{
    std::unique_ptr<Transport> transport(new Transport);
    QTcpSocket &socket = *transport->m_socket;
    socket.connectToHost(config.host(), config.port());
    TUSK_CHECK(
        waitUntil([&] { return transport->isOpen() || socket.state() == QTcpSocket::UnconnectedState; }, context));
    if (!transport->isOpen() && socket.bytesAvailable() == 0)
        return fail(Error::Kind::Connection,
                    tr("Cannot connect to %1 port %2: %3.")
                        .arg(config.host(), QString::number(config.port()), socket.errorString()),
                    tr("Check the host and port, and that the server is running and listens there."));
    socket.setSocketOption(QTcpSocket::LowDelayOption, 1);
    socket.setSocketOption(QTcpSocket::KeepAliveOption, 1);
    return transport;
}

void Transport::send(QByteArrayView bytes)
{
    if (!isOpen())
        return;
    m_socket->write(bytes.data(), bytes.size());
    m_socket->flush();
}

Status Transport::drainOutput(const Context &context)
{
    return waitUntil(
        [this] { return m_socket->bytesToWrite() < SocketBufferSize || m_socket->bytesAvailable() > 0 || !isOpen(); },
        context);
}

Result<qsizetype> Transport::readMore(const Context &context, const std::function<bool()> &interrupted)
{
    TUSK_CHECK(m_frames.check(m_messageLimit));
    if (context.token.isCancelled())
        TUSK_CHECK(context.check());
    TUSK_CHECK(waitUntil([&] { return m_socket->bytesAvailable() > 0 || !isOpen() || (interrupted && interrupted()); },
                         context));

    const qint64 available = m_socket->bytesAvailable();
    if (available == 0 && !isOpen())
        return fail(Error::Kind::Connection, m_frames.pending().empty()
                                                 ? tr("The server closed the connection.")
                                                 : tr("The connection ended in the middle of a message."));
    if (available == 0)
        return 0;
    const qint64 count = std::max<qint64>(m_socket->read(m_frames.reserve(available).data(), available), 0);
    m_frames.commit(count);
    return count;
}

Result<Frame> Transport::receive(const Context &context)
{
    for (;;) {
        if (const std::optional<Frame> frame = nextFrame())
            return *frame;
        TUSK_CHECK(context.check());
        TUSK_CHECK(readMore(context));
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
