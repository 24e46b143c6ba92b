#include "core/capture/capture.h"
#include "tests/notify/running_listener.h"
#include "tests/support/pooler.h"
#include "tests/support/program.h"

#include <QJsonObject>

namespace Tusk::Testing {

class ListenCommandTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    QStringList on(const QStringList &arguments) const { return arguments + QStringList{"-d", m_server.uri()}; }

private Q_SLOTS:
    void orderAndCountHoldOver500000()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("burst.tusk");
        Program listen(on({"listen", "even", "odd", "--format", "jsonl", "--count", "500000", "--write", path}));
        QVERIFY(listen.waitForError("ready"));
        // Before 13, one transaction takes time by the square of its notifications.
        for (int first = 0; first < 500'000; first += 500)
            m_server.sql(QString("SELECT count(pg_notify(CASE i % 2 WHEN 0 THEN 'even' ELSE 'odd' END, i::text)) "
                                 "FROM generate_series(%1, %1 + 499) i")
                             .arg(first));
        QCOMPARE(listen.finish(), 0);
        const QList<QByteArray> lines = listen.output().chopped(1).split('\n');
        QCOMPARE(lines.size(), 500'000);
        for (int index = 0; index < lines.size(); ++index) {
            if (!lines[index].endsWith("\"payload\":\"" + QByteArray::number(index) + "\"}") ||
                !lines[index].contains(index % 2 ? "\"odd\"" : "\"even\""))
                QFAIL(lines[index]);
        }
        QCOMPARE(must(Capture::open(path))->eventCount(), 500'000);
    }

    void takesNamesExactlyAsTyped()
    {
        const QString name = "Orders.\"EU\"; it's é";
        Program listen(on({"listen", name, "--format", "jsonl", "--count", "2"}));
        QVERIFY(listen.waitForError("ready"));
        QCOMPARE(Program(on({"notify", name.toLower(), "unheard"})).finish(), 0);
        QCOMPARE(Program(on({"notify", name, "back\\slash 'and' %1"})).finish(), 0);
        QCOMPARE(Program(on({"notify", name})).finish(), 0);
        QCOMPARE(listen.finish(), 0);
        const QList<QJsonObject> events = listen.jsonLines();
        QCOMPARE(events[0]["channel"], name);
        QCOMPARE(events[0]["payload"], "back\\slash 'and' %1");
        QVERIFY(events[0]["pid"].toInt() > 0);
        QCOMPARE(events[1]["payload"], "");
    }

    void filtersByPayload()
    {
        Program listen(on({"listen", "c", "--filter", "payload.n > 1", "--count", "1"}));
        QVERIFY(listen.waitForError("ready"));
        m_server.sql("SELECT pg_notify('c', json_build_object('n', i)::text) FROM generate_series(1, 3) i");
        QCOMPARE(listen.finish(), 0);
        QVERIFY(listen.output().endsWith("{\"n\" : 2}\n"));
    }

    void terminalEscapesStayText()
    {
        Program listen(on({"listen", "c", "--count", "1"}));
        QVERIFY(listen.waitForError("ready"));
        m_server.sql(R"(NOTIFY c, E'\x1b[2J<b>x</b>\n')");
        QCOMPARE(listen.finish(), 0);
        QVERIFY(listen.output().endsWith("c \\x1b[2J<b>x</b>\\n\n"));
    }

    void endsCleanlyByDurationAndBySignal()
    {
        QCOMPARE(Program(on({"listen", "c", "--duration", "100ms"})).finish(), 0);
        Program listen(on({"listen", "c"}));
        QVERIFY(listen.waitForError("ready"));
        listen.process().terminate();
        QCOMPARE(listen.finish(), 0);
        QCOMPARE(listen.output(), "");
    }

    void sendsTheLongestPayloadAndNothingOnADryRun()
    {
        Program listen(on({"listen", "c", "--format", "jsonl", "--count", "1"}));
        QVERIFY(listen.waitForError("ready"));
        Program dryRun(on({"notify", "c", "no", "--dry-run"}));
        QCOMPARE(dryRun.finish(), 0);
        VERIFY_CONTAINS(dryRun.output(), "pg_notify('c', 'no')");
        QCOMPARE(Program(on({"notify", "c", QString(7999, 'x')})).finish(), 0);
        QCOMPARE(listen.finish(), 0);
        QCOMPARE(listen.jsonLines()[0]["payload"].toString().size(), 7999);
    }

    void namesTheCause_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        QTest::newRow("long payload") << QStringList{"notify", "c", QString(4000, u'é')}
                                      << "it has 8000 bytes, and this server allows 7999";
        QTest::newRow("long channel to send on") << QStringList{"notify", QString(32, u'é')} << "it has 64 bytes";
        QTest::newRow("long channel to listen on") << QStringList{"listen", QString(64, 'c')} << "it has 64 bytes";
        QTest::newRow("read-only") << QStringList{"notify", "c", "--read-only"} << "read-only";
    }

    void namesTheCause()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, cause);
        Program program(on(arguments));
        QCOMPARE(program.finish(), 1);
        VERIFY_CONTAINS(program.errors(), cause);
    }

    void aTransactionPoolerIsRefusedInsteadOfDeaf()
    {
        const Pooler pooler(m_server, "transaction");
        for (const QStringList &command : {QStringList{"listen", "c"}, QStringList{"probe"}}) {
            Program program(command + QStringList{"-d", pooler.uri()});
            QCOMPARE(program.finish(), 1);
            VERIFY_CONTAINS(program.errors(), "transaction pooler");
        }
        Program direct(on({"probe"}));
        QCOMPARE(direct.finish(), 0);
        VERIFY_CONTAINS(direct.output(), "arrived in");
    }

    void listensOnAllThatItFinds()
    {
        m_server.sql("CREATE FUNCTION ring() RETURNS void LANGUAGE sql AS 'NOTIFY bell'");
        Program channels(on({"channels", "--format", "csv"}));
        QCOMPARE(channels.finish(), 0);
        VERIFY_CONTAINS(channels.output(), "bell,function public.ring");
        Program listen(on({"listen", "--all", "--count", "1", "--read-only"}));
        QVERIFY(listen.waitForError("ready"));
        m_server.sql("SELECT ring()");
        QCOMPARE(listen.finish(), 0);
    }

    void namesAStandby() // Last, since the server stays one.
    {
        QCOMPARE(Program(on({"queue", "init"})).finish(), 0);
        const bool usesSignalFile = m_server.version() >= 12;
        QFile marker(m_server.sandbox().dataFolder() + (usesSignalFile ? "/standby.signal" : "/recovery.conf"));
        QVERIFY(marker.open(QFile::WriteOnly));
        marker.write(usesSignalFile ? "" : "standby_mode = on\n");
        marker.setPermissions(marker.permissions() | QFile::ReadOther | QFile::WriteOther);
        marker.close();
        m_server.restart();
        for (const char *command :
             {"listen c", "notify c", "probe", "queue follow c", "queue publish c 1", "queue init"}) {
            Program program(on(QString(command).split(' ')));
            QCOMPARE(program.finish(), 1);
            VERIFY_CONTAINS(program.errors(), "This server is a standby");
        }
        QCOMPARE(Program(on({"queue", "fetch", "c", "--from", "today"})).finish(), 0);
    }
};

TUSK_TEST(ListenCommandTest)

} // namespace Tusk::Testing

#include "listen_command_test.moc"
