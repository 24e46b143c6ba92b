#include "core/query/ready_queries.h"
#include "core/stream/source_choices.h"
#include "tests/monitor/replication_fixtures.h"
#include "tests/stream/watching.h"

namespace Tusk::Testing {

/// Slots and watches on a streaming standby.
class StandbyTest : public QObject
{
    Q_OBJECT

    static constexpr auto HoldsFeedback = "SELECT backend_xmin IS NOT NULL FROM pg_stat_replication";
    TestServer m_server;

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
        standby.set("hot_standby_feedback", "on");
        WAIT_FOR_SQL(m_server, HoldsFeedback, "t");
    }

    bool whileThePrimaryWorks(const std::function<bool()> &condition)
    {
        return QTest::qWaitFor([&] { return m_server.sql("SELECT pg_log_standby_snapshot()"), condition(); }, 60'000);
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY)");
    }

    void managesAndWatchesALogicalSlotOnAStandby()
    {
        TestServer standby({.password = m_server.config().keywords["password"]});
        makeStandby(standby);
        const auto cli = [&](const QStringList &arguments) {
            return runOn(standby.uri(), QStringList{"slots"} + arguments);
        };
        if (m_server.version() < 16) {
            VERIFY_REFUSED(cli({"create", "shipping"}), "A logical slot on a standby needs PostgreSQL 16");
            VERIFY_REFUSED(runOn(standby.uri(), {"watch"}), "in recovery");
            return;
        }

        Program create({"slots", "create", "shipping", "-d", standby.uri()});
        QVERIFY(whileThePrimaryWorks([&] { return create.process().state() == QProcess::NotRunning; }));
        QVERIFY2(create.finish() == 0, qPrintable(create.errors()));
        VERIFY_CONTAINS(create.errors(), "waits for activity on the primary");

        // The primary logs snapshots unasked too; so that the slot must wait, each one to come lists a transaction.
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        m_server.sql("CREATE TABLE replayed ()");
        WAIT_FOR_SQL(standby, "SELECT to_regclass('replayed')", "replayed");
        Watch live(standby.uri(), {"--publication", "everything"});
        QVERIFY2(live.waitForError("pg_log_standby_snapshot()"), qPrintable(live.errors()));
        must(holder->execute("COMMIT", {}));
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
        WAIT_FOR_SQL(m_server, HoldsFeedback, "f");
        m_server.sql("DROP TABLE parcel");
        m_server.sql("VACUUM pg_class");
        m_server.sql("CREATE TABLE flushes_wal ()");
        WAIT_FOR_SQL(standby, "SELECT conflicting FROM pg_replication_slots", "t");
        const CommandOutcome lost = cli({"list", "--format", "jsonl"});
        QCOMPARE(lost.rows.value(0)["lost"].toString(), "true");
        VERIFY_CONTAINS(lost.errors, "Slot shipping is lost");
        VERIFY_REFUSED(runOn(standby.uri(), {"watch", "--copy-of", "shipping"}), "the server has invalidated it");
        QVERIFY(must(SourceChoices::read(*standby.connect(), {})).logicalSlots.value(0).isLost);
        VERIFY_CONTAINS(standby.sql(readyQueries().first().sql), "|t|NULL|NULL");
        VERIFY_DONE(cli({"drop", "shipping", "--yes"}));
    }

    void leavesASyncedSlotToItsPrimary()
    {
        SKIP_BEFORE_VERSION(m_server, 17);
        TestServer standby({.password = m_server.config().keywords["password"]});
        makeStandby(standby);
        m_server.sql("SELECT pg_create_physical_replication_slot('standby', true)");
        standby.set("primary_slot_name", "standby");
        standby.set("primary_conninfo", m_server.uri());
        WAIT_FOR_SQL(m_server, "SELECT xmin IS NOT NULL FROM pg_replication_slots", "t");
        m_server.sql("SELECT pg_create_logical_replication_slot('shipping', 'pgoutput', failover => true)");
        standby.set("sync_replication_slots", "on");
        QVERIFY(whileThePrimaryWorks([&] {
            m_server.sql("SELECT pg_replication_slot_advance('shipping', pg_current_wal_lsn())");
            return standby.sql("SELECT synced AND NOT temporary FROM pg_replication_slots") == "t";
        }));

        VERIFY_REFUSED(runOn(standby.uri(), {"slots", "drop", "shipping", "--yes"}), "synced from the primary");
        VERIFY_REFUSED(runOn(standby.uri(), {"slots", "advance", "shipping", "current", "--yes"}),
                       "synced from the primary");

        m_server.sql("INSERT INTO parcel SELECT generate_series(1, 3)");
        WAIT_FOR_SQL(standby, "SELECT count(*) FROM parcel", "3");
        Watch copy(standby.uri(), {"--copy-of", "shipping", "--until-caught-up"});
        QVERIFY2(copy.finish() == 0, qPrintable(copy.errors()));
        QCOMPARE(insertedIds(copy.jsonLines()), idsUpTo(3));
    }
};

TUSK_TEST(StandbyTest)

} // namespace Tusk::Testing

#include "standby_test.moc"
