#pragma once

#include <QMap>
#include <QString>

namespace Tusk {

/// Everything needed to open a connection.
struct ConnectionConfig
{
    /// By libpq's keywords: host, port, user, password, dbname and so on.
    QMap<QString, QString> keywords;
    /// Server settings to send at start-up, such as `replication`.
    QMap<QString, QString> settings;
    bool readOnly = false;

    QString host() const { return keywords.value("host", "localhost"); }
    quint16 port() const { return keywords.value("port", "5432").toUShort(); }
    QString user() const { return keywords.value("user"); }
    QString database() const { return keywords.value("dbname", user()); }

    ConnectionConfig withDatabase(const QString &name) const;
    /// Names the server and database, with no secret.
    QString label() const;
};

} // namespace Tusk
