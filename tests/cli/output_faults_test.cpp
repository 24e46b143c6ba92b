#include "tests/notify/running_listener.h"
#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"

#include <poll.h>
#include <sys/stat.h>

namespace Tusk::Testing {

/// A full disk, a closed pipe and Ctrl-C, on each command that can meet them.
class OutputFaultsTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;

    static constexpr auto Endless = "SELECT generate_series(1, 1e9::int)";

    QString capture() const { return m_folder.filePath("rows.tusk"); }
    QString others(const QString &condition = "true")
    {
        return m_server.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE client_port > 0 AND pid <> pg_backend_pid() AND " + condition);
    }

    /// The script runs the command as "$@".
    Program inShell(const QString &script, const QStringList &command) const
    {
        const QStringList server = command.first() == "read" ? QStringList() : QStringList{"-d", m_server.uri()};
        return Program(QStringList{"-c", script, "-", Program::builtProgram("tuskscope-cli")} + command + server,
                       "bash");
    }

    /// Gives commands that wait for events something to print.
    void feed(int events)
    {
        m_server.sql(QString("INSERT INTO t SELECT md5(random()::text) FROM generate_series(1, %1);"
                             "SELECT count(pg_notify('news', md5(random()::text))) FROM generate_series(1, %1)")
                         .arg(events));
    }

    int feedUntilItEnds(Program &program)
    {
        const auto hasEnded = [&] {
            feed(200);
            return program.process().state() == QProcess::NotRunning;
        };
        return QTest::qWaitFor(hasEnded, 60'000) ? program.finish() : -1;
    }

    void addLongOutputs()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("watch") << QStringList{"watch"};
        QTest::newRow("listen") << QStringList{"listen", "news"};
        QTest::newRow("read") << QStringList{"read", capture()};
        QTest::newRow("query") << QStringList{"query", "--format", "csv", "-c", Endless};
        QTest::newRow("COPY") << QStringList{"query", "-c", QString("COPY (%1) TO STDOUT").arg(Endless)};
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_server.sql("CREATE TABLE t (pad text)");
        Program record({"watch", "-d", m_server.uri(), "--write", capture(), "--count", "5000", "--format", "none"});
        QCOMPARE(feedUntilItEnds(record), 0);
    }

    void cleanup()
    {
        EVENTUALLY_COMPARE(others(), "0");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void aClosedPipeEndsTheCommand_data() { addLongOutputs(); }
    void aClosedPipeEndsTheCommand()
    {
        QFETCH(QStringList, command);
        Program shell = inShell(R"("$@" | head -n 1 > /dev/null; exit "${PIPESTATUS[0]}")", command);
        QCOMPARE(feedUntilItEnds(shell), 141);
    }

    void aFullDiskUnderStandardOutputIsNamed_data()
    {
        addLongOutputs();
        QTest::newRow("a short result") << QStringList{"query", "-c", "SELECT 1"};
        QTest::newRow("a listing") << QStringList{"slots", "list", "--format", "csv"};
        QTest::newRow("a dry run") << QStringList{"slots", "create", "s", "--dry-run"};
        QTest::newRow("totals") << QStringList{"read", capture(), "--stats"};
        QTest::newRow("SQL") << QStringList{"read", capture(), "--format", "sql"};
        QTest::newRow("doctor") << QStringList{"doctor", "--format", "json"};
        QTest::newRow("check") << QStringList{"check"};
    }

    void aFullDiskUnderStandardOutputIsNamed()
    {
        QFETCH(QStringList, command);
        Program shell = inShell(R"(exec "$@" > /dev/full)", command);
        QCOMPARE(feedUntilItEnds(shell), 1);
        VERIFY_CONTAINS(shell.errors(), "No space left");
    }

    void aFullDiskStopsARecordingWithWhatItHas_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("watch") << QStringList{"watch"};
        QTest::newRow("listen") << QStringList{"listen", "news"};
    }

    void aFullDiskStopsARecordingWithWhatItHas()
    {
        QFETCH(QStringList, command);
        const QString path = m_folder.filePath(command.first() + ".tusk");
        Program shell = inShell(R"(trap '' XFSZ; ulimit -f 200; exec "$@")",
                                command + QStringList{"--write", path, "--format", "none"});
        QCOMPARE(feedUntilItEnds(shell), 1);
        VERIFY_CONTAINS(shell.errors(), "Cannot write");
        QVERIFY(!readCapture(path).isEmpty());
    }

    void ctrlCEndsACommandWhoseReaderHasStopped_data() { addLongOutputs(); }
    void ctrlCEndsACommandWhoseReaderHasStopped()
    {
        QFETCH(QStringList, command);
        QFile pipe(m_folder.filePath(QString("pipe-") + QTest::currentDataTag()));
        QVERIFY(mkfifo(qPrintable(pipe.fileName()), S_IRWXU) == 0 && pipe.open(QFile::ReadWrite));
        Program shell = inShell(QString(R"(exec "$@" > '%1')").arg(pipe.fileName()), command);
        const auto feedAndFindFull = [&] {
            feed(5000);
            pollfd room{pipe.handle(), POLLOUT};
            return poll(&room, 1, 0) == 0;
        };
        EVENTUALLY(feedAndFindFull());
        Platform::sendSignal(shell.process().processId(), Platform::Signal::Interrupt);
        QCOMPARE(shell.finish(), 1);
        VERIFY_CONTAINS(shell.errors(), "its reader had stopped");
    }

    void ctrlCDuringAnExaminationPrintsNoVerdict_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("doctor") << QStringList{"doctor"};
        QTest::newRow("compare") << QStringList{"compare", "--table", "t", "--subscriber", m_server.uri()};
    }

    void ctrlCDuringAnExaminationPrintsNoVerdict()
    {
        QFETCH(QStringList, command);
        FaultProxy proxy(m_server);
        proxy.set({.delay = 500ms});
        Program program(command + QStringList{"-d", proxy.uri()});
        EVENTUALLY(others("query <> ''") != "0");
        Platform::sendSignal(program.process().processId(), Platform::Signal::Interrupt);
        QCOMPARE(program.finish(), 1);
        VERIFY_CONTAINS(program.errors(), "Cancelled");
        QCOMPARE(program.output(), "");
    }

    void ctrlCCancelsWhatWaitsOnTheServer_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("making a slot") << QStringList{"slots", "create", "s"};
        QTest::newRow("a write") << QStringList{"query", "-c", "INSERT INTO t VALUES ('cancelled')"};
    }

    void ctrlCCancelsWhatWaitsOnTheServer()
    {
        QFETCH(QStringList, command);
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current(); LOCK t", {}));
        Program program(command + QStringList{"-d", m_server.uri()});
        EVENTUALLY_COMPARE(m_server.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"), "1");
        Platform::sendSignal(program.process().processId(), Platform::Signal::Interrupt);
        QCOMPARE(program.finish(), 1);
        EVENTUALLY_COMPARE(others(), "1");
        must(holder->execute("COMMIT", {}));
        QCOMPARE(m_server.sql("SELECT count(*) FROM t WHERE pad = 'cancelled'"), "0");
    }
};

TUSK_TEST(OutputFaultsTest)

} // namespace Tusk::Testing

#include "output_faults_test.moc"
