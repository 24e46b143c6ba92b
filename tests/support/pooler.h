#pragma once

#include "tests/support/test_server.h"

#include <QProcess>

namespace Tusk::Testing {

/// A real PgBouncer on loopback, in front of a test server.
class Pooler
{
public:
    /// The mode is "session", "transaction" or "statement".
    Pooler(TestServer &server, const QString &mode);
    ~Pooler();

    ConnectionConfig config() const { return m_config; }
    QString uri() const { return m_uri; }

private:
    ConnectionConfig m_config;
    QString m_uri;
    QTemporaryDir m_folder;
    QProcess m_process;
};

} // namespace Tusk::Testing
