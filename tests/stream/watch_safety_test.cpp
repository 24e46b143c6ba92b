#include "tests/stream/watching.h"

using namespace Tusk;
using namespace Tusk::Testing;

class WatchSafetyTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;

    QString slotCount() { return m_server.sql("SELECT count(*) FROM pg_replication_slots"); }

    qint64 retainedByUs()
    {
        return m_server.sql("SELECT max(pg_current_wal_lsn() - restart_lsn) FROM pg_replication_slots WHERE temporary")
            .toLongLong();
    }

    QStringList modeArguments(const QString &mode)
    {
        if (mode == "live")
            return {"--publication", "everything"};
        m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        if (mode == "copy")
            return {"--copy-of", "theirs"};
        return {"--consume",
                "theirs",
                "--publication",
                "everything",
                "--yes",
                "--write",
                m_folder.filePath(QUuid::createUuid().toString())};
    }

    /// It then keeps no WAL, though it still shows a restart_lsn.
    void invalidateTheirSlot()
    {
        m_server.set("idle_replication_slot_timeout", "1s");
        const auto restore = qScopeGuard([this] { m_server.set("idle_replication_slot_timeout", "0"); });
        EVENTUALLY_COMPARE(m_server.sql("CHECKPOINT; SELECT wal_status, restart_lsn IS NOT NULL "
                                        "FROM pg_replication_slots WHERE slot_name = 'theirs'"),
                           "lost|t");
    }

    static void addModes(const QStringList &modes)
    {
        QTest::addColumn<QString>("mode");
        for (const QString &mode : modes)
            QTest::newRow(qPrintable(mode)) << mode;
    }

    /// Far more output than a pipe and the sockets hold.
    static constexpr auto ManyRows =
        "INSERT INTO t SELECT n, repeat(md5(n::text), 30) FROM generate_series(1, 20000) AS n";

    static void inBackground(const std::function<void()> &work)
    {
        const std::unique_ptr<QThread> thread(QThread::create(work));
        thread->start();
        thread->wait();
    }

    QString pidFile() { return m_server.sandbox().dataFolder() + "/postmaster.pid"; }

    qint64 postmasterPid()
    {
        QFile file(pidFile());
        return file.open(QIODevice::ReadOnly) ? file.readLine().trimmed().toLongLong() : 0;
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, pad text)");
    }

    void copyLeavesAnActiveSlotUntouched()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        m_server.sql("CREATE PUBLICATION other");
        const auto dropOther = qScopeGuard([this] { m_server.sql("DROP PUBLICATION other"); });
        m_server.sql("INSERT INTO t VALUES (1)");
        ConnectionConfig config = m_server.config();
        config.settings.insert("replication", "database");
        const ConnectionPtr consumer = must(Connection::open(config, {}));
        must(consumer->beginCopyBoth(
            "START_REPLICATION SLOT theirs LOGICAL 0/0 (proto_version '1', publication_names 'everything')", {}));
        const QString state =
            "SELECT active_pid, restart_lsn, confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = 'theirs'";
        const QString before = m_server.sql(state);

        Watch watch(m_server.uri(), {"--copy-of", "theirs", "--status-interval", "20ms"});
        watch.awaitReady();
        m_server.sql("INSERT INTO t VALUES (2)");
        QVERIFY(watch.waitForOutput(R"("id":"2")"));
        QCOMPARE(watch.interrupt(), 0);
        QCOMPARE(insertedIds(watch.jsonLines()), idsUpTo(2));
        QCOMPARE(m_server.sql(state), before);
        QCOMPARE(slotCount(), "1");
        if (m_server.version() >= 14)
            VERIFY_CONTAINS(watch.errors(), "consumer asks for: everything.");
    }

    void neverActsAsASynchronousStandby_data() { addModes({"live", "copy", "consume"}); }
    void neverActsAsASynchronousStandby()
    {
        QFETCH(QString, mode);
        SKIP_BEFORE_VERSION(m_server, mode == "copy" ? 12 : 10);
        Watch watch(m_server.uri(), modeArguments(mode) + QStringList{"--status-interval", "20ms"});
        watch.awaitReady();
        m_server.set("synchronous_standby_names", "*");
        const auto restore = qScopeGuard([this] { m_server.set("synchronous_standby_names", ""); });

        const ConnectionPtr writer = m_server.connect();
        const QString isWaiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        must(writer->execute("SET synchronous_commit = on", {}));
        QTest::qWait(200); // The checkpointer publishes the setting a moment after the reload.
        writer->beginQuery("INSERT INTO t VALUES (1)");
        QTRY_COMPARE(m_server.sql(isWaiting), "1");
        if (mode == "consume") {
            QCOMPARE(watch.finish(), 1);
            VERIFY_CONTAINS(watch.errors(), "synchronous standby");
        } else {
            QVERIFY(watch.waitForOutput("commit"));
            QTest::qWait(500);
            QCOMPARE(m_server.sql("SELECT sync_state, flush_lsn FROM pg_stat_replication"), "async|NULL");
        }
        QCOMPARE(m_server.sql(isWaiting), "1");
    }

    void fastShutdownCompletes_data() { addModes({"live", "copy", "consume"}); }
    void fastShutdownCompletes()
    {
        QFETCH(QString, mode);
        SKIP_BEFORE_VERSION(m_server, mode == "copy" ? 12 : 10);
        Watch watch(m_server.uri(), modeArguments(mode));
        watch.awaitReady();
        m_server.sql("INSERT INTO t VALUES (1)");
        QVERIFY(watch.waitForOutput("commit"));
        m_server.restart(); // Fails after 30 s, half of wal_sender_timeout.

        QTRY_COMPARE_WITH_TIMEOUT(watch.errors().count("ready:"), 2, 30'000);
        m_server.sql("INSERT INTO t VALUES (2)");
        QVERIFY(watch.waitForOutput(R"("id":"2")"));
        QCOMPARE(watch.interrupt(), 0);
        QCOMPARE(insertedIds(watch.jsonLines()), idsUpTo(2));
        QCOMPARE(only(watch.jsonLines(), "gap").size(), mode == "consume" ? 0 : 1);
    }

    void aStoppedReaderDoesNotBlockShutdown_data() { addModes({"live", "consume"}); }
    void aStoppedReaderDoesNotBlockShutdown()
    {
        QFETCH(QString, mode);
        Watch watch(m_server.uri(), modeArguments(mode));
        watch.awaitReady();
        // Nothing reads the pipe while this thread runs no event loop: it sleeps, and the server is asked from another.
        inBackground([this] {
            const ConnectionPtr connection = m_server.connect();
            must(connection->execute(ManyRows, {}));
            const QString isBlocked = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'WalSenderWriteData'";
            for (int left = 600; left > 0 && must(connection->queryRow(isBlocked, {})).text("count") == "0"; --left)
                QThread::msleep(50);
            must(connection->execute("CHECKPOINT", {}));
        });
        const qint64 postmaster = postmasterPid();
        QVERIFY(postmaster > 1);
        Platform::sendSignal(postmaster, Platform::Signal::Interrupt);
        const QDeadlineTimer limit(30s);
        while (QFile::exists(pidFile()) && !limit.hasExpired())
            QThread::msleep(20);
        QVERIFY(!QFile::exists(pidFile()));
        m_server.restart();
    }

    void aStoppedReaderDoesNotHoldWal()
    {
        Watch watch(m_server.uri(), {"--publication", "everything", "--wal-budget", "8MB"});
        watch.awaitReady();
        QString slots;
        inBackground([&] {
            const ConnectionPtr connection = m_server.connect();
            must(connection->execute(ManyRows, {}));
            for (int left = 600; left > 0 && slots != "0"; --left, QThread::msleep(50))
                slots = must(connection->queryRow("SELECT count(*) FROM pg_replication_slots", {})).text("count");
        });
        QCOMPARE(slots, "0");
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors(), "Stopped to protect the server");
    }

    void retainedWalStaysWithinTheBudget()
    {
        constexpr qint64 Budget = 32 << 20;
        constexpr int RowsPerStep = 200;
        Watch watch(m_server.uri(), {"--publication", "everything", "--wal-budget", QString::number(Budget)});
        watch.awaitReady();
        const QString start = m_server.sql("SELECT pg_current_wal_lsn()");
        m_server.sql("CREATE TABLE unpublished (pad text); ALTER TABLE unpublished ALTER pad SET STORAGE EXTERNAL");
        int rows = 0;
        qint64 most = 0;
        while (m_server.sql(QString("SELECT pg_current_wal_lsn() - '%1' < %2").arg(start).arg(3 * Budget)) == "t") {
            m_server.sql(QString("INSERT INTO t SELECT generate_series(%1, %2)").arg(rows + 1).arg(rows + RowsPerStep));
            rows += RowsPerStep;
            m_server.sql("BEGIN; INSERT INTO unpublished VALUES (repeat('x', 800000)); ROLLBACK");
            QVERIFY2(watch.waitForOutput(QString(R"("id":"%1")").arg(rows)), qPrintable(watch.errors()));
            most = std::max(most, retainedByUs());
            QTest::qWait(50);
        }
        QCOMPARE(watch.interrupt(), 0);
        QVERIFY2(most > 0 && most <= Budget, qPrintable(QString::number(most)));
        QCOMPARE(insertedIds(watch.jsonLines()), idsUpTo(rows));
        QCOMPARE(only(watch.jsonLines(), "gap").size(), 0);
    }

    void stopsWhenWalCannotBeFreed_data()
    {
        QTest::addColumn<bool>("hasInvalidatedSlot");
        QTest::newRow("alone") << false;
        QTest::newRow("beside an invalidated slot") << true;
    }

    void stopsWhenWalCannotBeFreed()
    {
        QFETCH(bool, hasInvalidatedSlot);
        if (hasInvalidatedSlot) {
            SKIP_BEFORE_VERSION(m_server, 18);
            m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
            invalidateTheirSlot();
        }
        Watch watch(m_server.uri(), {"--publication", "everything", "--wal-budget", "4MB"});
        watch.awaitReady();
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        m_server.sql(ManyRows);
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors(), "Stopped to protect the server");
        QTRY_COMPARE(slotCount(), hasInvalidatedSlot ? "1" : "0");
    }

    void copyLetsGoWithItsSource_data()
    {
        QTest::addColumn<bool>("isDropped");
        QTest::newRow("dropped") << true;
        QTest::newRow("invalidated") << false;
    }

    void copyLetsGoWithItsSource()
    {
        QFETCH(bool, isDropped);
        SKIP_BEFORE_VERSION(m_server, isDropped ? 12 : 18);
        const QStringList arguments = modeArguments("copy");
        m_server.sql("INSERT INTO t SELECT n, repeat(md5(n::text), 30) FROM generate_series(1, 2000) AS n");
        Watch watch(m_server.uri(), arguments);
        QVERIFY(watch.waitForOutput("commit"));
        QVERIFY(retainedByUs() > 1 << 20);
        if (isDropped)
            m_server.sql("SELECT pg_drop_replication_slot('theirs')");
        else
            invalidateTheirSlot();
        QVERIFY(watch.waitForError("lets go"));
        QTRY_VERIFY_WITH_TIMEOUT(retainedByUs() < 1 << 20, 20'000);
    }

    void noSlotRemainsAfterKill_data() { addModes({"live", "copy"}); }
    void noSlotRemainsAfterKill()
    {
        QFETCH(QString, mode);
        SKIP_BEFORE_VERSION(m_server, mode == "copy" ? 12 : 10);
        Watch watch(m_server.uri(), modeArguments(mode));
        watch.awaitReady();
        const QString ours = "SELECT count(*) FROM pg_replication_slots WHERE slot_name <> 'theirs'";
        QCOMPARE(m_server.sql(ours), "1");
        watch.process().kill();
        QTRY_COMPARE_WITH_TIMEOUT(m_server.sql(ours), "0", 20'000);
    }

    void namesTheTransactionThatCreationWaitsFor()
    {
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; INSERT INTO t VALUES (1)", {}));
        Watch watch(m_server.uri(), {"--publication", "everything"});
        QVERIFY(watch.waitForError(QString("pid %1").arg(holder->backendPid())));
        QCOMPARE(watch.interrupt(), 0);
        QTRY_COMPARE(slotCount(), "0");
    }

    void aSlotThatIsStillBeingMadeIsGivenUp_data()
    {
        QTest::addColumn<bool>("isKilled");
        QTest::newRow("at the budget") << false;
        QTest::newRow("after kill -9") << true;
    }

    void aSlotThatIsStillBeingMadeIsGivenUp()
    {
        QFETCH(bool, isKilled);
        SKIP_BEFORE_VERSION(m_server, isKilled ? 14 : 10);
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        Watch watch(m_server.uri(), {"--publication", "everything", "--wal-budget", "4MB"});
        QVERIFY(watch.waitForError("waiting:"));
        QCOMPARE(slotCount(), "1");
        if (isKilled) {
            watch.process().kill();
        } else {
            m_server.sql(ManyRows);
            QCOMPARE(watch.finish(), 1);
            VERIFY_CONTAINS(watch.errors(), "Stopped to protect the server");
        }
        EVENTUALLY_COMPARE(slotCount(), "0");
    }
};

TUSK_TEST(WatchSafetyTest)
#include "watch_safety_test.moc"
