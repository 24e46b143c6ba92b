#include "tests/monitor/replication_fixtures.h"
#include "tests/stream/watching.h"
#include "tests/support/pooler.h"

namespace Tusk::Testing {

/// Changes made from a terminal, and through a pooler.
class ChangeRoutesTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    /// Runs the command on a terminal, types the keys at its question, and gives its exit status and its screen.
    QString onTerminal(const QString &command, const QByteArray &keys)
    {
        QProcess terminal;
        terminal.start(
            "script",
            {"-qec",
             QString("exec '%1' %2 -d '%3'").arg(Program::builtProgram("tuskscope-cli"), command, m_server.uri()),
             "/dev/null"});
        QByteArray screen;
        const auto hasEnded = [&] { return terminal.state() == QProcess::NotRunning; };
        if (QTest::qWaitFor([&] { return (screen += terminal.readAll()).contains("o ahead") || hasEnded(); }, 60'000))
            terminal.write(keys);
        const bool ended = QTest::qWaitFor(hasEnded, 20'000);
        return QString("status %1\n%2").arg(ended ? terminal.exitCode() : -1).arg(screen + terminal.readAll());
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY)");
    }

    void asksForTheNameOnATerminal_data()
    {
        QTest::addColumn<QByteArray>("keys");
        QTest::addColumn<bool>("drops");
        QTest::newRow("the name") << QByteArray("shipping\n") << true;
        QTest::newRow("yes") << QByteArray("yes\n") << false;
        QTest::newRow("Return") << QByteArray("\n") << false;
        QTest::newRow("Ctrl-D") << QByteArray("\x04") << false;
        QTest::newRow("Ctrl-C") << QByteArray("\x03") << false;
    }

    void asksForTheNameOnATerminal()
    {
        QFETCH(QByteArray, keys);
        QFETCH(bool, drops);
        m_server.sql("SELECT pg_create_logical_replication_slot('shipping', 'pgoutput')");
        const QString screen = onTerminal("slots drop shipping", keys);
        VERIFY_CONTAINS(screen, "pg_drop_replication_slot('shipping')");
        VERIFY_CONTAINS(screen, "Type \"shipping\"");
        QVERIFY2(!screen.startsWith("status -1"), "It did not end");
        QCOMPARE(screen.startsWith("status 0"), drops);
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), drops ? "0" : "1");
    }

    void asksOnATerminalBeforeTakingTheLastSlot()
    {
        m_server.sql("SELECT pg_create_physical_replication_slot('s' || n) "
                     "FROM generate_series(2, current_setting('max_replication_slots')::int) AS n");
        const QString refused = onTerminal("watch --until-caught-up", "\n");
        VERIFY_CONTAINS(refused, "last free replication slot");
        VERIFY_CONTAINS(refused, "status 1");
        VERIFY_CONTAINS(onTerminal("watch --until-caught-up", "y\n"), "status 0");
    }

    void takesANameInAnyScript()
    {
        m_server.sql("CREATE PUBLICATION \"Заказы é\"");
        VERIFY_CONTAINS(onTerminal("publications drop 'Заказы é'", "Заказы é\n"), "status 0");
        QCOMPARE(m_server.sql("SELECT pubname FROM pg_publication"), "everything");
    }

    void changesThroughAPoolerLeaveNoSettingBehind_data()
    {
        QTest::addColumn<QString>("mode");
        QTest::newRow("transaction") << "transaction";
        QTest::newRow("session") << "session";
    }

    void changesThroughAPoolerLeaveNoSettingBehind()
    {
        QFETCH(QString, mode);
        const Pooler pooler(m_server, mode);
        const auto cli = [&](const QStringList &arguments) { return runOn(pooler.uri(), arguments); };
        VERIFY_DONE(cli({"slots", "create", "shipping"}));
        QCOMPARE(cli({"slots", "list", "--format", "jsonl"}).rows.value(0)["name"].toString(), "shipping");
        if (m_server.version() >= 12) {
            VERIFY_DONE(cli({"slots", "copy", "shipping", "spare"}));
            VERIFY_DONE(cli({"slots", "advance", "spare", "current", "--yes"}));
            VERIFY_DONE(cli({"slots", "drop", "spare", "--yes"}));
        }
        VERIFY_REFUSED(cli({"slots", "drop", "shipping", "--yes", "--read-only"}), "read-only");
        VERIFY_DONE(cli({"slots", "drop", "shipping", "--yes"}));
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");

        VERIFY_DONE(cli({"publications", "create", "shop"}));
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; LOCK parcel", {}));
        VERIFY_REFUSED(cli({"publications", "alter", "shop", "--add-table", "parcel"}), "holds a lock");
        must(holder->execute("COMMIT", {}));
        VERIFY_DONE(cli({"publications", "alter", "shop", "--add-table", "parcel"}));
        QCOMPARE(m_server.sql("SELECT tablename FROM pg_publication_tables WHERE pubname = 'shop'"), "parcel");

        TestServer publisher;
        publisher.sql("CREATE TABLE parcel (id int PRIMARY KEY); INSERT INTO parcel VALUES (1); CREATE PUBLICATION p "
                      "FOR ALL TABLES");
        VERIFY_DONE(cli({"subscriptions", "create", "orders", "--publisher", publisher.uri(), "--publication", "p"}));
        WAIT_FOR_SQL(m_server, "TABLE parcel", "1");
        WAIT_FOR_SQL(m_server, "SELECT srsubstate IN ('r', 's') FROM pg_subscription_rel", "t");
        VERIFY_DONE(cli({"subscriptions", "refresh", "orders", "--yes"}));
        VERIFY_DONE(cli({"subscriptions", "drop", "orders", "--yes"}));
        VERIFY_DONE(cli({"publications", "drop", "shop", "--yes"}));

        // Each open transaction takes another of the pooler's connections to the server.
        std::vector<ConnectionPtr> clients;
        for (int left = 4; left > 0; --left) {
            clients.push_back(must(Connection::open(pooler.config(), {})));
            must(clients.back()->execute("BEGIN", {}));
            QCOMPARE(must(clients.back()->queryRow("SHOW lock_timeout", {})).text("lock_timeout"), "0");
        }
    }
};

TUSK_TEST(ChangeRoutesTest)

} // namespace Tusk::Testing

#include "change_routes_test.moc"
