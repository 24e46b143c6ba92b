#include "tests/support/program.h"
#include "tests/support/test_server.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace Tusk::Testing {

class QueueCommandTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    QStringList queue(const QStringList &arguments) const
    {
        return QStringList{"queue"} + arguments + QStringList{"-d", m_server.uri()};
    }

    /// The `n` in the data of each message that is fetched.
    QString fetched(const QStringList &arguments) const
    {
        Program fetch(queue(QStringList{"fetch", "--format", "jsonl"} + arguments));
        if (fetch.finish() != 0)
            return fetch.errors();
        QStringList numbers;
        for (const QJsonObject &event : fetch.jsonLines())
            numbers.append(
                QString::number(QJsonDocument::fromJson(event["payload"].toString().toUtf8())["data"]["n"].toInt()));
        return numbers.join(' ');
    }

private Q_SLOTS:
    void initTestCase() { qputenv("TZ", "Asia/Tokyo"); }
    void cleanupTestCase() { qunsetenv("TZ"); }

    void initIsHarmlessTwice()
    {
        Program dryRun(queue({"init", "--dry-run"}));
        QCOMPARE(dryRun.finish(), 0);
        VERIFY_CONTAINS(dryRun.output(), "CREATE TRIGGER");
        QCOMPARE(m_server.sql("SELECT to_regclass('queue.message') IS NULL"), "t");

        QCOMPARE(Program(queue({"init"})).finish(), 0);
        QCOMPARE(Program(queue({"publish", "first", "{\"n\": 1}"})).finish(), 0);
        QCOMPARE(Program(queue({"init"})).finish(), 0);
        QCOMPARE(
            m_server.sql("SELECT (SELECT count(*) FROM pg_trigger WHERE tgrelid = 'queue.message'::regclass), "
                         "(SELECT count(*) FROM pg_indexes WHERE schemaname = 'queue'), count(*) FROM queue.message"),
            "1|2|1");
        QCOMPARE(fetched({"first", "--from", "yesterday"}), "1");
    }

    void initOutwaitsAnOlderTransaction()
    {
        m_server.sql("CREATE TABLE busy (channel text, data json, created_at timestamptz)");
        const ConnectionPtr report = m_server.connect();
        must(report->execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1", {}));
        Program init(queue({"init", "--table", "public.busy"}));
        QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query "
                                               "LIKE 'CREATE INDEX%' AND now() - query_start > '2.5s'"),
                                  "1", 20'000);
        must(report->execute("COMMIT", {}));
        QCOMPARE(init.finish(), 0);
        QCOMPARE(m_server.sql("SELECT indisvalid FROM pg_index WHERE indrelid = 'busy'::regclass"), "t");
    }

    void fetchesByTimeAndData()
    {
        m_server.sql(R"(INSERT INTO queue.message (channel, data, created_at) VALUES
            ('c', '{"n": 2, "sport": "NFL", "team": {"name": "O''Hare"}}', '2020-01-02 23:59:59.999999Z'),
            ('c', '{"n": 1, "sport": "NHL", "a.b": true}', '2020-01-02 00:00Z'),
            ('c', '{"n": 3, "sport": "NFL", "gone": null}', '2020-01-03 00:00Z'),
            ('c', '{"n": 4}', now() + interval '1 day'), ('C', '{"n": 5}', '2020-01-02 12:00Z'))");
        QCOMPARE(fetched({"c", "--from", "2020-01-02"}), "1 2 3");
        QCOMPARE(fetched({"c", "--from", "2020-01-02", "--to", "2020-01-02"}), "1 2");
        QCOMPARE(fetched({"c", "--from", "2020-01-02T10:00+09", "--to", "2020-01-03 00:00"}), "2 3");
        QCOMPARE(fetched({"c", "--from", "2020-01-01", "--count", "1"}), "1");
        const QStringList all = {"c", "--from", "2020-01-01", "--where"};
        QCOMPARE(fetched(all + QStringList{"sport=NFL"}), "2 3");
        QCOMPARE(fetched(all + QStringList{"sport=NFL", "--where", "n=3"}), "3");
        QCOMPARE(fetched(all + QStringList{"n=1", "--where", "n=3"}), "1 3");
        QCOMPARE(fetched(all + QStringList{"team.name=O'Hare"}), "2");
        QCOMPARE(fetched(all + QStringList{"a.b=true"}), "1");
        QCOMPARE(fetched(all + QStringList{"gone=null"}), "3");
    }

    void worksUnderAnyName_data()
    {
        QTest::addColumn<QString>("created");
        QTest::newRow("Folded.Name") << "folded.name";
        QTest::newRow("plain") << "plain";
        QTest::newRow("\"My.Schema\".\"it's \"\"%1\"\"\"") << "\"My.Schema\".\"it's \"\"%1\"\"\"";
        QTest::newRow("my app.out-box") << "\"my app\".\"out-box\"";
    }

    void worksUnderAnyName()
    {
        QFETCH(QString, created);
        const QString table = QTest::currentDataTag();
        QCOMPARE(Program(queue({"init", "--table", table})).finish(), 0);
        QCOMPARE(Program(queue({"--table", table, "publish", "c", "{\"n\": 7}"})).finish(), 0);
        QCOMPARE(m_server.sql("SELECT count(*) FROM " + created), "1");
        QCOMPARE(fetched({"c", "--from", "1h ago", "--table", table}), "7");
    }

    void completesSomeoneElsesTable()
    {
        m_server.sql(R"(CREATE TABLE "Theirs" (channel varchar(40), data jsonb, created_at timestamp NOT NULL))");
        QCOMPARE(Program(queue({"init", "--table", "Theirs"})).finish(), 0);
        Program follow(queue({"follow", "c", "--table", "Theirs", "--count", "1"}));
        QVERIFY(follow.waitForError("ready"));
        QCOMPARE(Program(queue({"publish", "c", "{\"n\": 8}", "--table", "Theirs"})).finish(), 0);
        QCOMPARE(follow.finish(), 0);
        VERIFY_CONTAINS(follow.output(), "{\"n\": 8}");
    }

    void marksRecoveredMessagesAndCountsNoGap()
    {
        Program follow(queue({"follow", "missed", "--format", "jsonl", "--count", "2"}));
        QVERIFY(follow.waitForError("ready"));
        const QString insert = "INSERT INTO queue.message (channel, data) VALUES ('missed', '1')";
        m_server.sql(insert);
        QVERIFY(follow.waitForOutput("missed"));
        m_server.sql("BEGIN; SET LOCAL session_replication_role = replica; " + insert + "; COMMIT");
        m_server.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'");
        QCOMPARE(follow.finish(), 0);
        const QList<QJsonObject> events = follow.jsonLines();
        QCOMPARE(events.size(), 3);
        QVERIFY(!events[0].contains("recovered"));
        QCOMPARE(events[1]["kind"], "gap");
        QCOMPARE(events[2]["recovered"], true);
    }

    void namesTheCause_data()
    {
        m_server.sql("CREATE TABLE bare (channel text); CREATE TABLE dated (channel text, data json, created_at text)");
        QTest::addColumn<QString>("cause");
        QTest::newRow("publish c {n:1}") << "not valid JSON";
        QTest::newRow("publish c 1 --read-only") << "read-only";
        QTest::newRow("fetch c --from 01/02/2027") << "ambiguous";
        QTest::newRow("fetch c --from 2027-01-02 --to 2027-01-01") << "before the start";
        QTest::newRow("fetch c --from today --where sport") << "KEY=VALUE";
        QTest::newRow("fetch c --from today --table bare") << "no column data and no created_at";
        QTest::newRow("init --table bare") << "no column data and no created_at";
        QTest::newRow("follow c --table dated") << "not a timestamp";
        QTest::newRow("follow c --table nowhere.none") << "nowhere.none does not exist";
        QTest::newRow("init --table a.b.c") << "not a table name";
    }

    void namesTheCause()
    {
        QFETCH(QString, cause);
        Program program(queue(QString(QTest::currentDataTag()).split(' ')));
        QVERIFY(program.finish() > 0);
        VERIFY_CONTAINS(program.errors(), cause);
    }
};

TUSK_TEST(QueueCommandTest)

} // namespace Tusk::Testing

#include "queue_command_test.moc"
