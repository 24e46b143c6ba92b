#include "platform/io.h"

#include "platform/process.h"

#include <QFile>
#include <QTextStream>

#include <csignal>
#include <fcntl.h>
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

QString askLine(const QString &question)
{
    const struct sigaction ending = {};
    struct sigaction usual = {};
    sigaction(SIGINT, &ending, &usual);
    QTextStream(stderr) << question << '\n';
    QString answer = QTextStream(stdin).readLine();
    sigaction(SIGINT, &usual, nullptr);
    return answer;
}

bool writeToOutput(QByteArrayView bytes)
{
    // Two interruptions with no byte taken are a whole second; a reader that is only slow gets the rest.
    static int idleInterruptions = 0;
    while (!bytes.isEmpty() && idleInterruptions < 2) {
        if (const ssize_t count = write(STDOUT_FILENO, bytes.data(), bytes.size()); count >= 0) {
            bytes = bytes.sliced(count);
            idleInterruptions = 0;
        } else if (errno != EINTR) {
            return false;
        } else if (isAskedToEnd()) {
            ++idleInterruptions;
        }
    }
    errno = EINTR;
    return bytes.isEmpty();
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

bool writeAt(int descriptor, qint64 offset, QByteArrayView bytes)
{
    while (!bytes.isEmpty()) {
        const ssize_t count = pwrite(descriptor, bytes.data(), bytes.size(), offset);
        if (count <= 0)
            return false;
        bytes = bytes.sliced(count);
        offset += count;
    }
    return true;
}

bool lockForWriting(int descriptor)
{
    struct flock lock = {.l_type = F_WRLCK};
    return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

void unlockForWriting(int descriptor)
{
    struct flock lock = {.l_type = F_UNLCK};
    fcntl(descriptor, F_OFD_SETLK, &lock);
}

bool isLockedForWriting(int descriptor)
{
    struct flock lock = {.l_type = F_RDLCK};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

} // namespace Tusk::Platform
