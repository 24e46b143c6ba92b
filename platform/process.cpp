#include "platform/process.h"

#include <QFile>
#include <QProcess>

#include <atomic>
#include <csignal>
#include <grp.h>
#include <pwd.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>

namespace Tusk::Platform {

std::optional<Account> unprivilegedAccount()
{
    static const std::optional<Account> account = []() -> std::optional<Account> {
        const passwd *entry = geteuid() == 0 ? getpwnam("nobody") : nullptr;
        if (!entry)
            return std::nullopt;
        return Account{entry->pw_uid, entry->pw_gid};
    }();
    return account;
}

bool giveTo(const Account &account, const QString &path)
{
    return lchown(QFile::encodeName(path).constData(), account.user, account.group) == 0;
}

void prepareChild(QProcess &process, std::optional<Account> account, Lifetime lifetime)
{
    process.setChildProcessModifier([account, lifetime] {
        if (account && (setgroups(0, nullptr) != 0 || setgid(account->group) != 0 || setuid(account->user) != 0))
            _exit(126);
        setsid(); // Ctrl-C in our terminal is ours to handle.
        if (lifetime == Lifetime::EndsWithThread)
            prctl(PR_SET_PDEATHSIG, SIGQUIT); // After setuid, which clears it.
    });
}

bool sendSignal(qint64 pid, Signal signal)
{
    const int number = signal == Signal::Reload ? SIGHUP : signal == Signal::Interrupt ? SIGINT : SIGQUIT;
    return pid > 0 && kill(pid_t(pid), number) == 0;
}

void killGroup(qint64 pid)
{
    if (pid > 1 && kill(-pid_t(pid), SIGKILL) != 0)
        kill(pid_t(pid), SIGKILL); // It has not made its group yet.
}

bool isRunning(qint64 pid)
{
    // A process that has ended but was never reaped still answers kill(); its executable link is gone.
    return pid > 0 && kill(pid_t(pid), 0) == 0 &&
           (access(qPrintable(QString("/proc/%1/exe").arg(pid)), F_OK) == 0 || errno != ENOENT);
}

QStringList commandLineOf(qint64 pid)
{
    QFile file(QString("/proc/%1/cmdline").arg(pid));
    return file.open(QFile::ReadOnly) ? QFile::decodeName(file.readAll()).split(QChar::Null) : QStringList();
}

static std::atomic<bool> hasTerminationRequest = false;

void onTerminationRequest(std::function<void()> handler)
{
    static sem_t requested;
    sem_init(&requested, 0, 0);

    struct sigaction action = {};
    action.sa_handler = [](int) { sem_post(&requested); };
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        sigaction(number, &action, nullptr);
    signal(SIGPIPE, SIG_IGN);

    struct sigaction interruption = {};
    interruption.sa_handler = [](int) {};
    sigaction(SIGURG, &interruption, nullptr);

    std::thread([handler = std::move(handler), caller = pthread_self()] {
        while (sem_wait(&requested) != 0) {
        }
        hasTerminationRequest = true;
        handler();
        // One request can arrive twice: timeout(1) signals the process, and then its group.
        std::this_thread::sleep_for(std::chrono::seconds(1));
        for (const int number : {SIGINT, SIGTERM, SIGHUP})
            signal(number, SIG_DFL);
        while (pthread_kill(caller, SIGURG) == 0)
            std::this_thread::sleep_for(std::chrono::seconds(1));
    }).detach();
}

bool isAskedToEnd()
{
    return hasTerminationRequest;
}

} // namespace Tusk::Platform
