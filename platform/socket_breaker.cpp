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
    shutdown(m_descriptor, SHUT_RDWR);
}

} // namespace Tusk::Platform
