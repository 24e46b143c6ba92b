#pragma once

#include <QtGlobal>

namespace Tusk::Platform {

/// Lets any thread break a connection, so that the peer sees it end even if nobody is reading here.
/// It holds the socket open, so it can never hit a descriptor that was reused.
class SocketBreaker
{
public:
    explicit SocketBreaker(qintptr descriptor);
    ~SocketBreaker();
    Q_DISABLE_COPY_MOVE(SocketBreaker)

    void breakConnection() const;

private:
    int m_descriptor;
};

} // namespace Tusk::Platform
