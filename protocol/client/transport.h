#pragma once

#include "protocol/base/context.h"
#include "protocol/client/connection_config.h"
#include "protocol/client/link_security.h"
#include "protocol/client/read_pacer.h"
#include "protocol/wire/frame_buffer.h"

class QTcpSocket;

namespace Tusk {

class SshTunnel;
class TlsSession;

/// A socket that sends bytes and receives frames. It belongs to the thread that opened it.
class Transport
{
public:
    /// Connects to the config's one host, at `address` if that is not empty. Nothing is encrypted yet.
    static Result<std::unique_ptr<Transport>> open(const ConnectionConfig &config, const QString &address,
                                                   const Context &context);
    ~Transport();

    /// False if the server has no TLS, which leaves the socket usable without.
    Result<bool> startTls(const ConnectionConfig &config, const Context &context);
    bool usesTls() const { return m_tls != nullptr; }
    const QString &address() const { return m_address; }
    const LinkSecurity &security() const { return m_security; }

    /// Queues the bytes and sends what the socket takes now. A failure shows at the next read.
    void send(QByteArrayView bytes);
    /// Waits until little is left unsent, or the server has something to say.
    Status drainOutput(const Context &context);

    /// The next frame already received. It lives until the next read.
    std::optional<Frame> nextFrame() { return m_frames.next(); }
    /// Waits for more bytes and returns their count, or 0 as soon as `interrupted` holds.
    Result<qsizetype> readMore(const Context &context, const std::function<bool()> &interrupted = {});
    Result<Frame> receive(const Context &context);

    void setMessageLimit(quint32 bytes) { m_messageLimit = bytes; }
    void setReceiveWindow(int bytes);
    bool isOpen() const;
    bool isLoopback() const;
    qintptr descriptor() const;
    void close();

private:
    Transport();
    Status adopt(qintptr descriptor);
    Status connect(const ConnectionConfig &config, const Context &context);
    Result<bool> requestTls(const Context &context);
    Status waitForBytes(const Context &context, const std::function<bool()> &interrupted = {});
    Result<qsizetype> decrypt();
    void write(QByteArrayView bytes);
    Error closedError(const Context &context);

    std::unique_ptr<SshTunnel> m_tunnel;
    std::unique_ptr<QTcpSocket> m_socket;
    std::unique_ptr<TlsSession> m_tls;
    QString m_address;
    LinkSecurity m_security;
    FrameBuffer m_frames;
    ReadPacer m_pacer{64 << 10, 10ms};
    qint64 m_answerSize = 0; ///< Received since we last sent.
    quint32 m_messageLimit = FrameBuffer::MaxMessageSize;
};

} // namespace Tusk
