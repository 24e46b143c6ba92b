#include "core/query/row_sort.h"
#include "tests/support/console_driver.h"
#include "tests/support/test_server.h"
#include "ui/changes/source_picker.h"
#include "ui/charts/time_chart.h"
#include "ui/query/result_grid.h"
#include "ui/query/result_model.h"
#include "ui/value/hex_view.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSpinBox>
#include <QTabBar>
#include <QTableView>

using namespace Tusk;
using namespace Tusk::Testing;

class ConsoleResultsTest : public QObject
{
    Q_OBJECT

    static void clickHeader(const QTableView *grid, int column)
    {
        const QHeaderView *header = grid->horizontalHeader();
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(column) + 10, 8});
    }

    static bool isCached(const ConsoleDriver &console) { return console.label("summary").contains("from the cache"); }

    static void turnCacheOn(const ConsoleDriver &console)
    {
        clickButton(console.view, "options");
        clickButton(console.view, "Use cached results");
    }

    TestServer m_server;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase()
    {
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY, note text); CREATE TABLE label (id int PRIMARY KEY);"
                     "CREATE VIEW dice AS SELECT random(); CREATE PUBLICATION everything FOR ALL TABLES");
    }

    void init() { m_server.sql("DELETE FROM parcel; INSERT INTO parcel VALUES (1, 'it''s'), (2, NULL), (3, '=1+1')"); }

    void cleanup()
    {
        Worker::waitForAll();
        QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)).removeRecursively();
    }

    void sortsAsTheServerDoes_data()
    {
        QTest::addColumn<QString>("values");
        QTest::newRow("numeric")
            << "'{10,9,NULL,-10,-9.5,-9.55,0.05,0,NaN,0.5,9007199254740993,9007199254740992}'::numeric[]";
        QTest::newRow("float") << "'{1e+30,1e-30,-Infinity,2,Infinity,-1e-7,NaN}'::float8[]";
        QTest::newRow("clock change") << "'{2026-10-25 01:10Z,2026-10-25 00:50Z,infinity,0044-03-15 12:00Z "
                                         "BC,12000-01-01Z,0045-01-01Z BC}'::timestamptz[]";
        QTest::newRow("interval") << "'{1 mon,10 days,100 hours,-1 day,1 year,9 s,-1 s}'::interval[]";
        QTest::newRow("lsn") << "'{10/0,9/FF,9/100}'::pg_lsn[]";
        QTest::newRow("address") << "'{10.0.0.1,::1,9.0.0.1}'::inet[]";
        QTest::newRow("text") << "'{b,NULL,10,9,a}'::text[]";
    }

    void sortsAsTheServerDoes()
    {
        QFETCH(QString, values);
        const ConsoleDriver console(m_server.config());
        const QString select = "SET timezone = 'Europe/Berlin'; SELECT v FROM unnest(" + values + ") v";
        const QString ascending = console.run(select + " ORDER BY v");
        const QString descending = console.run(select + " ORDER BY v DESC");
        const QString unsorted = console.run(select);
        QVERIFY(unsorted != ascending);
        for (const QString &expected : {ascending, descending, unsorted}) {
            clickHeader(console.grid(), 0);
            QTRY_COMPARE(console.rows(), expected);
        }
    }

    void sortsMoreThanFitsInMemory()
    {
        const auto rows = std::make_shared<RowStore>(QList<Backend::ColumnDescription>{{.type = 23}, {.type = 23}});
        for (int row = 0; row < 20'000; ++row) {
            const std::string key = std::to_string(row * 7 % 100);
            const std::string place = std::to_string(row);
            must(rows->append(std::vector<Backend::RawValue>{key, place}));
        }
        QList<QStringList> expected = rowsAsText(rows);
        std::ranges::stable_sort(expected, std::greater(), [](const QStringList &row) { return row[0].toInt(); });
        QCOMPARE(rowsAsText(must(sortRows(rows, 0, Qt::DescendingOrder, {}, 10'000))), expected);
    }

    void findsAcrossPages()
    {
        const ConsoleDriver console(m_server.config());
        auto *grid = console.part<ResultGrid>();
        const QAbstractItemModelTester tester(grid->model());
        grid->resultModel().pageSize = 40'000;
        console.run(
            "SELECT n, CASE WHEN n IN (7, 90001) THEN 'Ärger' ELSE md5(n::text) END FROM generate_series(1, 100000) n");
        QCOMPARE(grid->model()->rowCount(), 40'000);
        screenshot(console.view->window(), "query-rows");
        auto *find = console.part<QLineEdit>("find");
        find->setText("äRG");
        for (const QString expected : {"7", "90001", "7"}) {
            QTest::keyClick(find, Qt::Key_Return);
            QTRY_COMPARE(grid->currentIndex().siblingAtColumn(0).data(), expected);
        }
        clickButton(console.view, "Later rows ›");
        QCOMPARE(grid->model()->index(0, 0).data(), "40001");
    }

    void copiesTheSelection()
    {
        const ConsoleDriver console(m_server.config());
        const QClipboard *clipboard = QApplication::clipboard();
        console.run("TABLE parcel");
        console.choose("Copy as TSV");
        QTRY_COMPARE(clipboard->text(), "id\tnote\n1\tit's\n2\t\n3\t'=1+1\n");
        clickCell(console.grid(), 0, 1);
        QTest::keyClick(console.grid(), 'c', Qt::ControlModifier);
        QTRY_COMPARE(clipboard->text(), "it's");
        QTest::keyClick(console.grid(), Qt::Key_Down, Qt::ShiftModifier);
        console.choose("Copy as Markdown");
        QTRY_COMPARE(clipboard->text(), "| note |\n| --- |\n| it's |\n| *NULL* |\n");

        console.run("SELECT id, note AS remark FROM parcel WHERE id = 1");
        console.choose("Copy as INSERT");
        QTRY_COMPARE(clipboard->text(), "INSERT INTO public.parcel (\"id\", \"remark\") VALUES (1, 'it''s');\n");
    }

    void exportsEveryRow()
    {
        const ConsoleDriver console(m_server.config());
        console.run("TABLE parcel");
        console.choose("Export as exact CSV…");
        console.chooseFile(m_folder.filePath("rows"));
        QTRY_COMPARE(readFile(m_folder.filePath("rows.csv")), "id,note\n1,it's\n2,\n3,=1+1\n");

        console.run("SELECT note, 1 / (3 - id) AS n FROM parcel");
        console.choose("Export as JSON Lines…");
        console.chooseFile(m_folder.filePath("rows"));
        QTRY_VERIFY(console.banner("resultNote").contains("rows are missing"));
        QCOMPARE(readFile(m_folder.filePath("rows.jsonl")),
                 "{\"note\":\"it's\",\"n\":\"0\"}\n{\"note\":null,\"n\":\"1\"}\n");
    }

    void showsOnlyTheStartOfAHugeValueUntilAsked()
    {
        const ConsoleDriver console(m_server.config());
        QCOMPARE(console.run("SELECT repeat('0123456789abcdef', 6553600), 'after'").remove("0123456789abcdef"),
                 "(100 MB) 0123456789ab…|after");
        clickCell(console.grid(), 0, 0);
        QTest::keyClick(console.grid(), Qt::Key_Return);
        QTRY_COMPARE_WITH_TIMEOUT(console.part<HexView>()->bytes().size(), 100 << 20, 30'000);
    }

    void repeatsWithAChart()
    {
        const ConsoleDriver console(m_server.config());
        console.editor().setText("SELECT note, id / 4.0 AS quarter FROM parcel WHERE note IS NOT NULL ORDER BY note");
        console.part<QSpinBox>("interval")->setValue(1);
        clickButton(console.view, "repeat");
        const auto *chart = console.part<TimeChart>();
        QCOMPARE(chart->series().size(), 2);
        QCOMPARE(chart->series()[1].name, "it's · quarter");
        QCOMPARE(chart->series()[1].points.first().low, 0.25);
        m_server.sql("UPDATE parcel SET id = 10 WHERE id = 1; DELETE FROM parcel WHERE id = 3");
        QTRY_COMPARE_WITH_TIMEOUT(chart->series()[1].points.last().low, 2.5, 20'000);
        QVERIFY(chart->series()[0].points.last().isGap());
        QCOMPARE(console.resultTabs(), "SELECT 1|Chart");
        console.part<QTabBar>("results")->setCurrentIndex(2);
        screenshot(console.view->window(), "query-chart");
        clickButton(console.view, "cancel");
        QVERIFY(!console.part<QAction>("repeat")->isChecked());
    }

    void cachesOnlyWhenTurnedOnAndUntilWeWrite()
    {
        const ConsoleDriver console(m_server.config());
        const QString count = "SELECT count(*) FROM parcel WHERE id >= $1";
        console.run(count);
        console.part<QLineEdit>("value1")->setText("1");
        console.run(count);
        m_server.sql("INSERT INTO parcel VALUES (4)");
        QCOMPARE(console.run(count), "4");

        turnCacheOn(console);
        console.run(count);
        m_server.sql("INSERT INTO parcel VALUES (5)");
        QCOMPARE(console.run(count), "4");
        QVERIFY(console.label("summary").contains(QRegularExpression("from the cache, read .+ ago")));
        screenshot(console.view->window(), "query-cached");
        console.part<QLineEdit>("value1")->setText("2");
        console.run(count);
        QVERIFY(!isCached(console));

        console.run("INSERT INTO parcel VALUES (6)");
        QCOMPARE(console.run(count), "5");
        console.run(count);
        QVERIFY(isCached(console));
        console.run("BEGIN");
        console.run(count);
        console.run(count);
        QVERIFY(!isCached(console));
    }

    void neverCachesWhatChangesByItself()
    {
        const ConsoleDriver console(m_server.config());
        turnCacheOn(console);
        for (const QString sql :
             {"SELECT random() FROM parcel", "SELECT now()", "SELECT current_timestamp", "SELECT 'now'::timestamptz",
              "TABLE pg_stat_activity", "TABLE pg_replication_slots", "TABLE dice", "TABLE parcel FOR UPDATE"}) {
            console.run(sql);
            console.run(sql);
            QVERIFY2(console.banner().isEmpty() && !isCached(console), qPrintable(sql));
        }
    }

    void forgetsATableWhenTheStreamShowsAChange()
    {
        ConsoleDriver console(m_server.config());
        View *changes = console.window.openView(
            console.server,
            {"changes", {{"request", QVariant::fromValue(WatchRequest{{.publications = {"everything"}}})}}});
        QTRY_VERIFY_WITH_TIMEOUT(changes->status().contains("streaming"), 20'000);
        console.window.openView(console.server, {"query"});
        turnCacheOn(console);
        console.run("TABLE label");
        QCOMPARE(console.run("SELECT count(*) FROM parcel"), "3");
        m_server.sql("INSERT INTO parcel VALUES (4)");
        QTRY_COMPARE_WITH_TIMEOUT(console.run("SELECT count(*) FROM parcel"), "4", 20'000);
        console.run("TABLE label");
        QVERIFY(isCached(console));
    }

    void keepsToItsLimitsAndRefillsInTheBackground()
    {
        ServerLink server("orders", m_server.config());
        auto &cache = server.service<ResultCache>();
        const auto lookUp = [&](const QString &sql) {
            std::optional<QString> answer;
            cache.lookUp({sql}, this, [&](const QList<QStringList> &rows) { answer = rows.value(0).value(0); });
            return QTest::qWaitFor([&] { return answer.has_value(); }, 20'000) ? *answer : QString();
        };
        cache.setLimits(10'000, 1h);
        for (const QString sql : {"SELECT 1", "SELECT 2", "SELECT 3"})
            lookUp(sql);
        QVERIFY(!cache.find({"SELECT 1"}));
        QVERIFY(cache.find({"SELECT 3"}));

        const Statement count{"SELECT count(*) FROM parcel"};
        QCOMPARE(lookUp(count.sql), "3");
        m_server.sql("INSERT INTO parcel VALUES (4)");
        QTRY_VERIFY(cache.find(count)->age > 1s);
        cache.setLimits(10'000, cache.find(count)->age * 19 / 10);
        QCOMPARE(rowsAsText(cache.find(count)->rows)[0][0], "3");
        cache.setLimits(10'000, 1h);
        QTRY_COMPARE(rowsAsText(cache.find(count)->rows)[0][0], "4");
        cache.setLimits(10'000, 1ms);
        QTRY_VERIFY(!cache.find(count));
    }
};

TUSK_TEST(ConsoleResultsTest)
#include "console_results_test.moc"
