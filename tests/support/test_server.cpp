#include "tests/support/test_server.h"

#include "protocol/base/quoting.h"

namespace Tusk::Testing {

TestServer::TestServer(SandboxOptions options)
{
    // Its transactions would come at any moment, and before PostgreSQL 15 they show in a stream.
    options.settings.insert("autovacuum", "off");
    m_sandbox = must(Sandbox::create(options, {}));
}

ConnectionPtr TestServer::connect() const
{
    return must(Connection::open(config(), {}));
}

Connection &TestServer::session()
{
    if (!m_session || !m_session->isOpen())
        m_session = connect();
    return *m_session;
}

QString TestServer::sql(const QString &script, std::source_location where)
{
    const ResultSet result = must(session().query(script, Context().within(120s)), where);
    QStringList lines;
    for (const Row &row : result.rows) {
        QStringList values;
        for (int column = 0; column < result.columns.size(); ++column)
            values.append(row.at(column).value_or("NULL"));
        lines.append(values.join('|'));
    }
    return lines.join('\n');
}

void TestServer::set(const QString &setting, const QString &value)
{
    const QString loadedAt = sql("SELECT pg_conf_load_time()");
    sql(QString("ALTER SYSTEM SET %1 = %2").arg(setting, quoteLiteral(value)));
    sql("SELECT pg_reload_conf()");
    QTRY_VERIFY(sql("SELECT pg_conf_load_time()") != loadedAt);
}

void TestServer::restart(Sandbox::Shutdown mode)
{
    m_session.reset();
    must(m_sandbox->stop(mode, Context().within(30s)));
    must(m_sandbox->start({}));
}

} // namespace Tusk::Testing
