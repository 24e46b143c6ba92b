#include "tests/notify/running_listener.h"
#include "tests/stream/watching.h"

namespace Tusk::Testing {

class OtherServerTest : public QObject
{
    Q_OBJECT

    static void setUp(TestServer &server)
    {
        server.sql("CREATE TABLE t (id int PRIMARY KEY); CREATE PUBLICATION everything FOR ALL TABLES");
        server.sql("SELECT pg_create_logical_replication_slot('mine', 'pgoutput')");
    }

private Q_SLOTS:
    /// The other server has a slot and a publication of the same names, and its WAL is behind.
    void aFailoverToAnotherServerIsAGapOrAStop()
    {
        TestServer first;
        TestServer second({.password = first.config().keywords["password"]});
        setUp(first);
        setUp(second);
        first.sql("SELECT pg_switch_wal()");
        const QString both = QString("host=127.0.0.1,127.0.0.1 port=%1,%2 user=postgres password=%3")
                                 .arg(first.config().port())
                                 .arg(second.config().port())
                                 .arg(first.config().keywords["password"]);
        const QTemporaryDir folder;
        const QStringList consuming = {
            "--consume", "mine", "--yes", "--publication", "everything", "--write", folder.filePath("a.tusk")};
        Watch live(both, {"--publication", "everything"});
        Watch consume(both, consuming);
        live.awaitReady();
        consume.awaitReady();
        first.sql("INSERT INTO t VALUES (1)");
        QVERIFY(live.waitForOutput("commit") && consume.waitForOutput("commit"));
        const QString position = "SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = 'mine'";
        const QString before = second.sql(position);

        must(first.sandbox().stop(Sandbox::Shutdown::Immediate, {}));
        QVERIFY(live.waitForOutput("now another one"));
        EVENTUALLY_COMPARE(live.errors().count("ready:"), 2);
        second.sql("INSERT INTO t VALUES (2)");
        QVERIFY(live.waitForOutput(R"("id":"2")"));
        QCOMPARE(consume.finish(), 1);
        VERIFY_CONTAINS(consume.errors(), "now another one");

        Watch resumed(second.uri(), consuming + QStringList{"--until-caught-up"});
        QCOMPARE(resumed.finish(), 1);
        QCOMPARE(second.sql(position), before);
        QCOMPARE(insertedIds(readCapture(folder.filePath("a.tusk"))), idsUpTo(1));
    }
};

TUSK_TEST(OtherServerTest)

} // namespace Tusk::Testing

#include "other_server_test.moc"
