#include "protocol/client/ssh_tunnel.h"

#include "platform/sockets.h"

namespace Tusk {

SshTunnel::~SshTunnel()
{
    // It ends by itself once it has passed on our last bytes, unless the network is gone.
    if (!m_process.waitForFinished(200)) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

Result<qintptr> SshTunnel::start(const QString &destination, const QString &host, quint16 port)
{
    m_destination = destination;
    QStringList arguments = QProcess::splitCommand(destination);
    if (arguments.isEmpty() || arguments.last().startsWith('-'))
        return fail(Error::Kind::Input, tr("\"%1\" is not an SSH destination.").arg(destination),
                    tr("Write it as user@host or as a Host of ~/.ssh/config, after any options for ssh."));
    m_process.setProgram("ssh");
    // For each option ssh keeps the first value, so the user's come first.
    const QString target = arguments.takeLast();
    m_process.setArguments(arguments + QStringList{"-o", "ServerAliveInterval=10", "-W",
                                                   QString("[%1]:%2").arg(host, QString::number(port)), "--", target});
    const qintptr descriptor = Platform::startOnSocket(m_process);
    if (descriptor < 0)
        return fail(Error::Kind::Refused, tr("Cannot run ssh: %1.").arg(m_process.errorString()),
                    tr("Install the OpenSSH client."));
    return descriptor;
}

std::optional<Error> SshTunnel::failure(const Context &context)
{
    if (!waitUntil([this] { return m_process.state() == QProcess::NotRunning; }, context.within(1s)) ||
        (m_process.exitStatus() == QProcess::NormalExit && m_process.exitCode() == 0))
        return std::nullopt;
    const QString said = QString::fromLocal8Bit(m_process.readAllStandardError()).remove('\r').trimmed();
    // Trying a refused login again and again gets an address banned.
    const bool wasRefused = said.contains("Permission denied") || said.contains("Host key verification failed");
    return Error{.kind = wasRefused ? Error::Kind::Refused : Error::Kind::Connection,
                 .message = tr("The SSH tunnel through %1 failed. %2").arg(m_destination, said).trimmed(),
                 .hint =
                     said.contains("open failed")
                         ? tr("Check the host and port, as they are seen from the SSH server.")
                         : tr("Check that \"ssh %1\" works in a terminal and asks for nothing.").arg(m_destination)};
}

} // namespace Tusk
