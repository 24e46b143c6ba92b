#include "core/monitor/alerts.h"
#include "protocol/client/statement_log.h"
#include "tests/monitor/replication_fixtures.h"

using namespace Tusk;
using namespace Tusk::Testing;

class SlotCommandsTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"wal_sender_timeout", "0"}}}};

    CommandOutcome cli(const QStringList &arguments) { return runOn(m_server.uri(), QStringList{"slots"} + arguments); }
    QString column(const QString &name, const QString &slot = "s")
    {
        return m_server.sql(QString("SELECT %1 FROM pg_replication_slots WHERE slot_name = '%2'").arg(name, slot));
    }

private Q_SLOTS:
    void cleanup()
    {
        WAIT_FOR_SQL(m_server, "SELECT count(*) FROM pg_replication_slots WHERE active", "0");
        m_server.sql("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    }

    void changesOnlyWhenToldTo()
    {
        QCOMPARE(cli({"create", "s", "--dry-run", "--read-only"}).output,
                 "SELECT pg_create_logical_replication_slot('s', 'pgoutput');\n");
        VERIFY_REFUSED(cli({"create", "s", "--read-only"}), "read-only");
        VERIFY_REFUSED(cli({"create", "My 'slot"}), "lower-case letters");
        VERIFY_REFUSED(cli({"create", QString(64, 'a')}), "63 bytes");
        VERIFY_DONE(cli({"create", "s"}));
        VERIFY_REFUSED(cli({"drop", "s"}), "--yes");
        VERIFY_REFUSED(cli({"drop", "s' OR true --", "--yes"}), "no slot named");
        QCOMPARE(column("plugin"), "pgoutput");
        VERIFY_DONE(cli({"drop", "s", "--yes"}));
        QCOMPARE(column("plugin"), "");
        QCOMPARE(cli({"create", "s", "--physical", "--two-phase"}).status, 2);
    }

    void copiesAndAdvancesInTheSlotsOwnDatabase()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("CREATE DATABASE \"Other Db\"");
        must(must(Connection::open(m_server.config().withDatabase("Other Db"), {}))
                 ->execute("SELECT pg_create_logical_replication_slot('s', 'pgoutput')", {}));
        VERIFY_DONE(cli({"copy", "s", "c", "--plugin", "test_decoding"}));
        QCOMPARE(column("database, plugin", "c"), "Other Db|test_decoding");
        writeWal(m_server, 10);
        const QString end = m_server.sql("SELECT pg_current_wal_flush_lsn()");
        VERIFY_REFUSED(cli({"advance", "s", "0/1", "--yes"}), "cannot go back");
        VERIFY_REFUSED(cli({"advance", "s", "FF/0", "--yes"}), "WAL ends before");
        VERIFY_DONE(cli({"advance", "s", end, "--yes"}));
        QCOMPARE(column("confirmed_flush_lsn"), end);
    }

    void lagEqualsWhatSqlComputes()
    {
        VERIFY_DONE(cli({"create", "s", "--plugin", "test_decoding"}));
        const auto consumer = startSilentConsumer(m_server, "s");
        writeWal(m_server, 300);
        WAIT_FOR_SQL(m_server, "SELECT sent_lsn = pg_current_wal_lsn() FROM pg_stat_replication", "t");
        // A stopped sender leaves WAL unsent.
        const qint64 sender = column("active_pid").toLongLong();
        QProcess::execute("/bin/sh", {"-c", QString("kill -STOP %1").arg(sender)});
        const auto resume =
            qScopeGuard([&] { QProcess::execute("/bin/sh", {"-c", QString("kill -CONT %1").arg(sender)}); });
        writeWal(m_server, 700);

        const QString independent =
            "SELECT pg_wal_lsn_diff(pg_current_wal_lsn(), sent_lsn), pg_wal_lsn_diff(sent_lsn, confirmed_flush_lsn), "
            "pg_wal_lsn_diff(pg_current_wal_lsn(), confirmed_flush_lsn), pg_wal_lsn_diff(pg_current_wal_lsn(), "
            "restart_lsn) "
            "FROM pg_replication_slots JOIN pg_stat_replication ON pid = active_pid";
        QString expected;
        QJsonObject listed;
        do { // The server writes a little WAL of its own now and then.
            expected = m_server.sql(independent);
            listed = cli({"list", "--format", "jsonl"}).rows.value(0);
        } while (expected != m_server.sql(independent));
        QStringList figures;
        for (const char *name : {"unsent_bytes", "unconfirmed_bytes", "lag_bytes", "retained_bytes"})
            figures.append(listed[name].toString());
        QCOMPARE(figures.join('|'), expected);
        QVERIFY(figures[0].toInt() > 700 * 1024 && figures[1].toInt() > 300 * 1024);
        QCOMPARE(listed["holder"].toString(), "pg_recvlogical");
        VERIFY_REFUSED(cli({"drop", "s", "--yes"}), "held by pg_recvlogical");

        m_server.sql("CREATE ROLE plain LOGIN PASSWORD 'plain'");
        QUrl uri(m_server.uri());
        uri.setUserInfo("plain:plain");
        const CommandOutcome plain = runOn(uri.toString(), {"slots", "list", "--format", "jsonl"});
        QVERIFY(plain.rows.value(0)["unsent_bytes"].isNull());
        QVERIFY(plain.rows.value(0)["lag_bytes"].toString().toInt() >= figures[2].toInt());
        VERIFY_CONTAINS(plain.errors, "GRANT pg_monitor TO \"plain\"");
    }

    void aPollIsOneRoundTrip()
    {
        const ConnectionPtr connection = m_server.connect();
        Tracker tracker;
        must(tracker.poll(*connection, {}, {}));
        int sent = 0;
        const StatementObserver observer([&](const LoggedStatement &entry) { sent += !entry.seconds; });
        must(tracker.poll(*connection, {}, {}));
        QCOMPARE(sent, 1);
    }

    void knowsSinceWhenAtTheFirstPoll()
    {
        VERIFY_DONE(cli({"create", "s"}));
        writeWal(m_server, 2000);
        QFile segment(m_server.sandbox().dataFolder() + "/pg_wal/" + column("pg_walfile_name(confirmed_flush_lsn)"));
        m_server.sql("SELECT pg_switch_wal()");
        writeWal(m_server, 1);
        QVERIFY(segment.open(QFile::ReadOnly));
        QVERIFY(segment.setFileTime(QDateTime::currentDateTime().addSecs(-5 * 3600), QFile::FileModificationTime));
        VERIFY_CONTAINS(cli({"list"}).errors, "or earlier (5 h)");
    }

    /// WAL is written at a steady pace, and the samples are given that pace's times, so a busy machine changes nothing.
    void forecastsWhenASlotIsReallyLost()
    {
        SKIP_BEFORE_VERSION(m_server, 13);
        m_server.set("max_slot_wal_keep_size", "32MB");
        VERIFY_DONE(cli({"create", "s"}));
        const ConnectionPtr connection = m_server.connect();
        const Timestamp start = Timestamp::now();
        Tracker tracker;
        Observation observation;
        std::optional<double> foretold;
        int second = 0;
        for (; second < 200 && (second == 0 || !observation.snapshot.slots[0].isLost()); ++second) {
            writeWal(m_server, 1024);
            m_server.sql("CHECKPOINT");
            Snapshot snapshot = must(readSnapshot(*connection, {}));
            snapshot.time = {start.micros + second * 1'000'000LL};
            observation = tracker.add(snapshot, {});
            if (const auto forecast = observation.slotTrends["s"].forecast; forecast && !foretold) {
                QCOMPARE(forecast->kind, Forecast::Kind::Lost);
                QCOMPARE(second, 4);
                foretold = second + forecast->seconds;
            }
        }
        qInfo("Foretold for second %.1f; lost by second %d", foretold.value_or(0), second - 1);
        QVERIFY(std::abs(foretold.value_or(0) - (second - 1)) <= 2);
        QCOMPARE(column("wal_status"), "lost");
        VERIFY_CONTAINS(alertsOf(observation, {}).value(0).text, "Slot s is lost");
        QVERIFY(cli({"list", "--format", "jsonl"}).rows.value(0)["retained_bytes"].isNull());
    }

    void worksOnAStandby()
    {
        TestServer standby;
        must(standby.sandbox().stop(Sandbox::Shutdown::Fast, {}));
        const bool isOld = m_server.version() < 12;
        QFile signal(standby.sandbox().dataFolder() + (isOld ? "/recovery.conf" : "/standby.signal"));
        QVERIFY(signal.open(QFile::WriteOnly));
        signal.write(isOld ? "standby_mode = on\n" : "");
        signal.close();
        QVERIFY(signal.setPermissions(QFile::ReadOwner | QFile::ReadGroup | QFile::ReadOther));
        must(standby.sandbox().start({}));

        VERIFY_DONE(runOn(standby.uri(), {"slots", "create", "cascade", "--physical", "--reserve"}));
        const ConnectionPtr connection = standby.connect();
        const Observation observation = must(Tracker().poll(*connection, {}, {}));
        QVERIFY(observation.snapshot.server.isStandby);
        QCOMPARE(observation.snapshot.slots.value(0).retained,
                 must(connection->queryRow(
                          "SELECT pg_last_wal_replay_lsn() - restart_lsn AS bytes FROM pg_replication_slots", {}))
                     .integer("bytes"));
        VERIFY_DONE(runOn(standby.uri(), {"publications", "list"}));
        VERIFY_REFUSED(runOn(standby.uri(), {"publications", "create", "p"}), "standby");
        VERIFY_DONE(runOn(standby.uri(), {"slots", "drop", "cascade", "--yes"}));
    }
};

TUSK_TEST(SlotCommandsTest)
#include "slot_commands_test.moc"
