#include "core/stream/watch_preview.h"
#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"

#include <QTcpServer>
#include <QTcpSocket>

using namespace Tusk;
using namespace Tusk::Testing;

class WatchInputTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"max_replication_slots", "3"}}}};

    static QString refusal(const QString &uri, const QStringList &arguments = {})
    {
        Watch watch(uri, arguments + QStringList{"--until-caught-up"});
        const int status = watch.finish();
        return status == 1 ? watch.errors() : QString("exit status %1").arg(status);
    }

    QString uriAs(const QString &user, const QString &password)
    {
        QUrl url(m_server.uri());
        url.setUserName(user);
        url.setPassword(password);
        return url.toString(QUrl::FullyEncoded);
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, note text)");
    }

    void namesAWrongPassword()
    {
        VERIFY_CONTAINS(refusal(uriAs("postgres", "wrong")), "password authentication failed");
    }

    void namesAClosedPort()
    {
        VERIFY_CONTAINS(refusal(QString("postgresql://u@127.0.0.1:%1/d").arg(freeLoopbackPort())), "refused");
    }

    void namesAServerThatIsNotPostgresql()
    {
        QTcpServer web;
        QVERIFY(web.listen(QHostAddress::LocalHost));
        connect(&web, &QTcpServer::newConnection, &web,
                [&web] { web.nextPendingConnection()->write("HTTP/1.1 400 Bad Request\r\n\r\n"); });
        Watch watch(QString("postgresql://u@127.0.0.1:%1/d").arg(web.serverPort()), {});
        QTRY_COMPARE_WITH_TIMEOUT(watch.process().state(), QProcess::NotRunning, 20'000);
        VERIFY_CONTAINS(watch.errors(), "PostgreSQL");
    }

    void saysHowToRaiseWalLevel()
    {
        TestServer replica({.settings = {{"wal_level", "replica"}}});
        VERIFY_CONTAINS(refusal(replica.uri()), "ALTER SYSTEM SET wal_level = logical;");
    }

    void saysHowToGrantReplication()
    {
        m_server.sql(R"(CREATE ROLE "Plain" LOGIN PASSWORD 'p')");
        VERIFY_CONTAINS(refusal(uriAs("Plain", "p")), R"(ALTER ROLE "Plain" REPLICATION;)");
        m_server.sql(R"(ALTER ROLE "Plain" REPLICATION)");
        QCOMPARE(refusal(uriAs("Plain", "p")), "exit status 0");
    }

    void namesWhatIsMissing()
    {
        VERIFY_CONTAINS(refusal(m_server.uri(), {"--publication", "Everything"}), "Its publications: everything.");
        SKIP_BEFORE_VERSION(m_server, 12);
        VERIFY_CONTAINS(refusal(m_server.uri(), {"--copy-of", "nope"}), "Slot nope does not exist");
    }

    void tellsWhenAPublicationIsAllThatItLacks()
    {
        const auto lacksOne = [this](const WatchOptions &options) {
            const Result<ChangePlan> preview = previewWatch(m_server.config(), options, {});
            return !preview && lacksPublication(preview.error());
        };
        m_server.sql("ALTER PUBLICATION everything RENAME TO test_decoding");
        const bool forAMisspeltName = lacksOne({.publications = {"misspelt"}});
        m_server.sql("DROP PUBLICATION test_decoding");
        QVERIFY(!forAMisspeltName);
        QVERIFY(lacksOne({.plugin = "pgoutput"}));
    }

    void asksBeforeTakingTheLastSlot()
    {
        m_server.sql("SELECT pg_create_physical_replication_slot('a'), pg_create_physical_replication_slot('b')");
        VERIFY_CONTAINS(refusal(m_server.uri()), "last free replication slot");
        QCOMPARE(refusal(m_server.uri(), {"--yes"}), "exit status 0");
        m_server.sql("SELECT pg_create_physical_replication_slot('c')");
        VERIFY_CONTAINS(refusal(m_server.uri(), {"--yes"}), "ALTER SYSTEM SET max_replication_slots");
    }

    void startsAndEndsAtAPosition()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        QStringList positions;
        for (int id = 1; id <= 3; ++id) {
            m_server.sql(QString("INSERT INTO t VALUES (%1)").arg(id));
            positions.append(m_server.sql("SELECT pg_current_wal_insert_lsn()"));
        }
        Watch middle(m_server.uri(), {"--copy-of", "theirs", "--start-lsn", positions[0], "--end-lsn", positions[1]});
        QCOMPARE(middle.finish(), 0);
        QCOMPARE(insertedIds(middle.jsonLines()), QList{2});
        Watch early(m_server.uri(), {"--copy-of", "theirs", "--start-lsn", "1000", "--until-caught-up"});
        QCOMPARE(early.finish(), 0);
        VERIFY_CONTAINS(early.errors(), "already passed 0/3E8");
    }

    void textOutputKeepsEscapesHarmless()
    {
        Program watch({"watch", "-d", m_server.uri(), "--publication", "everything", "--count", "4"});
        QVERIFY(watch.waitForError("ready"));
        m_server.sql("INSERT INTO t VALUES (1, E'\\x1b[2J\\n')");
        QCOMPARE(watch.finish(), 0);
        VERIFY_CONTAINS(watch.output(), R"(id=1 note=\x1b[2J\n)");
        QCOMPARE(watch.output().count('\n'), 4);
    }

    void aMalformedMessageKeepsEarlierEvents_data()
    {
        QTest::addColumn<QByteArray>("replacement");
        QTest::addColumn<QString>("message");
        QTest::newRow("value longer than its message") << QByteArray("t\0\0\1\6BROKEN", 11) << "The insert message";
        QTest::newRow("value shorter than its message") << QByteArray("t\0\0\0\1BROKEN", 11) << "The insert message";
        QTest::newRow("unknown kind of value") << QByteArray("?\0\0\0\6BROKEN", 11) << "a value of public.t";
    }

    void aMalformedMessageKeepsEarlierEvents()
    {
        QFETCH(QByteArray, replacement);
        QFETCH(QString, message);
        const QTemporaryDir folder;
        FaultProxy proxy(m_server);
        proxy.set({.alter = [replacement](QByteArray &bytes) {
            bytes.replace(QByteArray("t\0\0\0\6BROKEN", 11), replacement);
        }});
        Watch watch(proxy.uri(), {"--publication", "everything", "--write", folder.filePath("a.tusk")});
        watch.awaitReady();
        m_server.sql("INSERT INTO t VALUES (1, 'fine'), (2, 'BROKEN')");
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors().section("error:", 1), message);
        QCOMPARE(insertedIds(watch.jsonLines()), QList{1});
        QCOMPARE(insertedIds(readCapture(folder.filePath("a.tusk"))), QList{1});
    }

    void aCutMessageLeavesAGap()
    {
        FaultProxy proxy(m_server);
        Watch watch(proxy.uri(), {"--publication", "everything"});
        watch.awaitReady();
        proxy.set({.cutAfter = 100'000});
        m_server.sql("INSERT INTO t VALUES (1, 'fine'), (2, repeat('x', 300000))");
        QVERIFY2(watch.waitForOutput(R"("kind":"gap")"), qPrintable(watch.errors()));
        QCOMPARE(watch.interrupt(), 0);
        QCOMPARE(insertedIds(watch.jsonLines()), QList{1});
        VERIFY_CONTAINS(watch.output(), "in the middle of a message");
    }

    void aDoubledSignalStillEndsItCleanly()
    {
        Watch watch(m_server.uri(), {"--publication", "everything"});
        watch.awaitReady();
        for (int left = 5; left > 0; --left, QThread::usleep(100))
            Platform::sendSignal(watch.process().processId(), Platform::Signal::Interrupt);
        QCOMPARE(watch.finish(), 0);
    }

    void aClosedPipeEndsTheWatch()
    {
        Program shell({"-c", R"("$@" | true; echo "${PIPESTATUS[0]}")", "-", Program::builtProgram("tuskscope-cli"),
                       "watch", "-d", m_server.uri()},
                      "bash");
        QVERIFY(shell.waitForError("ready"));
        m_server.sql("INSERT INTO t VALUES (1)");
        QCOMPARE(shell.finish(), 0);
        QCOMPARE(shell.output(), "141\n");
        QVERIFY2(!shell.errors().contains("error"), qPrintable(shell.errors()));
        QTRY_COMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }
};

TUSK_TEST(WatchInputTest)
#include "watch_input_test.moc"
