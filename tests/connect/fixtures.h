#pragma once

#include "tests/support/test_server.h"

#include <QTcpSocket>

namespace Tusk::Testing {

/// Writes a file that only its owner can read, and returns its path.
QString writePrivateFile(const QString &path, const QByteArray &content);
/// Runs a program that must succeed.
void runTool(const QString &program, const QStringList &arguments);

/// Sets environment variables for as long as it lives.
class ScopedVariables
{
public:
    /// Each is NAME=VALUE.
    explicit ScopedVariables(const QStringList &assignments);
    ~ScopedVariables();

private:
    QMap<QByteArray, QByteArray> m_earlier;
};

/// A loopback port of our own that refuses connections.
class ClosedPort
{
public:
    ClosedPort() { m_socket.bind(QHostAddress::LocalHost); }
    QString number() const { return QString::number(m_socket.localPort()); }

private:
    QTcpSocket m_socket;
};

/// A server with TLS and a Unix socket. It has a role for each kind of line in pg_hba.conf, with the password "secret":
/// trust_user, clear_user, md5_user, scram_user, cert_user, gss_user, tls_only, plain_only, nowhere, and our account by
/// peer. Its certificate is for localhost and *.db.test. folder() holds ca.crt, other-ca.crt, revoked.crl, client.crt,
/// client.key, locked.key (passphrase "open sesame") and the socket.
class SecureServer
{
public:
    SecureServer();

    TestServer &server() { return *m_server; }
    QString folder() const { return m_folder.path(); }
    QString port() const { return m_server->config().keywords["port"]; }
    /// For this role, with these keywords on top.
    ConnectionConfig config(const QString &user, const QMap<QString, QString> &keywords = {}) const;

private:
    void makeCertificates() const;

    QTemporaryDir m_folder;
    std::unique_ptr<TestServer> m_server;
};

} // namespace Tusk::Testing
