#include "tests/captures/recording.h"
#include "tests/shell/user_at_window.h"
#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"
#include "tests/support/files.h"
#include "ui/files/capture_files.h"
#include "ui/query/sql_editor.h"

#include <QMessageBox>
#include <QPointer>

namespace Tusk::Testing {

/// Closing a server, a file or the program while work is running.
class ClosingTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;
    std::unique_ptr<UserAtWindow> m_user;

    MainWindow &window() const { return m_user->window; }
    void pressClose() const { m_user->press(Qt::Key_W, Qt::ControlModifier | Qt::ShiftModifier); }
    QString others(const QString &condition = "true")
    {
        return m_server.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE client_port > 0 AND pid <> pg_backend_pid() AND " + condition);
    }

    void answer(const QString &question, const QString &button) const
    {
        const QPointer box = child<QMessageBox>(&window());
        VERIFY_CONTAINS(box->text(), question);
        clickButton(box, button);
        EVENTUALLY(!box);
    }

    void openEveryView(ServerLink &server) const
    {
        for (const QString &name : ViewType::names())
            window().openView(server, {name});
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, pad text)");
        m_user = std::make_unique<UserAtWindow>();
    }

    void cleanup() { m_user.reset(); }

    void closingABusyServerLeavesNothingOnIt()
    {
        m_user->listen(m_server.config(), "news");
        ServerLink &server = *window().currentServer();
        openEveryView(server);
        View *changes = window().openView(server, {"changes"});
        clickButton(changes, "Start");
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
        auto *editor = child<SqlEditor>(window().openView(server, {"query", {{"sql", "SELECT pg_sleep(600)"}}}));
        editor->setFocus();
        m_user->press(Qt::Key_F5, Qt::NoModifier);
        EVENTUALLY_COMPARE(others("wait_event = 'PgSleep'"), "1");

        pressClose();
        answer("A statement is running", "Cancel");
        QCOMPARE(others("wait_event = 'PgSleep'"), "1");
        m_server.sql("INSERT INTO t SELECT generate_series(1, 50000); SELECT count(pg_notify('news', n::text)) FROM "
                     "generate_series(1, 20000) AS n");
        pressClose();
        answer("A statement is running", "Close anyway");
        QVERIFY(window().servers().isEmpty());
        EVENTUALLY_COMPARE(others(), "0");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void closingAsksUntilTheListIsSaved()
    {
        m_user->listen(m_server.config(), "news");
        m_server.sql("NOTIFY news, 'the only copy'");
        EVENTUALLY_CONTAINS(m_user->listed(), "the only copy");
        pressClose();
        screenshot(child<QMessageBox>(&window()), "close-unsaved");
        answer("Notifications of orders:\nThe list of 1 message is not saved", "Cancel");
        clickButton(m_user->pane(), "save");
        m_user->chooseFile(m_folder.filePath("news.tusk"));
        EVENTUALLY_CONTAINS(m_user->banner(), "news.tusk");
        pressClose();
        QVERIFY(window().servers().isEmpty());
    }

    void closingDoesNotWaitForASilentServer()
    {
        FaultProxy proxy(m_server);
        m_user->listen(proxy.config(), "news");
        ServerLink &server = *window().currentServer();
        clickButton(window().openView(server, {"changes"}), "Start");
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
        proxy.set({.isStalled = true});
        openEveryView(server);
        const QDeadlineTimer shorterThanAnyTimeOut(10s);
        pressClose();
        QVERIFY(window().servers().isEmpty());
        QVERIFY(!shorterThanAnyTimeOut.hasExpired());
        proxy.set({});
        EVENTUALLY_COMPARE(others(), "0");
    }

    void closingWhileASlotIsBeingMadeLeavesNone()
    {
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        m_user->watch(m_server.config(), {});
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for a slot");
        pressClose();
        EVENTUALLY_COMPARE(others(), "1");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void closingAFileWhileItIsExportedAsksAndLeavesNoPart()
    {
        const QString part = m_folder.filePath("part.tusk");
        const QString large = m_folder.filePath("large.tusk");
        must(Recording(part).addInserts(1, 1, 5000));
        constexpr int HeaderSize = 12;
        writeFile(large, readFile(part).first(HeaderSize) + readFile(part).sliced(HeaderSize).repeated(600));
        openCaptureFile(window(), large);
        const QPointer view = window().currentView();
        EVENTUALLY_CONTAINS(m_user->listed(), "INSERT");

        const QTemporaryDir folder;
        clickButton(m_user->pane(), "export");
        clickButton(child<QDialog>(m_user->pane(), "exportDialog"), "Save to a file…");
        m_user->chooseFile(folder.filePath("all.jsonl"));
        pressClose();
        answer("still being saved or exported", "Close anyway");
        QVERIFY(!view);
        Worker::waitForAll();
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList());
    }

    void quittingWhileConsumingAsksAndLosesNothing()
    {
        const QString path = m_folder.filePath("mine.tusk");
        m_server.sql("SELECT pg_create_logical_replication_slot('mine', 'pgoutput')");
        m_user->watch(m_server.config(),
                      {{.mode = WatchMode::Consume, .slot = "mine", .publications = {"everything"}}, path});
        auto *name = child<QLineEdit>(&window(), "typedName");
        EVENTUALLY(name->isVisible() && name->isEnabled());
        QTest::keyClicks(name, "mine");
        clickButton(&window(), "apply");
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");

        m_user->press(Qt::Key_Q);
        answer("Slot mine is being consumed", "Cancel");
        QVERIFY(window().isVisible());
        m_user->press(Qt::Key_Q);
        for (int first = 1; first < 20'000; first += 1000)
            m_server.sql(QString("INSERT INTO t SELECT generate_series(%1, %1 + 999)").arg(first));
        answer("Slot mine is being consumed", "Close anyway");
        EVENTUALLY(!window().isVisible());
        m_user.reset();

        EVENTUALLY_COMPARE(others(), "0");
        Watch rest(m_server.uri(),
                   {"--consume", "mine", "--publication", "everything", "--yes", "--write", path, "--until-caught-up"});
        QVERIFY2(rest.finish() == 0, qPrintable(rest.errors()));
        QCOMPARE(insertedIds(readCapture(path)), idsUpTo(20'000));
    }

    void theProgramEndsCleanlyOnTerminationWhileItStreams()
    {
        const QString path = m_folder.filePath("live.tusk");
        Program program({"-d", m_server.uri(), "--publication", "everything", "--write", path},
                        Program::builtProgram("tuskscope"));
        EVENTUALLY_COMPARE(m_server.sql("SELECT state FROM pg_stat_replication"), "streaming");
        m_server.sql("INSERT INTO t VALUES (1)");
        EVENTUALLY(QFileInfo(path).size() > 0 && insertedIds(readCapture(path)) == idsUpTo(1));
        m_server.sql("INSERT INTO t SELECT generate_series(2, 30000)");
        program.process().terminate();
        QCOMPARE(program.finish(), 0);
        EVENTUALLY_COMPARE(others(), "0");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
        Program read({"read", path, "--format", "jsonl"});
        QCOMPARE(read.finish(), 0);
        QVERIFY2(!read.errors().contains("cut short"), qPrintable(read.errors()));
        const QList<int> ids = insertedIds(read.jsonLines());
        QCOMPARE(ids, idsUpTo(int(ids.size())));
    }
};

TUSK_TEST(ClosingTest)

} // namespace Tusk::Testing

#include "closing_test.moc"
