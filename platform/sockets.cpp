#include "platform/sockets.h"

#include "platform/account.h"
#include "platform/process.h"

#include <QFileInfo>
#include <QProcess>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace Tusk::Platform {

QString defaultSocketFolder()
{
    static const QString folder = QFileInfo::exists("/var/run/postgresql") ? "/var/run/postgresql" : "/tmp";
    return folder;
}

qintptr connectUnixSocket(const QString &path)
{
    const QByteArray name = QFile::encodeName(path);
    sockaddr_un address = {.sun_family = AF_UNIX};
    if (size_t(name.size()) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    std::ranges::copy(name, address.sun_path);
    if (name.startsWith('@'))
        address.sun_path[0] = 0;

    const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const auto size = socklen_t(offsetof(sockaddr_un, sun_path) + name.size());
    if (connect(descriptor, reinterpret_cast<const sockaddr *>(&address), size) == 0)
        return descriptor;
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

QString peerUserName(qintptr descriptor)
{
    ucred peer = {};
    socklen_t size = sizeof peer;
    return getsockopt(int(descriptor), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? userName(peer.uid) : QString();
}

qintptr startOnSocket(QProcess &process)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    prepareChild(process, std::nullopt, Lifetime::EndsWithThread);
    process.setChildProcessModifier([prepare = process.childProcessModifier(), theirs = ends[1]] {
        prepare();
        dup2(theirs, STDIN_FILENO);
        dup2(theirs, STDOUT_FILENO);
    });
    process.start();
    const bool started = process.waitForStarted();
    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started ? ends[0] : -1;
}

void setKeepalive(qintptr descriptor, const Keepalive &keepalive)
{
    const std::pair<int, int> options[] = {{TCP_KEEPIDLE, keepalive.idleSeconds},
                                           {TCP_KEEPINTVL, keepalive.intervalSeconds},
                                           {TCP_KEEPCNT, keepalive.count},
                                           {TCP_USER_TIMEOUT, keepalive.unacknowledgedMilliseconds}};
    for (const auto &[option, value] : options) {
        if (value > 0)
            setsockopt(int(descriptor), IPPROTO_TCP, option, &value, sizeof value);
    }
}

} // namespace Tusk::Platform
