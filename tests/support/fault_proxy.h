#pragma once

#include "tests/support/test_server.h"

#include <QThread>

namespace Tusk::Testing {

/// A proxy on loopback in front of a test server, which can split, delay, stall, alter and cut what the server sends.
/// It runs on a thread of its own, so it keeps going while the test waits.
class FaultProxy
{
public:
    struct Faults
    {
        int largestPiece = 0; ///< Passes bytes on in random pieces up to this size.
        std::chrono::milliseconds delay{0};
        bool isStalled = false; ///< Nothing passes either way, not even a hang-up: the connections are half open.
        qint64 cutAfter = -1;   ///< Cuts, once, the connection that carries this many more bytes.
        std::function<void(QByteArray &)> alter;
    };

    explicit FaultProxy(TestServer &server, quint32 seed = 1);
    ~FaultProxy();

    ConnectionConfig config() const;
    QString uri() const;

    void set(const Faults &faults);
    void cutAll();
    /// How often a connection was cut, by cutAfter or cutAll().
    int cutCount() const;

private:
    class Relay;

    TestServer &m_server;
    QThread m_thread;
    Relay *m_relay;
    quint16 m_port = 0;
};

} // namespace Tusk::Testing
