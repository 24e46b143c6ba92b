#include "tests/support/pooler.h"

#include <QUrl>

namespace Tusk::Testing {

Pooler::Pooler(TestServer &server, const QString &mode) : m_config(server.config())
{
    const quint16 port = freeLoopbackPort();
    QFile settings(m_folder.filePath("pgbouncer.ini"));
    QVERIFY(settings.open(QFile::WriteOnly));
    settings.write(QString("[databases]\n* = host=127.0.0.1 port=%1 user=%2 password=%3\n"
                           "[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %4\nunix_socket_dir =\n"
                           "auth_type = any\npool_mode = %5\n")
                       .arg(QString::number(m_config.port()), m_config.user(), m_config.keywords["password"],
                            QString::number(port), mode)
                       .toUtf8());
    settings.close();

    m_config.keywords["port"] = QString::number(port);
    QUrl url(server.uri());
    url.setPort(port);
    m_uri = url.toString(QUrl::FullyEncoded);

    const std::optional<Platform::Account> account = Platform::unprivilegedAccount();
    if (account)
        QVERIFY(Platform::giveTo(*account, m_folder.path()));
    Platform::prepareChild(m_process, account, Platform::Lifetime::EndsWithThread);
    m_process.setStandardErrorFile(m_folder.filePath("log"));
    m_process.start("/usr/sbin/pgbouncer", {settings.fileName()});
    QVERIFY(QTest::qWaitFor([this] { return Connection::open(m_config, {}).has_value(); }, 30'000));
}

Pooler::~Pooler()
{
    m_process.kill();
    m_process.waitForFinished();
}

} // namespace Tusk::Testing
