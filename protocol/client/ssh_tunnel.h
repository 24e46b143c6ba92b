#pragma once

#include "protocol/client/connection_config.h"

#include <QProcess>

namespace Tusk {

/// One `ssh -W`, which carries one connection. It opens no local port, so nobody else can use it.
class SshTunnel
{
public:
    ~SshTunnel();

    /// Returns the socket that leads to the host.
    Result<qintptr> start(const QString &destination, const QString &host, quint16 port);
    /// Why the socket closed, if ssh has something to say.
    std::optional<Error> failure(const Context &context);

private:
    QProcess m_process;
    QString m_destination;
};

} // namespace Tusk
