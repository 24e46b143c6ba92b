#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"

#include <QRandomGenerator>

using namespace Tusk;
using namespace Tusk::Testing;

class ConsumeTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    std::unique_ptr<QTemporaryDir> m_folder;

    QString capturePath() const { return m_folder->filePath("consumed.tusk"); }
    QStringList consume() const
    {
        return {"--consume", "mine", "--create", "--publication", "everything", "--write", capturePath()};
    }
    QString confirmed()
    {
        return m_server.sql("SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = 'mine'");
    }

    JsonEvents catchUp()
    {
        Watch watch(m_server.uri(), consume() + QStringList{"--yes", "--until-caught-up"});
        if (watch.finish() != 0)
            must(Status(fail(Error::Kind::Input, watch.errors())));
        return watch.jsonLines();
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, pad text)");
        m_folder = std::make_unique<QTemporaryDir>();
    }

    void changesNothingUnlessConfirmed()
    {
        Watch unconfirmed(m_server.uri(), consume());
        QCOMPARE(unconfirmed.finish(), 1);
        VERIFY_CONTAINS(unconfirmed.errors(), "--yes");
        Watch dryRun(m_server.uri(), consume() << "--dry-run");
        QCOMPARE(dryRun.finish(), 0);
        VERIFY_CONTAINS(dryRun.output(), R"(CREATE_REPLICATION_SLOT "mine" LOGICAL "pgoutput")");
        Watch readOnly(m_server.uri(), consume() << "--yes"
                                                 << "--read-only");
        QCOMPARE(readOnly.finish(), 1);
        Watch withoutFile(m_server.uri(), {"--consume", "mine", "--yes"});
        QCOMPARE(withoutFile.finish(), 2);
        QCOMPARE(confirmed(), "");
        QVERIFY(!QFile::exists(capturePath()));
    }

    void resumesItsOwnCapture()
    {
        catchUp();
        m_server.sql("INSERT INTO t VALUES (1)");
        const JsonEvents first = catchUp();
        QCOMPARE(insertedIds(first), QList{1});
        QVERIFY(must(Lsn::parse(confirmed())) >= must(Lsn::parse(first.last()["end_lsn"].toString())));
        m_server.sql("INSERT INTO t VALUES (2)");
        QCOMPARE(insertedIds(catchUp()), QList{2});
        QCOMPARE(insertedIds(readCapture(capturePath())), idsUpTo(2));

        Watch live(m_server.uri(), {"--write", capturePath()});
        QCOMPARE(live.finish(), 1);
        VERIFY_CONTAINS(live.errors(), "never overwrites");
    }

    void aClosedPipeEndsItQuietlyAndLosesNothing()
    {
        const auto intoHead = [](const QStringList &arguments) {
            Program shell(QStringList{"-c", R"("$@" | head -n 1 > /dev/null; echo "status ${PIPESTATUS[0]}")", "-",
                                      Program::builtProgram("tuskscope-cli")} +
                              arguments,
                          "bash");
            shell.finish();
            return shell.errors() + QString::fromUtf8(shell.output());
        };
        catchUp();
        m_server.sql("INSERT INTO t SELECT n, repeat('x', 100) FROM generate_series(1, 10000) AS n");
        const QString consumed = intoHead(QStringList{"watch", "-d", m_server.uri(), "--yes"} + consume());
        QVERIFY2(consumed.endsWith("status 141\n") && !consumed.contains("error"), qPrintable(consumed));
        QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_replication_slots WHERE active"), "0", 30'000);
        catchUp();
        QCOMPARE(insertedIds(readCapture(capturePath())), idsUpTo(10'000));
        QCOMPARE(intoHead({"read", capturePath()}), "status 141\n");
        QCOMPARE(intoHead({"query", "-d", m_server.uri(), "-c", "TABLE t"}), "status 141\n");
    }

    void confirmsAnIdleServersPosition()
    {
        m_server.sql("CREATE DATABASE elsewhere");
        Watch watch(m_server.uri(), consume() + QStringList{"--yes", "--status-interval", "50ms"});
        watch.awaitReady();
        must(must(Connection::open(m_server.config().withDatabase("elsewhere"), {}))
                 ->execute("CREATE TABLE noise AS SELECT 1", {}));
        const Lsn position = must(Lsn::parse(m_server.sql("SELECT pg_current_wal_flush_lsn()")));
        QTRY_VERIFY_WITH_TIMEOUT(must(Lsn::parse(confirmed())) >= position, 20'000);
    }

    void recordsAGapWhenSomeoneElseMovedTheSlot()
    {
        SKIP_BEFORE_VERSION(m_server, 11);
        catchUp();
        m_server.sql("INSERT INTO t VALUES (1)");
        m_server.sql("SELECT pg_replication_slot_advance('mine', pg_current_wal_lsn())");
        QCOMPARE(kindsOf(catchUp()), "gap");
    }

    void losesAndDoublesNothingUnderFaults()
    {
        constexpr int Cuts = 200;
        QRandomGenerator random(11);
        FaultProxy proxy(m_server, 11);
        catchUp();
        std::unique_ptr<Watch> watch;
        int rows = 0;
        int kills = 0;
        int restarts = 0;
        const auto write = [&] {
            const int count = random.bounded(1, 300);
            m_server.sql(QString("INSERT INTO t SELECT n, repeat('x', 100) FROM generate_series(%1, %2) AS n")
                             .arg(rows + 1)
                             .arg(rows + count));
            rows += count;
        };
        while (proxy.cutCount() < Cuts) {
            if (!watch) {
                proxy.set({});
                QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_replication_slots WHERE active"), "0",
                                          30'000);
                watch = std::make_unique<Watch>(proxy.uri(), consume() << "--yes");
                watch->awaitReady();
            }
            write();
            proxy.set({.largestPiece = random.bounded(50, 5000), .delay = 1ms * random.bounded(3)});
            QVERIFY2(watch->waitForOutput(QString(R"("id":"%1")").arg(rows)), qPrintable(watch->errors()));

            const int cuts = proxy.cutCount();
            proxy.set({.largestPiece = 1000, .cutAfter = random.bounded(20'000)});
            while (proxy.cutCount() == cuts) {
                write();
                QTest::qWait(5);
                QVERIFY2(watch->process().state() == QProcess::Running, qPrintable(watch->errors()));
            }
            if (const int roll = random.bounded(100); roll < 15) {
                QTest::qWait(random.bounded(300));
                watch.reset();
                ++kills;
            } else if (roll < 20) {
                m_server.restart(++restarts % 2 ? Sandbox::Shutdown::Immediate : Sandbox::Shutdown::Fast);
            }
        }
        watch.reset();
        QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_replication_slots WHERE active"), "0", 30'000);
        catchUp();

        qInfo("%d cuts, %d kills, %d restarts, %d rows", proxy.cutCount(), kills, restarts, rows);
        const JsonEvents events = readCapture(capturePath());
        QCOMPARE(m_server.sql("SELECT count(*) FROM t").toInt(), rows);
        QCOMPARE(insertedIds(events), idsUpTo(rows));
        QCOMPARE(only(events, "begin").size(), only(events, "commit").size());
        QCOMPARE(only(events, "gap").size(), 0);
    }
};

TUSK_TEST(ConsumeTest)
#include "consume_test.moc"
