#include "core/query/ready_queries.h"
#include "tests/support/console_driver.h"
#include "tests/support/test_server.h"
#include "ui/help/commands.h"
#include "ui/query/history_dialog.h"
#include "ui/query/sql_highlighter.h"

#include <QDirIterator>
#include <QLineEdit>
#include <QListWidget>
#include <QTabWidget>

using namespace Tusk;
using namespace Tusk::Testing;

class ConsoleEditorTest : public QObject
{
    Q_OBJECT

    static QString dataFolder() { return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation); }

    static QByteArray everythingStored()
    {
        QByteArray all;
        for (QDirIterator files(dataFolder(), {"*.json"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            all += readFile(files.next());
        return all;
    }

    TestServer m_server;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase()
    {
        m_server.sql("CREATE SCHEMA depot; CREATE TABLE depot.shelf (aisle int); CREATE TABLE parcel (weight int, "
                     "\"Way Bill\" text)");
    }

    void cleanup()
    {
        Worker::waitForAll();
        QDir(dataFolder()).removeRecursively();
    }

    void runsTheStatementAtTheCursorOrTheSelection()
    {
        SKIP_BEFORE_VERSION(m_server, 14);
        const ConsoleDriver console(m_server.config());
        console.editor().setText(
            "SELECT $q$;é$q$ /* ; /* ; */ ; */;\n"
            "CREATE FUNCTION twice(int) RETURNS int BEGIN ATOMIC\n  SELECT 0;\n  SELECT $1 * 2;\nEND;\n"
            "SELECT twice(4) + 1; -- ;");
        const auto press = [&] {
            QTest::keyClick(&console.editor(), Qt::Key_Return, Qt::ControlModifier);
            console.waitUntilDone();
            return console.resultTabs() + ' ' + console.rows();
        };
        console.editor().setCursorPosition(0, 2);
        QCOMPARE(press(), "SELECT 1 ;é");
        console.editor().setCursorPosition(3, 4);
        QVERIFY(press().startsWith("CREATE FUNCTION"));
        console.editor().setSelection(5, 0, 5, 15);
        QCOMPARE(press(), "SELECT 1 8");
    }

    void highlightsAcrossLines()
    {
        const ConsoleDriver console(m_server.config());
        SqlEditor &editor = console.editor();
        editor.setText("select é, $$ a\nselect $$, 12 -- from");
        const auto styleAt = [&](int line, int index) {
            return int(editor.SendScintilla(SqlEditor::SCI_GETSTYLEAT, editor.positionFromLineIndex(line, index)));
        };
        editor.recolor();
        editor.recolor(editor.positionFromLineIndex(1, 0));
        QCOMPARE(styleAt(0, 0), SqlHighlighter::Keyword);
        QCOMPARE(styleAt(1, 0), SqlHighlighter::String);
        QCOMPARE(styleAt(1, 11), SqlHighlighter::Number);
        QCOMPARE(styleAt(1, 18), SqlHighlighter::Comment);
    }

    void drawsEachSignOfAnOperatorApart()
    {
        const ConsoleDriver console(m_server.config());
        SqlEditor &editor = console.editor();
        editor.setText("a <> b ->> '!='");
        editor.recolor();
        for (const int first : {2, 7, 8, 12})
            QVERIFY(editor.SendScintilla(SqlEditor::SCI_GETSTYLEAT, first) !=
                    editor.SendScintilla(SqlEditor::SCI_GETSTYLEAT, first + 1));
    }

    void takesTheKeyboardAndNoViewHasAKeyTwice()
    {
        ConsoleDriver console(m_server.config());
        for (int index = 0; index < ViewType::names().size(); ++index) {
            QTest::keyClick(&console.window, Qt::Key(Qt::Key_1 + index), Qt::ControlModifier);
            const View *view = console.window.currentView();
            QSet<QString> keys;
            for (const WindowCommand &command : commandsOf(console.window)) {
                const QString key = command.action->shortcut().toString();
                if (key.isEmpty() || command.action->shortcutContext() != Qt::WindowShortcut)
                    continue;
                QVERIFY2(!keys.contains(key), qPrintable(key + " in " + view->metaObject()->className()));
                keys.insert(key);
            }
        }
        QVERIFY(console.editor().hasFocus());
    }

    void completes_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("expected");
        QTest::newRow("keyword") << "SELE|"
                                 << "SELECT";
        QTest::newRow("schema") << "table dep|"
                                << "table depot";
        QTest::newRow("table") << "SELECT 1; SELECT * FROM parc|"
                               << "SELECT 1; SELECT * FROM parcel";
        QTest::newRow("table of a schema") << "table depot.|"
                                           << "table depot.shelf";
        QTest::newRow("column") << "select wei| from parcel"
                                << "select weight from parcel";
        QTest::newRow("column to quote") << "select way| from parcel"
                                         << "select \"Way Bill\" from parcel";
        QTest::newRow("alias") << "select s.| from parcel p, depot.shelf as s"
                               << "select s.aisle from parcel p, depot.shelf as s";
    }

    void completes()
    {
        QFETCH(QString, typed);
        const ConsoleDriver console(m_server.config());
        SqlEditor &editor = console.editor();
        editor.setText(QString(typed).remove('|'));
        editor.setCursorPosition(0, int(typed.indexOf('|')));
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_Space, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(editor.isListActive(), 20'000);
        QTest::keyClick(&editor, Qt::Key_Tab);
        QTEST(editor.text(), "expected");
    }

    void offersNoCompletionsOffTheScreen()
    {
        const ConsoleDriver console(m_server.config());
        SqlEditor &editor = console.editor();
        editor.setText("SELECT 1 FRO");
        editor.setCursorPosition(0, 12);
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_Space, Qt::ControlModifier);
        QTRY_VERIFY_WITH_TIMEOUT(editor.isListActive(), 20'000);
        editor.cancelList();
        editor.window()->move(20'000, 0);
        QTest::keyClick(&editor, Qt::Key_Space, Qt::ControlModifier); // The cache answers at once.
        QVERIFY(!editor.isListActive());
    }

    void givesEachTabItsOwnConnection()
    {
        const ConsoleDriver console(m_server.config());
        const QString first = console.run("BEGIN; SELECT pg_backend_pid()");
        QTest::keyClick(&console.editor(), 't', Qt::ControlModifier);
        QVERIFY(console.run("SELECT pg_backend_pid()") != first);
        QCOMPARE(console.label("transactionState"), "No transaction");
    }

    void restoresTabsAndHistoryWithoutPasswords()
    {
        {
            const ConsoleDriver console(m_server.config());
            console.run("CREATE ROLE courier PASSWORD 'hunter2'");
            clickButton(console.view, "New tab");
            console.run("SELECT 'ran'");
            QTest::keyClicks(&console.editor(), "-- draft ");
            QTRY_VERIFY_WITH_TIMEOUT(everythingStored().contains("draft"), 20'000); // While it is still running.
        }
        Worker::waitForAll();
        QVERIFY(!everythingStored().contains("hunter2"));

        const ConsoleDriver console(m_server.config());
        auto *tabs = child<QTabWidget>(console.view, "consoleTabs");
        QTRY_COMPARE(tabs->count(), 2);
        clickButton(console.view, "runAll");
        VERIFY_CONTAINS(console.banner(), "passwords are never saved");
        tabs->setCurrentIndex(1);
        VERIFY_CONTAINS(console.editor().text(), "-- draft");

        clickButton(console.view, "History");
        auto *history = child<HistoryDialog>(console.view);
        QTRY_COMPARE(child<QListWidget>(history)->count(), 2);
        screenshot(history, "query-history");
        QTest::keyClicks(child<QLineEdit>(history), "role COURIER");
        QTest::keyClick(child<QLineEdit>(history), Qt::Key_Return);
        QVERIFY(console.editor().text().startsWith("CREATE ROLE courier"));
    }

    void readsItsSamplesAndLeavesNewerFilesAlone()
    {
        QCOMPARE(must(QueryHistory(sourcePath("tests/samples/history-1.json")).read()).value(0).sql, "SELECT 1");
        QCOMPARE(must(SavedTabs(sourcePath("tests/samples/tabs-1.json")).read()).value(1).path, "/srv/checks/lag.sql");
        const QString newer = m_folder.filePath("newer.json");
        writeFile(newer, "{\"version\": 2}");
        VERIFY_CONTAINS(errorText(QueryHistory(newer).add({.sql = "SELECT 1"})), "newer Tuskscope");
        VERIFY_CONTAINS(errorText(SavedTabs(newer).write({})), "newer Tuskscope");
        QCOMPARE(readFile(newer), "{\"version\": 2}");
    }

    void opensAndSavesFiles()
    {
        const ConsoleDriver console(m_server.config());
        const QString path = m_folder.filePath("windows.sql");
        writeFile(path, "\xef\xbb\xbfSELECT length('a\r\nb');\r\n");
        clickButton(console.view, "Open SQL file");
        console.chooseFile(path);
        QTRY_VERIFY(console.editor().length() > 0);
        clickButton(console.view, "runAll");
        console.waitUntilDone();
        QCOMPARE(console.rows(), "3");

        console.editor().setText("SELECT 2");
        clickButton(console.view, "Save SQL file");
        QTRY_COMPARE(readFile(path), "SELECT 2");
    }

    void runsEveryReadyQueryReadOnly()
    {
        ConnectionConfig config = m_server.config();
        config.readOnly = true;
        const ConsoleDriver console(config);
        for (const ReadyQuery &query : readyQueries()) {
            console.choose(query.title);
            clickButton(console.view, "run");
            console.waitUntilDone();
            QVERIFY2(console.resultTabs().startsWith("SELECT"), qPrintable(query.title + ": " + console.banner()));
        }
        screenshot(console.view->window(), "query-many-tabs");
    }
};

TUSK_TEST(ConsoleEditorTest)
#include "console_editor_test.moc"
