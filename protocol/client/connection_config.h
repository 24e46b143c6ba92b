#pragma once

#include "protocol/base/context.h"

namespace Tusk {

/// Everything needed to open a connection.
struct ConnectionConfig
{
    /// By libpq's keywords: host, port, user, password, dbname and so on.
    QMap<QString, QString> keywords;
    /// Server settings to send at start-up, such as `replication`. Through a pooler they are set in each transaction.
    QMap<QString, QString> settings;
    bool readOnly = false;
    /// What `ssh` takes as its destination. The host is then as seen from there.
    QString sshDestination;
    /// A shell command that prints the password, run at each connect.
    QString passwordCommand;
    /// The last resort when the server wants a password. It is called on the connecting thread.
    std::function<Result<QString>(const ConnectionConfig &, const Context &)> askPassword;
    /// The saved profile that this came from, if any.
    QString profileId;

    /// A keyword's value; an empty one counts as absent.
    QString value(const char *keyword, const QString &otherwise = {}) const;
    /// A name, an address or a socket folder. Connection::config() always has just one.
    QString host() const;
    quint16 port() const { return value("port", "5432").section(',', 0, 0).toUShort(); }
    QString user() const;
    QString database() const { return value("dbname", user()); }

    /// One config for each host in the list, in order.
    Result<QList<ConnectionConfig>> eachHost() const;
    ConnectionConfig withDatabase(const QString &name) const;
    /// Names the server and database, with no secret.
    QString label() const;
};

} // namespace Tusk
