#pragma once

#include "app/options/arguments.h"
#include "core/profiles/resolve.h"

namespace Tusk {

class StatementObserver;

/// The options that choose a server, as in psql.
class ConnectionOptions
{
public:
    void declare(Arguments &arguments);
    bool isGiven() const;

    /// What the options say, before the keychain and the environment are consulted.
    Result<ConnectionRequest> request() const;
    /// These wait for the keychain and may ask on the terminal, so the window takes request() instead.
    Result<ConnectionConfig> resolve() const;
    Result<ResolvedConnection> resolveWithOrigins() const;
    /// One for each --profile, with its name; with none, the one that the other options name, with its label.
    Result<QList<std::pair<QString, ConnectionConfig>>> resolveEach() const;

private:
    Result<ConnectionRequest> requestFor(const QString &profileName) const;
    Result<ResolvedConnection> complete(const ConnectionRequest &request) const;

    QString m_connection;
    QString m_host;
    QString m_port;
    QString m_user;
    QStringList m_profiles;
    QStringList m_configFiles;
    QString m_sshDestination;
    QString m_passwordCommand;
    bool m_readOnly = false;
    bool m_neverAsks = false;
    bool m_logsSql = false;
    mutable std::shared_ptr<StatementObserver> m_sqlLog;
};

} // namespace Tusk
