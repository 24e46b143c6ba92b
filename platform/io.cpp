#include "platform/io.h"

#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

namespace Tusk::Platform {

bool inputIsTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

bool outputIsTerminal()
{
    return isatty(STDOUT_FILENO) == 1;
}

bool syncFile(int descriptor)
{
    return fdatasync(descriptor) == 0;
}

bool syncFolder(const QString &path)
{
    const int descriptor = open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool synced = fsync(descriptor) == 0;
    close(descriptor);
    return synced;
}

bool readAt(int descriptor, qint64 offset, std::span<char> into)
{
    while (!into.empty()) {
        const ssize_t count = pread(descriptor, into.data(), into.size(), offset);
        if (count <= 0)
            return false;
        into = into.subspan(count);
        offset += count;
    }
    return true;
}

bool lockForWriting(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}

void abortSocket(qintptr descriptor)
{
    shutdown(int(descriptor), SHUT_RDWR);
}

} // namespace Tusk::Platform
