#include "protocol/wire/byte_writer.h"
#include "tests/support/program.h"
#include "tests/support/test_server.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace Tusk::Testing {

class ConnectionTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

private Q_SLOTS:
    void returnsEachResultWithNullsApart()
    {
        const auto results = must(m_server.connect()->queryAll("SELECT 1 AS a, NULL AS b, '' AS c; SELECT 'é'", {}));
        QCOMPARE(results.size(), 2);
        QCOMPARE(results[0].rows[0].integer("a"), 1);
        QVERIFY(results[0].rows[0].isNull("b"));
        QVERIFY(!results[0].rows[0].isNull("c"));
        QCOMPARE(results[1].rows[0].at(0), "é");
    }

    void bindsParameters()
    {
        QCOMPARE(must(m_server.connect()->query("SELECT $1::text AS t", {"it's"}, {})).rows[0].text("t"), "it's");
    }

    void reportsEveryFieldOfErrorsAndNotices()
    {
        const ConnectionPtr connection = m_server.connect();
        ServerMessage notice;
        connection->onNotice = [&](const ServerMessage &message) { notice = message; };
        const Status status =
            connection->execute("DO $$ BEGIN RAISE NOTICE 'first' USING HINT = 'h'; "
                                "RAISE 'second' USING DETAIL = 'd', ERRCODE = '22012', TABLE = 't'; END $$",
                                {});
        QVERIFY(!status);
        QCOMPARE(notice.hint(), "h");
        QCOMPARE(status.error().sqlState(), "22012");
        QCOMPARE(status.error().server.detail(), "d");
        QCOMPARE(status.error().server.fields.value('t'), "t");
        QVERIFY(connection->execute("SELECT 1", {}));
    }

    void passesOnTheNoticesOfStartUp()
    {
        // The server warns at each login that it cannot apply this setting.
        m_server.sql("CREATE ROLE warned LOGIN PASSWORD 'p'; ALTER ROLE warned SET default_tablespace = 'missing'");
        const QString uri = m_server.uri() + (m_server.uri().contains('?') ? '&' : '?') + "user=warned&password=p";
        for (const QStringList &command : {QStringList{"check"}, QStringList{"query", "-c", "SELECT 1; SELECT 2"}}) {
            Program program(command + QStringList{"-d", uri});
            QCOMPARE(program.finish(), 0);
            QCOMPARE(program.errors().count("WARNING: "), 1);
            VERIFY_CONTAINS(program.errors(), "default_tablespace");
        }
    }

    void acceptsAnOlderProtocolAfterAuthentication()
    {
        QTcpServer mock;
        QVERIFY(mock.listen(QHostAddress::LocalHost));
        connect(&mock, &QTcpServer::newConnection, [&] {
            mock.nextPendingConnection()->write(ByteWriter().int32(0).message('R') +
                                                ByteWriter().int32(Frontend::Protocol30).int32(0).message('v') +
                                                ByteWriter().byte('I').message('Z'));
        });
        ConnectionConfig config{.keywords = {{"host", "127.0.0.1"},
                                             {"port", QString::number(mock.serverPort())},
                                             {"sslmode", "disable"},
                                             {"max_protocol_version", "3.2"}}};
        QCOMPARE(must(Connection::open(config, {}))->security().protocolVersion, Frontend::Protocol30);
        config.keywords["min_protocol_version"] = "3.2";
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "min_protocol_version does not allow");
    }

    void cancelsOnTheServerAtTheDeadline()
    {
        const ConnectionPtr connection = m_server.connect();
        const Status status = connection->execute("SELECT pg_sleep(600)", Context().within(200ms));
        QVERIFY(!status);
        QCOMPARE(status.error().kind, Error::Kind::TimedOut);
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"), "0");
        QVERIFY(connection->execute("SELECT 1", {}));
    }

    void namesAWrongPassword()
    {
        ConnectionConfig config = m_server.config();
        config.keywords["password"] = "wrong";
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "password authentication failed");
    }

    void namesAClosedPort()
    {
        ConnectionConfig config = m_server.config();
        config.keywords["port"] = QString::number(freeLoopbackPort());
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "refused");
    }

    void namesAServerThatIsNotPostgres()
    {
        QTcpServer web;
        QVERIFY(web.listen(QHostAddress::LocalHost));
        connect(&web, &QTcpServer::newConnection,
                [&] { web.nextPendingConnection()->write("HTTP/1.1 400 Bad Request\r\n\r\n"); });
        ConnectionConfig config = m_server.config();
        config.keywords["port"] = QString::number(web.serverPort());
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "not PostgreSQL");
    }
};

TUSK_TEST(ConnectionTest)

} // namespace Tusk::Testing

#include "connection_test.moc"
