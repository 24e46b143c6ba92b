#include "tests/monitor/replication_fixtures.h"
#include "tests/stream/watching.h"
#include "tests/support/pooler.h"

namespace Tusk::Testing {

/// Changes made from a terminal, through a pooler, and on a standby.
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

    /// Replaces the server's data with a copy of ours that follows ours.
    void makeStandby(TestServer &standby)
    {
        must(standby.sandbox().stop(Sandbox::Shutdown::Immediate, {}));
        const QString data = standby.sandbox().dataFolder();
        const QTemporaryDir copy;
        Program backup(
            {"-d", m_server.uri(), "-D", copy.path(), "--write-recovery-conf", "--checkpoint=fast", "--no-sync"},
            m_server.sandbox().installation().program("pg_basebackup"));
        QVERIFY2(backup.finish() == 0, qPrintable(backup.errors()));
        Program replace({"-ec", R"(chown -R --reference="$2" "$1"; find "$2" -mindepth 1 -delete; mv "$1"/* "$2")", "-",
                         copy.path(), data},
                        "sh");
        QVERIFY2(replace.finish() == 0, qPrintable(replace.errors()));
        must(standby.sandbox().start({}));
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

    void managesAndWatchesALogicalSlotOnAStandby()
    {
        TestServer standby({.password = m_server.config().keywords["password"]});
        makeStandby(standby);
        standby.set("hot_standby_feedback", "on");
        const QString holdsFeedback = "SELECT backend_xmin IS NOT NULL FROM pg_stat_replication";
        WAIT_FOR_SQL(m_server, holdsFeedback, "t");
        const auto cli = [&](const QStringList &arguments) {
            return runOn(standby.uri(), QStringList{"slots"} + arguments);
        };
        if (m_server.version() < 16) {
            VERIFY_REFUSED(cli({"create", "shipping"}), "A logical slot on a standby needs PostgreSQL 16");
            VERIFY_REFUSED(runOn(standby.uri(), {"watch"}), "in recovery");
            return;
        }

        const auto whileThePrimaryWorks = [&](const std::function<bool()> &condition) {
            return QTest::qWaitFor([&] { return m_server.sql("SELECT pg_log_standby_snapshot()"), condition(); },
                                   60'000);
        };
        Program create({"slots", "create", "shipping", "-d", standby.uri()});
        QVERIFY(whileThePrimaryWorks([&] { return create.process().state() == QProcess::NotRunning; }));
        QVERIFY2(create.finish() == 0, qPrintable(create.errors()));
        VERIFY_CONTAINS(create.errors(), "waits for activity on the primary");
        Watch live(standby.uri(), {"--publication", "everything"});
        QVERIFY2(whileThePrimaryWorks([&] { return live.errors().contains("ready:"); }), qPrintable(live.errors()));
        m_server.sql("INSERT INTO parcel SELECT generate_series(1, 3)");
        QVERIFY(live.waitForOutput("commit"));
        QCOMPARE(live.interrupt(), 0);
        QCOMPARE(insertedIds(live.jsonLines()), idsUpTo(3));
        WAIT_FOR_SQL(standby, "SELECT slot_name FROM pg_replication_slots", "shipping");

        Watch copy(standby.uri(), {"--copy-of", "shipping", "--until-caught-up"});
        QVERIFY2(copy.finish() == 0, qPrintable(copy.errors()));
        QCOMPARE(insertedIds(copy.jsonLines()), idsUpTo(3));
        WAIT_FOR_SQL(standby, "SELECT slot_name FROM pg_replication_slots", "shipping");

        const QString lag = "SELECT pg_last_wal_replay_lsn() - confirmed_flush_lsn FROM pg_replication_slots";
        const qint64 least = standby.sql(lag).toLongLong();
        const qint64 listed = cli({"list", "--format", "jsonl"}).rows.value(0)["lag_bytes"].toString().toLongLong();
        QVERIFY(least > 0 && listed >= least && listed <= standby.sql(lag).toLongLong());

        const QString replayed = standby.sql("SELECT pg_last_wal_replay_lsn()");
        VERIFY_DONE(cli({"copy", "shipping", "spare"}));
        VERIFY_DONE(cli({"advance", "spare", "current", "--yes"}));
        QCOMPARE(
            standby.sql(
                QString("SELECT slot_name FROM pg_replication_slots WHERE confirmed_flush_lsn >= '%1'").arg(replayed)),
            "spare");
        VERIFY_DONE(cli({"drop", "spare", "--yes"}));

        // With no feedback, the primary removes catalog rows that the slot needs.
        standby.set("hot_standby_feedback", "off");
        WAIT_FOR_SQL(m_server, holdsFeedback, "f");
        m_server.sql("DROP TABLE parcel");
        m_server.sql("VACUUM pg_class");
        m_server.sql("CREATE TABLE flushes_wal ()");
        WAIT_FOR_SQL(standby, "SELECT conflicting FROM pg_replication_slots", "t");
        const CommandOutcome lost = cli({"list", "--format", "jsonl"});
        QCOMPARE(lost.rows.value(0)["lost"].toString(), "true");
        VERIFY_CONTAINS(lost.errors, "Slot shipping is lost");
        VERIFY_DONE(cli({"drop", "shipping", "--yes"}));
    }
};

TUSK_TEST(ChangeRoutesTest)

} // namespace Tusk::Testing

#include "change_routes_test.moc"
