#pragma once

#include "protocol/base/context.h"
#include "protocol/client/connection_config.h"
#include "protocol/wire/frame_buffer.h"

class QTcpSocket;

namespace Tusk {

/// A socket that sends bytes and receives frames. It belongs to the thread that opened it.
class Transport
{
public:
    static Result<std::unique_ptr<Transport>> open(const ConnectionConfig &config, const Context &context);
    ~Transport();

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

    std::unique_ptr<QTcpSocket> m_socket;
    FrameBuffer m_frames;
    quint32 m_messageLimit = FrameBuffer::MaxMessageSize;
};

} // namespace Tusk
