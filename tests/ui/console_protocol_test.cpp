#include "tests/support/console_driver.h"
#include "tests/support/fault_proxy.h"
#include "ui/value/hex_view.h"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTabBar>
#include <QTabWidget>
#include <QTreeView>
#include <QTreeWidget>

using namespace Tusk;
using namespace Tusk::Testing;

/// What the protocol offers, through the console.
class ConsoleProtocolTest : public QObject
{
    Q_OBJECT

    QString sleepers() { return m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"); }

    TestServer m_server;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void init()
    {
        Worker::waitForAll();
        QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).removeRecursively();
        m_server.sql("DROP TABLE IF EXISTS parcel; CREATE TABLE parcel (id int PRIMARY KEY, note varchar(20))");
    }

    void givesEachStatementAResultInOneTransaction()
    {
        const ConsoleDriver console(m_server.config());
        screenshot(console.view->window(), "query-empty");
        QCOMPARE(console.run("INSERT INTO parcel VALUES (1, NULL), (2, ''), (3, 'NULL');\nSELECT 7;\nTABLE parcel"),
                 "1|NULL\n2|\n3|NULL");
        QCOMPARE(console.resultTabs(), "1 · INSERT 0 3|2 · SELECT 1|3 · SELECT 3");
        QVERIFY(console.grid()->model()->index(0, 1).data(Qt::FontRole).value<QFont>().italic());
        QVERIFY(!console.grid()->model()->index(2, 1).data(Qt::FontRole).value<QFont>().italic());
        VERIFY_CONTAINS(console.label("summary"), "done after");
        auto *tabs = console.part<QTabBar>("results");
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(2).center());
        QCOMPARE(console.rows(), "7");

        console.run("DELETE FROM parcel WHERE id = 1; INSERT INTO parcel VALUES (2)");
        VERIFY_CONTAINS(console.banner(), "Detail: Key (id)=(2) already exists");
        VERIFY_CONTAINS(console.banner(), "all of it was rolled back");
        QCOMPARE(m_server.sql("SELECT count(*) FROM parcel"), "3");
    }

    void underlinesTheErrorsPosition()
    {
        const ConsoleDriver console(m_server.config());
        console.editor().setText(
            "SELECT 'é';\n-- What was in the last parcel?\nSELECT '🐘', nott FROM parcel WHERE id = 42");
        console.editor().setCursorPosition(2, 3);
        clickButton(console.view, "run");
        console.waitUntilDone();
        QCOMPARE(console.editor().underlinedText(), "nott");
        VERIFY_CONTAINS(console.banner(), "Hint: Perhaps you meant");
        screenshot(console.view->window(), "query-error");
        QTest::keyClick(&console.editor(), 'x');
        QTRY_COMPARE(console.editor().underlinedText(), "");
    }

    void sendsParametersWithTheirTypes()
    {
        const ConsoleDriver console(m_server.config());
        console.run(
            "INSERT INTO parcel VALUES ($2, $3);\nSELECT pg_typeof($1), $1, note IS NULL FROM parcel WHERE id = $2");
        VERIFY_CONTAINS(console.banner(), "Give $1 a value");
        QTest::keyClicks(console.part<QLineEdit>("value1"), "1.50");
        QTest::keyClicks(console.part<QLineEdit>("value2"), "8");
        clickButton(console.view, "null3");
        auto *type = console.part<QComboBox>("type1");
        QTRY_VERIFY(type->findText("numeric") > 0);
        type->setCurrentText("numeric");
        clickButton(console.view, "runAll");
        console.waitUntilDone();
        QCOMPARE(console.rows(), "numeric|1.50|t");
        screenshot(console.view->window(), "query-parameters");

        console.run("SELECT $2::int; SELECT $2::int, wrong");
        QCOMPARE(console.editor().underlinedText(), "wrong");
    }

    void showsNoticesAtOnceAndCancelsOnTheServer()
    {
        const ConsoleDriver console(m_server.config());
        console.start("DO $$ BEGIN RAISE NOTICE 'halfway' USING HINT = 'be patient'; PERFORM pg_sleep(600); END $$");
        QTRY_VERIFY_WITH_TIMEOUT(console.messages().contains("NOTICE: halfway"), 20'000);
        VERIFY_CONTAINS(console.messages(), "Hint: be patient");
        QTRY_COMPARE(sleepers(), "1");
        clickButton(console.view, "cancel");
        console.waitUntilDone();
        QCOMPARE(sleepers(), "0");
        VERIFY_CONTAINS(console.banner(), "Cancelled");
        QCOMPARE(console.run("SELECT 1"), "1");
    }

    void showsRowsAsTheyArriveAndSaysWhenCutShort()
    {
        const ConsoleDriver console(m_server.config());
        console.start("SELECT n, pg_sleep(CASE n WHEN 5000 THEN 600 ELSE 0 END) FROM generate_series(1, 6000) n");
        QTRY_VERIFY_WITH_TIMEOUT(console.grid()->isVisible() && console.grid()->model()->rowCount() > 4000, 20'000);
        QVERIFY(console.tab().session().isRunning());
        clickButton(console.view, "cancel");
        console.waitUntilDone();
        QCOMPARE(console.resultTabs(), "Cut short");

        QCOMPARE(console.run("SELECT 6 / (3 - n) FROM generate_series(1, 5) n"), "3\n6");
        VERIFY_CONTAINS(console.label("summary"), "Cut short after 2 rows");
        VERIFY_CONTAINS(console.banner(), "division by zero");
    }

    void appliesTheTimeLimitAndRetriesOnlyReads()
    {
        const ConsoleDriver console(m_server.config());
        clickButton(console.view, "options");
        QTest::keyClicks(console.part<QLineEdit>("timeLimit"), "200ms");
        console.run("SELECT pg_sleep(600)");
        VERIFY_CONTAINS(console.banner(), "Too slow");
        QCOMPARE(sleepers(), "0");
        console.part<QLineEdit>("timeLimit")->clear();

        const ConnectionPtr blocker = m_server.connect();
        const auto endWhileBlocked = [&](const QString &sql) {
            must(blocker->execute("BEGIN; LOCK parcel", {}));
            console.start(sql);
            QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"), "1", 20'000);
            m_server.sql("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted");
            QTRY_COMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'INSERT%'"), "0");
            must(blocker->execute("ROLLBACK", {}));
            console.waitUntilDone();
        };
        endWhileBlocked("INSERT INTO parcel VALUES (1)");
        VERIFY_CONTAINS(console.banner(), "nothing was run again");
        QVERIFY(!console.messages().contains("Retry"));
        endWhileBlocked("SELECT count(*) FROM parcel");
        VERIFY_CONTAINS(console.messages(), "Retry 1");
        QCOMPARE(console.rows(), "0");
    }

    void copiesSeveralFilesInOneScript()
    {
        const ConsoleDriver console(m_server.config());
        writeFile(m_folder.filePath("1"), "\xef\xbb\xbf"
                                          "1,one\r\n2,two\r\n");
        writeFile(m_folder.filePath("2"), "3\tthree\n");
        console.start(
            "COPY parcel FROM STDIN (FORMAT csv);\nCOPY parcel FROM stdin;\nCOPY (SELECT note FROM parcel) TO STDOUT");
        for (const QString number : {"1", "2", "3"})
            console.part<QLineEdit>("copyFile" + number)->setText(m_folder.filePath(number));
        screenshot(console.part<QDialog>(), "query-copy");
        clickButton(console.part<QDialog>(), "Copy");
        console.waitUntilDone();
        QCOMPARE(console.resultTabs(), "1 · COPY 2|2 · COPY 1|3 · COPY 3");
        QCOMPARE(readFile(m_folder.filePath("3")), "one\ntwo\nthree\n");
    }

    void showsCopyProgressAndNamesTheLineThatFails()
    {
        const ConsoleDriver console(m_server.config());
        const QString backend = console.run("SELECT pg_backend_pid()");
        const ConnectionPtr blocker = m_server.connect();
        must(blocker->execute("BEGIN; INSERT INTO parcel VALUES (1)", {}));
        writeFile(m_folder.filePath("bad"), "2\ta\n1\tb\n" + QByteArray("3\tc\n").repeated(10'000'000));
        console.start("COPY parcel FROM STDIN");
        console.part<QLineEdit>("copyFile1")->setText(m_folder.filePath("bad"));
        clickButton(console.part<QDialog>(), "Copy");
        QTRY_VERIFY_WITH_TIMEOUT(console.label("summary").contains("B copied"), 20'000);
        must(blocker->execute("COMMIT", {}));
        console.waitUntilDone();
        VERIFY_CONTAINS(console.banner(), "COPY parcel, line 2");
        QCOMPARE(console.run("SELECT pg_backend_pid()"), backend);
    }

    void describesColumnsAndDecodesValues()
    {
        const ConsoleDriver console(m_server.config());
        m_server.sql("INSERT INTO parcel VALUES (1, 'fragile')");
        for (const QString form : {"hex", "escape"}) {
            console.run("SET bytea_output = " + form +
                        ";\nSELECT note AS n, '\\x00ff5c'::bytea, '[0:1]={7,NULL}'::int[], "
                        "'{\"kg\": 1.10, \"tags\": [\"glass\"]}'::jsonb FROM parcel");
            clickCell(console.grid(), 0, 1);
            QTest::keyClick(console.grid(), Qt::Key_Return);
            QTRY_COMPARE(console.part<HexView>()->bytes(), QByteArray::fromHex("00ff5c"));
        }
        const QAbstractItemModel *tree = child<QTreeView>(console.part<QTabWidget>("details"))->model();
        clickCell(console.grid(), 0, 2);
        QTRY_COMPARE(rowText(tree, 0), "[0]|7");
        clickCell(console.grid(), 0, 3);
        QTRY_COMPARE(rowText(tree, 0), "kg|1.10");
        QCOMPARE(rowText(console.part<QTableView>("columnDetails")->model(), 0),
                 "n|character varying|20|public.parcel.note");
        screenshot(console.view->window(), "query-value");
        console.part<QTabWidget>("details")->setCurrentIndex(1);
        screenshot(console.view->window(), "query-columns");
    }

    void explainsAsATreeAndRollsBackWhatItRan()
    {
        const ConsoleDriver console(m_server.config());
        console.editor().setText(
            "INSERT INTO parcel SELECT n, 'x' FROM generate_series(1, 3) n\nWHERE pg_sleep(0.1 + n * 0) IS NOT NULL");
        clickButton(console.view, "analyze");
        console.waitUntilDone();
        const auto *plan = console.part<QTreeWidget>("plan");
        QVERIFY(plan->isVisible());
        const QTreeWidgetItem *insert = plan->topLevelItem(0);
        QCOMPARE(insert->text(0), "Insert on parcel");
        QVERIFY(insert->icon(0).isNull());
        VERIFY_CONTAINS(insert->child(0)->text(0), "Function Scan");
        QCOMPARE(insert->child(0)->data(0, Qt::AccessibleDescriptionRole), "Costly");
        QCOMPARE(m_server.sql("SELECT count(*) FROM parcel"), "0");
        QCOMPARE(console.label("transactionState"), "No transaction");

        console.run("EXPLAIN ANALYZE SELECT relname, count(*) FROM pg_class c JOIN pg_attribute a ON a.attrelid = "
                    "c.oid\nGROUP BY 1 ORDER BY 2 DESC");
        QCOMPARE(plan->topLevelItem(0)->text(0), "Sort");
        screenshot(console.view->window(), "query-plan");
    }

    void showsNotificationsWhileIdle()
    {
        const ConsoleDriver console(m_server.config());
        console.run("LISTEN news");
        m_server.sql("NOTIFY news, '<b>hello</b>'");
        QTRY_VERIFY_WITH_TIMEOUT(
            console.messages().contains(QRegularExpression("news from process \\d+: <b>hello</b>")), 20'000);
    }

    void pointsOutATransactionAndAsksBeforeClosingIt()
    {
        const ConsoleDriver console(m_server.config());
        console.run("BEGIN; INSERT INTO parcel VALUES (1)");
        VERIFY_CONTAINS(console.banner("transactionNote"), "replication slot");
        VERIFY_CONTAINS(console.view->lossOnClose(), "rolled back");
        screenshot(console.view->window(), "query-transaction");
        clickButton(console.view, "commit");
        console.waitUntilDone();
        QCOMPARE(console.banner("transactionNote"), "");

        console.run("BEGIN; SELECT 1 / 0");
        QCOMPARE(console.label("transactionState"), "Transaction failed");
        clickButton(console.view, "rollback");
        console.waitUntilDone();

        console.run("BEGIN; INSERT INTO parcel VALUES (2)");
        QTest::keyClick(&console.editor(), 'w', Qt::ControlModifier);
        clickButton(console.view, "Roll back and close");
        QTRY_COMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'"), "0");
        QCOMPARE(m_server.sql("SELECT id FROM parcel"), "1");
    }

    void saysThatALostTransactionIsGone_data()
    {
        QTest::addColumn<bool>("runsAtOnce");
        QTest::newRow("noticed while idle") << false;
        QTest::newRow("the next statement is already on its way") << true;
    }

    void saysThatALostTransactionIsGone()
    {
        QFETCH(bool, runsAtOnce);
        FaultProxy proxy(m_server);
        const ConsoleDriver console(proxy.config());
        console.run("BEGIN; INSERT INTO parcel VALUES (1)");
        console.editor().setText("INSERT INTO parcel VALUES (2)");
        proxy.cutAll();
        if (runsAtOnce)
            console.part<QAction>("runAll")->trigger();
        QTRY_VERIFY_WITH_TIMEOUT(console.banner().contains("its transaction is gone"), 20'000);
        QVERIFY(!console.tab().session().isInTransaction());
        QCOMPARE(console.run("SELECT count(*) FROM parcel"), "0");
    }

    void refusesWritesOnAReadOnlyConnection()
    {
        ConnectionConfig config = m_server.config();
        config.readOnly = true;
        const ConsoleDriver console(config);
        console.run("SELECT pg_create_physical_replication_slot('sneaked')");
        VERIFY_CONTAINS(console.banner(), "read-only");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
        console.editor().setText("TABLE parcel");
        for (const QString button : {"explain", "analyze"}) {
            clickButton(console.view, button);
            console.waitUntilDone();
            QCOMPARE(console.banner(), "");
        }
    }
};

TUSK_TEST(ConsoleProtocolTest)
#include "console_protocol_test.moc"
