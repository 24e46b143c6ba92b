#pragma once

#include <QStringList>

#include <functional>
#include <optional>

class QProcess;

namespace Tusk::Platform {

struct Account
{
    uint user = 0;
    uint group = 0;
};

/// The unprivileged account to run a server as. Empty unless this process is root.
std::optional<Account> unprivilegedAccount();
bool giveTo(const Account &account, const QString &path);

enum class Lifetime { EndsWithThread, OutlivesUs };

/// With EndsWithThread the child gets SIGQUIT when the thread that starts it ends, even by kill -9.
void prepareChild(QProcess &process, std::optional<Account> account, Lifetime lifetime);

enum class Signal { Reload, Interrupt, Quit };
bool sendSignal(qint64 pid, Signal signal);
/// Ends a child of prepareChild() and all that it started.
void killGroup(qint64 pid);
bool isRunning(qint64 pid);
/// Empty if there is no such process.
QStringList commandLineOf(qint64 pid);

/// Calls `handler`, on a thread of its own, at the first Ctrl-C, SIGTERM or hang-up; a second one ends the process.
/// From then on, a call that blocks this thread is interrupted each second. Writing to a closed pipe becomes an error.
void onTerminationRequest(std::function<void()> handler);
bool isAskedToEnd();

} // namespace Tusk::Platform
