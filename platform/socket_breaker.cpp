#include "platform/socket_breaker.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace Tusk::Platform {

SocketBreaker::SocketBreaker(qintptr descriptor) : m_descriptor(fcntl(int(descriptor), F_DUPFD_CLOEXEC, 0)) {}

SocketBreaker::~SocketBreaker()
{
    close(m_descriptor);
}

void SocketBreaker::breakConnection() const
{
    // A peer that is blocked in writing to us never sees a shutdown. Dissolving the association sends it a reset.
    const sockaddr nowhere{.sa_family = AF_UNSPEC};
    if (connect(m_descriptor, &nowhere, sizeof nowhere) != 0)
        shutdown(m_descriptor, SHUT_RDWR);
}

} // namespace Tusk::Platform
