#include "tests/shell/user_at_window.h"
#include "tests/stream/watching.h"
#include "tests/support/files.h"

namespace Tusk::Testing {

/// A paused window, and a command whose reader has stopped.
class HeldBackTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    std::unique_ptr<UserAtWindow> m_user;
    int m_rows = 0;

    static constexpr qint64 Megabyte = 1 << 20;

    /// AddressSanitizer keeps what is freed, so its figures say nothing.
    static bool canMeasureMemory() { return !readFile("/proc/self/maps").contains("libasan"); }

    static qint64 memoryOf(qint64 pid)
    {
        const QString status = QString::fromUtf8(readFile(QString("/proc/%1/status").arg(pid)));
        return QRegularExpression(R"(RssAnon:\s*(\d+))").match(status).captured(1).toLongLong() * 1024;
    }

    void writeMegabytes(int count)
    {
        m_server.sql(QString("INSERT INTO t SELECT n, repeat(md5(n::text), 32) FROM generate_series(%1, %2) AS n")
                         .arg(m_rows + 1)
                         .arg(m_rows + count * 1000));
        m_rows += count * 1000;
    }

    void watchPaused(qint64 walBudget = WatchOptions().walBudget)
    {
        m_user = std::make_unique<UserAtWindow>();
        m_user->watch(m_server.config(),
                      {{.publications = {"everything"}, .statusInterval = 20ms, .walBudget = walBudget}});
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
        m_server.sql("INSERT INTO t VALUES (0)");
        EVENTUALLY_CONTAINS(m_user->listed(), "COMMIT");
        clickButton(m_user->pane(), "pause");
        EVENTUALLY_CONTAINS(m_user->status(), "paused");
    }

    /// WAL of which the stream shows nothing.
    void writeUnseenMegabytes(int count)
    {
        m_server.sql(QString("BEGIN; SELECT pg_logical_emit_message(true, '', repeat('x', %1)); ROLLBACK")
                         .arg(count * Megabyte));
    }

    /// Its output goes to a pipe that nobody reads. The program holds the reading end itself.
    static std::unique_ptr<Program> startUnread(const QStringList &arguments, const QString &redirection = {})
    {
        return std::make_unique<Program>(
            QStringList{"-ec", R"(rm -f ~/unread; mkfifo ~/unread; exec "$@" 1<> ~/unread )" + redirection, "-",
                        Program::builtProgram("tuskscope-cli")} +
                arguments,
            "sh");
    }

    void waitUntilTheServerIsBlocked()
    {
        EVENTUALLY_COMPARE(
            m_server.sql(
                "SELECT count(*) FROM pg_stat_activity WHERE wait_event IN ('WalSenderWriteData', 'ClientWrite')"),
            "1");
    }

    void verifyNoSynchronousStandby()
    {
        m_server.set("synchronous_standby_names", "*");
        const auto restore = qScopeGuard([this] { m_server.set("synchronous_standby_names", ""); });
        const ConnectionPtr writer = m_server.connect();
        // The checkpointer publishes the setting a moment after the reload, and before its next checkpoint.
        m_server.sql("CHECKPOINT");
        writer->beginQuery("SET synchronous_commit = on; INSERT INTO t VALUES (-1)");
        const QString waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        EVENTUALLY_COMPARE(m_server.sql(waiting), "1");
        if (m_user)
            EVENTUALLY_CONTAINS(m_user->status(), "7 events");
        QCOMPARE(m_server.sql("SELECT sync_state, flush_lsn FROM pg_stat_replication"), "async|NULL");
        QCOMPARE(m_server.sql(waiting), "1");
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, pad text)");
        m_rows = 0;
    }

    void cleanup() { m_user.reset(); }

    void aPausedWindowKeepsToItsMemoryAndWalBudget()
    {
        constexpr qint64 Budget = 48 * Megabyte;
        watchPaused(Budget);
        qint64 warmedUp = 0;
        for (int step = 1; step <= 32; ++step) {
            writeMegabytes(3);
            EVENTUALLY(m_user->pane()->capture()->eventCount() > m_rows);
            const auto retained = [this] {
                return m_server.sql("SELECT max(pg_current_wal_lsn() - restart_lsn) FROM pg_replication_slots")
                    .toLongLong();
            };
            QVERIFY(retained() <= Budget);
            EVENTUALLY(retained() <= Budget / 2);
            if (step == 8)
                warmedUp = memoryOf(QCoreApplication::applicationPid());
        }
        const qint64 growth = memoryOf(QCoreApplication::applicationPid()) - warmedUp;
        qInfo("Grew by %lld kB over 72 MB of rows", growth / 1024);
        QVERIFY(!canMeasureMemory() || growth < 24 * Megabyte);
        QCOMPARE(m_user->pane()->list()->listing().rowCount(), 4);

        clickButton(m_user->pane(), "pause");
        clickButton(m_user->pane(), "framing");
        EVENTUALLY_COMPARE(m_user->pane()->list()->listing().rowCount(), m_rows + 1);
    }

    void aPausedWindowDoesNotBlockShutdown()
    {
        watchPaused();
        writeMegabytes(10);
        m_server.restart(); // Fails after 30 s, half of wal_sender_timeout.
        EVENTUALLY_COMPARE(m_server.sql("SELECT state FROM pg_stat_replication"), "streaming");
        QCOMPARE(m_user->pane()->list()->listing().rowCount(), 4);
        clickButton(m_user->pane(), "pause");
        clickButton(m_user->pane(), "framing");
        const QAbstractItemModel *model = m_user->pane()->list()->table()->model();
        EVENTUALLY_CONTAINS(rowText(model, model->rowCount() - 1), "GAP");
    }

    void aPausedWindowIsNoSynchronousStandby()
    {
        watchPaused();
        verifyNoSynchronousStandby();
    }

    void aStoppedReaderCostsNoMemoryAndIsNoSynchronousStandby()
    {
        const auto watch = startUnread({"watch", "-d", m_server.uri(), "--publication", "everything", "--format",
                                        "jsonl", "--status-interval", "20ms"});
        QVERIFY(watch->waitForError("ready:"));
        const qint64 before = memoryOf(watch->process().processId());
        writeMegabytes(64);
        waitUntilTheServerIsBlocked();
        verifyNoSynchronousStandby();
        const qint64 growth = memoryOf(watch->process().processId()) - before;
        qInfo("Grew by %lld kB with 64 MB of rows waiting", growth / 1024);
        QVERIFY(before > 0 && (!canMeasureMemory() || growth < 16 * Megabyte));
    }

    void aStoppedReaderLetsGoOfTheNextSlotToo_data()
    {
        QTest::addColumn<bool>("isMade");
        QTest::addColumn<bool>("hasTimedOut");
        QTest::newRow("while it is being made") << false << false;
        QTest::newRow("once it is made") << true << false;
        QTest::newRow("after the server has ended the stream") << true << true;
    }

    void aStoppedReaderLetsGoOfTheNextSlotToo()
    {
        QFETCH(bool, isMade);
        QFETCH(bool, hasTimedOut);
        const QString slotCount = "SELECT count(*) FROM pg_replication_slots";
        const auto watch = startUnread({"watch", "-d", m_server.uri(), "--publication", "everything", "--format",
                                        "jsonl", "--wal-budget", "40MB"});
        QVERIFY(watch->waitForError("ready:"));
        const QString sender = m_server.sql("SELECT active_pid FROM pg_replication_slots");
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        writeUnseenMegabytes(11);
        EVENTUALLY_COMPARE(m_server.sql(slotCount), "2");
        writeMegabytes(16);
        waitUntilTheServerIsBlocked();
        if (isMade)
            must(holder->execute("COMMIT", {}));
        if (hasTimedOut) {
            m_server.set("wal_sender_timeout", "500ms");
            const auto restore = qScopeGuard([this] { m_server.set("wal_sender_timeout", "60s"); });
            EVENTUALLY_COMPARE(m_server.sql(slotCount + " WHERE active_pid = " + sender), "0");
        }
        writeUnseenMegabytes(41);
        EVENTUALLY_COMPARE(m_server.sql(slotCount), "0");
    }

    void aCopyLetsGoWithItsSourceWhileNobodyReadsItsMessages()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        writeMegabytes(16);
        const auto watch =
            startUnread({"watch", "-d", m_server.uri(), "--copy-of", "theirs", "--format", "jsonl"}, "2>&1");
        waitUntilTheServerIsBlocked();
        m_server.sql("SELECT pg_drop_replication_slot('theirs')");
        EVENTUALLY_COMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void aSecondCtrlCEndsACommandWhoseReaderHasStopped_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("watch") << QStringList{"watch", "--publication", "everything", "--format", "jsonl"};
        QTest::newRow("query") << QStringList{"query", "--format", "csv", "-c",
                                              "SELECT generate_series(1, 1e9::int), repeat('x', 1000)"};
    }

    void aSecondCtrlCEndsACommandWhoseReaderHasStopped()
    {
        QFETCH(QStringList, command);
        const auto program = startUnread(command + QStringList{"-d", m_server.uri()});
        if (command.first() == "watch") {
            QVERIFY(program->waitForError("ready:"));
            writeMegabytes(24);
        }
        waitUntilTheServerIsBlocked();
        const auto endsAtCtrlC = [&] {
            Platform::sendSignal(program->process().processId(), Platform::Signal::Interrupt);
            return program->process().waitForFinished(300);
        };
        const QDeadlineTimer limit(60s);
        while (program->process().state() == QProcess::Running && !endsAtCtrlC())
            QVERIFY(!limit.hasExpired());
        EVENTUALLY_COMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE client_port > 0"), "1");
    }
};

TUSK_TEST(HeldBackTest)

} // namespace Tusk::Testing

#include "held_back_test.moc"
