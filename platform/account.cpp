#include "platform/account.h"

#include <QFile>
#include <QScopeGuard>

#include <array>
#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

namespace Tusk::Platform {

QString userName()
{
    static const QString name = userName(geteuid());
    return name;
}

QString userName(uint id)
{
    passwd entry = {};
    passwd *found = nullptr;
    std::array<char, 4096> strings = {};
    getpwuid_r(id, &entry, strings.data(), strings.size(), &found);
    return found ? QString::fromLocal8Bit(found->pw_name) : QString::number(id);
}

bool isPrivateFile(const QString &path, bool rootMayShare)
{
    struct stat status = {};
    if (stat(QFile::encodeName(path).constData(), &status) != 0)
        return false;
    const mode_t allowed = rootMayShare && status.st_uid == 0 ? S_IRGRP : 0;
    return (status.st_mode & (S_IRWXG | S_IRWXO) & ~allowed) == 0;
}

std::optional<QString> askSecret(const QString &prompt, const std::function<bool()> &interrupted)
{
    QFile terminal("/dev/tty");
    termios usual = {};
    if (!terminal.open(QFile::ReadWrite | QFile::Unbuffered) || tcgetattr(terminal.handle(), &usual) != 0)
        return std::nullopt;
    termios silent = usual;
    silent.c_lflag &= ~ECHO;
    tcsetattr(terminal.handle(), TCSAFLUSH, &silent);
    const auto restore = qScopeGuard([&] {
        tcsetattr(terminal.handle(), TCSAFLUSH, &usual);
        terminal.write("\n");
    });

    terminal.write(prompt.toLocal8Bit());
    pollfd input = {terminal.handle(), POLLIN, 0};
    while (poll(&input, 1, 50) <= 0) {
        if (interrupted())
            return std::nullopt;
    }
    std::array<char, 4096> line = {};
    const ssize_t count = read(terminal.handle(), line.data(), line.size());
    return count > 0 ? std::optional(QString::fromLocal8Bit(line.data(), count).remove('\n')) : std::nullopt;
}

} // namespace Tusk::Platform
