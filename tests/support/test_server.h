#pragma once

#include "core/sandbox/sandbox.h"
#include "tests/support/test.h"

namespace Tusk::Testing {

/// A real PostgreSQL for one test class. TUSKSCOPE_PG_BIN picks the version.
class TestServer
{
public:
    explicit TestServer(SandboxOptions options = {});

    Sandbox &sandbox() { return *m_sandbox; }
    ConnectionConfig config() const { return m_sandbox->config(); }
    QString uri() const { return m_sandbox->uri(); }
    /// The major version.
    int version() { return session().serverVersion() / 10000; }

    /// A new connection, as the superuser.
    ConnectionPtr connect() const;
    /// Runs SQL on a connection that is kept, and returns its last result: rows as lines, columns joined by "|".
    QString sql(const QString &script, std::source_location where = std::source_location::current());
    /// ALTER SYSTEM, a reload, and a wait until it shows.
    void set(const QString &setting, const QString &value);
    void restart(Sandbox::Shutdown mode = Sandbox::Shutdown::Fast);

private:
    Connection &session();

    std::unique_ptr<Sandbox> m_sandbox;
    ConnectionPtr m_session;
};

} // namespace Tusk::Testing

#define SKIP_BEFORE_VERSION(server, major)                                                                             \
    if ((server).version() < (major))                                                                                  \
    QSKIP(qPrintable(QString("Needs PostgreSQL %1").arg(major)))
