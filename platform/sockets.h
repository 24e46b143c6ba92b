#pragma once

#include <QString>

class QProcess;

namespace Tusk::Platform {

/// Where this system's PostgreSQL keeps its sockets.
QString defaultSocketFolder();

/// A connected socket, or -1 with errno set. A path that starts with @ is in the abstract namespace.
qintptr connectUnixSocket(const QString &path);
/// The account at the other end of a Unix socket.
QString peerUserName(qintptr descriptor);

/// Starts the process with a socket as its standard input and output, and returns the other end, or -1.
qintptr startOnSocket(QProcess &process);

/// Zero leaves the system's value.
struct Keepalive
{
    int idleSeconds = 0;
    int intervalSeconds = 0;
    int count = 0;
    int unacknowledgedMilliseconds = 0;
};
void setKeepalive(qintptr descriptor, const Keepalive &keepalive);

} // namespace Tusk::Platform
