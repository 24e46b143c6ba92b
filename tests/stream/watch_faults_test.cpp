#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"

#include <QRandomGenerator>

using namespace Tusk;
using namespace Tusk::Testing;

class WatchFaultsTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"hot_standby", "off"}}}};
    int m_rows = 0;

    void writeRows(int count)
    {
        m_server.sql(QString("INSERT INTO t SELECT n, repeat('x', 100) FROM generate_series(%1, %2) AS n")
                         .arg(m_rows + 1)
                         .arg(m_rows + count));
        m_rows += count;
    }

    static int lastIdShown(Watch &watch)
    {
        const QByteArray output = watch.output();
        const QByteArray key = "\"id\":\"";
        return output.mid(output.lastIndexOf(key) + key.size(), 10).split('"').first().toInt();
    }

    static bool isStreaming(Watch &watch)
    {
        return watch.errors().lastIndexOf("ready:") > watch.errors().lastIndexOf("reconnecting:");
    }

    /// Ends recovery at once, which starts a new timeline as a promoted standby does.
    void switchTimeline()
    {
        m_server.sql("ALTER SYSTEM SET restore_command = 'false'");
        QFile signal(m_server.sandbox().dataFolder() + "/recovery.signal");
        QVERIFY(signal.open(QFile::WriteOnly) &&
                signal.setPermissions(signal.permissions() | QFile::ReadOther | QFile::WriteOther));
        m_server.restart();
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, pad text)");
        m_rows = 0;
    }

    void everyLossIsAGap_data()
    {
        QTest::addColumn<bool>("copies");
        QTest::newRow("live") << false;
        QTest::newRow("copy") << true;
    }

    void everyLossIsAGap()
    {
        QFETCH(bool, copies);
        SKIP_BEFORE_VERSION(m_server, copies ? 12 : 10);
        m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        QRandomGenerator random(5);
        FaultProxy proxy(m_server, 5);
        Watch watch(proxy.uri(),
                    copies ? QStringList{"--copy-of", "theirs"} : QStringList{"--publication", "everything"});
        watch.awaitReady();
        for (int cuts = 0; cuts < 40; cuts = proxy.cutCount()) {
            proxy.set({.largestPiece = 700, .cutAfter = random.bounded(20'000)});
            while (proxy.cutCount() == cuts && watch.process().state() == QProcess::Running) {
                writeRows(random.bounded(1, 100));
                QTest::qWait(5);
            }
            if (cuts % 15 == 14)
                m_server.restart(cuts % 2 ? Sandbox::Shutdown::Immediate : Sandbox::Shutdown::Fast);
            const auto showsANewRow = [&, before = m_rows] {
                writeRows(1);
                return lastIdShown(watch) > before;
            };
            QVERIFY2(QTest::qWaitFor(showsANewRow, 60'000), qPrintable(watch.errors()));
        }
        QTRY_COMPARE_WITH_TIMEOUT(lastIdShown(watch), m_rows, 30'000);
        QCOMPARE(watch.interrupt(), 0);

        int last = 0;
        int losses = 0;
        bool afterGap = false;
        for (const QJsonObject &event : watch.jsonLines()) {
            afterGap = afterGap || event["kind"] == "gap";
            if (event["kind"] != "insert")
                continue;
            const int id = event["after"]["id"].toString().toInt();
            QVERIFY2(id == last + 1 || (afterGap && id > last), qPrintable(QString("%1 follows %2").arg(id).arg(last)));
            losses += id > last + 1 ? 1 : 0;
            last = id;
            afterGap = false;
        }
        QCOMPARE(last, m_rows);
        QVERIFY(copies ? losses == 0 : losses > 0);
    }

    void aSilentNetworkIsNoticed()
    {
        FaultProxy proxy(m_server);
        Watch watch(proxy.uri(), {"--publication", "everything"});
        watch.awaitReady();
        proxy.set({.isStalled = true});
        QVERIFY(watch.waitForError("reconnecting"));
        proxy.set({});
        QVERIFY(watch.waitForOutput(R"("kind":"gap")"));
    }

    void aNewTimelineIsAGapOrAStop()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        const QTemporaryDir folder;
        Watch live(m_server.uri(), {"--publication", "everything"});
        Watch consume(m_server.uri(), {"--consume", "mine", "--create", "--yes", "--publication", "everything",
                                       "--write", folder.filePath("a.tusk")});
        live.awaitReady();
        consume.awaitReady();
        switchTimeline();
        QVERIFY(live.waitForOutput("another timeline"));
        QTRY_VERIFY(isStreaming(live));
        writeRows(1);
        QVERIFY(live.waitForOutput(R"("id":"1")"));
        QCOMPARE(consume.finish(), 1);
        VERIFY_CONTAINS(consume.errors(), "another timeline");
    }

    void aConsumedSlotThatIsDroppedIsNotMadeAgain()
    {
        const QTemporaryDir folder;
        FaultProxy proxy(m_server);
        Watch watch(proxy.uri(), {"--consume", "mine", "--create", "--yes", "--publication", "everything", "--write",
                                  folder.filePath("a.tusk")});
        watch.awaitReady();
        proxy.set({.isStalled = true});
        m_server.sql("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots");
        resetServer(m_server);
        proxy.set({});
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors(), "Slot mine does not exist");
    }

    void aSlotThatIsInvalidatedIsNamed()
    {
        SKIP_BEFORE_VERSION(m_server, 13);
        const QTemporaryDir folder;
        FaultProxy proxy(m_server);
        Watch watch(proxy.uri(), {"--consume", "mine", "--create", "--yes", "--publication", "everything", "--write",
                                  folder.filePath("a.tusk")});
        watch.awaitReady();
        proxy.set({.isStalled = true});
        m_server.set("max_slot_wal_keep_size", "1MB");
        for (int round = 0; round < 4; ++round) {
            writeRows(1);
            m_server.sql("SELECT pg_switch_wal()");
        }
        m_server.sql("CHECKPOINT");
        m_server.set("max_slot_wal_keep_size", "-1");
        proxy.set({});
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors(), "Slot mine is lost");
    }
};

TUSK_TEST(WatchFaultsTest)
#include "watch_faults_test.moc"
