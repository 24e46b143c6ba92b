#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"
#include "tests/support/gui.h"
#include "ui/changes/source_dialog.h"
#include "ui/charts/time_chart.h"
#include "ui/events/capture_pane.h"
#include "ui/events/row_values_model.h"
#include "ui/shell/main_window.h"
#include "ui/value/hex_view.h"
#include "ui/value/value_viewer.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QScrollBar>

using namespace Tusk;
using namespace Tusk::Testing;

class ChangesViewTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    std::unique_ptr<MainWindow> m_window;
    View *m_view = nullptr;

    void openView(const ConnectionConfig &config, const QVariantMap &arguments = {})
    {
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        activate(m_window.get());
        m_view = m_window->openView(m_window->addServer("orders-prod", config), {"changes", arguments});
    }

    EventList *list() const { return child<EventList>(m_view); }
    QTableView *events() const { return list()->table(); }
    QString state() const { return child<StateStack>(m_view, "captureStates")->stateText(); }
    QString cell(int row, int column) const { return events()->model()->index(row, column).data().toString(); }
    QString topSummary() const
    {
        return events()->indexAt({events()->columnViewportPosition(5) + 1, 1}).data().toString();
    }

    QString kinds() const
    {
        QStringList all;
        for (int row = 0; row < events()->model()->rowCount(); ++row)
            all.append(cell(row, 3));
        return all.join(' ');
    }

    void pickSource(const QString &title)
    {
        auto *picker = child<QComboBox>(m_view, "source");
        EVENTUALLY(picker->findText(title, Qt::MatchStartsWith) >= 0);
        for (int left = picker->count(); left > 0 && !picker->currentText().startsWith(title); --left)
            QTest::keyClick(picker, Qt::Key_Down);
    }

    void startLive(const ConnectionConfig &config)
    {
        openView(config);
        pickSource("Live: everything");
        clickButton(m_view, "Start");
        EVENTUALLY(state().contains("Waiting for changes"));
    }

    void clickTab(const QString &tabs, int index)
    {
        QTabBar *bar = child<QTabWidget>(m_view, tabs)->tabBar();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY, status text, meta jsonb, body text); ALTER TABLE parcel "
                     "ALTER body SET STORAGE EXTERNAL");
    }

    void cleanup() { m_window.reset(); }

    void showsWhatAnUpdateChanged()
    {
        m_server.sql(
            R"(ALTER TABLE parcel REPLICA IDENTITY FULL; INSERT INTO parcel VALUES (42, 'new', '{"to": {"city": "<b>Oslo</b>"}}', NULL))");
        startLive(m_server.config());
        const QAbstractItemModelTester tester(events()->model(),
                                              QAbstractItemModelTester::FailureReportingMode::QtTest);
        m_server.sql("UPDATE parcel SET status = 'sent'");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION UPDATE COMMIT");
        QCOMPARE(cell(2, 4), "public.parcel");
        QCOMPARE(cell(2, 5), "id=42 status: new→sent");

        clickCell(events(), 2);
        auto *values = child<QTableView>(m_view, "rowValues");
        EVENTUALLY_COMPARE(rowText(values->model(), 1), "status|text|new|sent");
        QVERIFY(values->model()->index(1, RowValuesModel::After).data(Qt::BackgroundRole).isValid());
        QVERIFY(!values->model()->index(0, RowValuesModel::After).data(Qt::BackgroundRole).isValid());
        clickCell(values, 2, RowValuesModel::After);
        EVENTUALLY(child<ValueViewer>(m_view, "rowValue")->isVisible());
        EVENTUALLY(
            child<QPlainTextEdit>(child<ValueViewer>(m_view, "rowValue"))->toPlainText().contains("<b>Oslo</b>"));
        screenshot(m_window.get(), "changes-json");

        clickTab("detailTabs", 1);
        auto *fields = child<QTreeWidget>(m_view, "messageFields");
        QTreeWidgetItem *status = fields->findItems("sent", Qt::MatchRecursive, 1).value(0);
        QVERIFY(status);
        fields->scrollToItem(status);
        QTest::mouseClick(fields->viewport(), Qt::LeftButton, {}, fields->visualItemRect(status).center());
        screenshot(m_window.get(), "changes-message");
        clickTab("detailTabs", 2);
        auto *bytes = child<HexView>(m_view, "messageBytes");
        QCOMPARE(bytes->highlighted(), QByteArray("t\0\0\0\4sent", 9));
        screenshot(m_window.get(), "changes-bytes");
    }

    void tellsTheFourKindsOfCellApart()
    {
        m_server.sql("INSERT INTO parcel VALUES (1, 'NULL', NULL, repeat('x', 9000))");
        startLive(m_server.config());
        m_server.sql("UPDATE parcel SET id = 2");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION UPDATE COMMIT");
        clickCell(events(), 2);
        const QAbstractItemModel *values = child<QTableView>(m_view, "rowValues")->model();
        EVENTUALLY_COMPARE(rowText(values, 0), "id (key)|integer|1|2");
        QCOMPARE(rowText(values, 1), "status|text|not sent|'NULL'");
        QCOMPARE(rowText(values, 2), "meta|jsonb|not sent|NULL");
        QCOMPARE(rowText(values, 3), "body|text|not sent|unchanged TOAST");
    }

    void pauseFreezesTheListButNotTheStream()
    {
        startLive(m_server.config());
        m_server.sql("INSERT INTO parcel VALUES (1)");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION INSERT COMMIT");
        clickButton(m_view, "pause");
        m_server.sql("DELETE FROM parcel");
        EVENTUALLY(m_view->status().contains("7 events · 4 shown · paused"));
        clickButton(m_view, "pause");
        clickButton(m_view, "framing");
        EVENTUALLY_COMPARE(kinds(), "INSERT DELETE");
        clickButton(m_view, "Stop");
        EVENTUALLY(m_view->status().contains("stopped"));
        QCOMPARE(kinds(), "INSERT DELETE");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void asksBeforeReplacingAnUnsavedList()
    {
        const QTemporaryDir folder;
        const auto answer = [this](const QString &button) {
            clickButton(child<QMessageBox>(m_view), button);
            EVENTUALLY(!m_view->findChild<QMessageBox *>());
        };
        startLive(m_server.config());
        m_server.sql("INSERT INTO parcel VALUES (1)");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION INSERT COMMIT");
        const QVariantMap another = {{"request", QVariant::fromValue(WatchRequest{{.publications = {"everything"}}})}};
        m_view->open(another);
        answer("Cancel");
        VERIFY_CONTAINS(m_view->status(), "streaming · 4 events");

        m_view->open(another);
        answer("Save…");
        auto *chooser = child<QFileDialog>(m_view);
        child<QLineEdit>(chooser, "fileNameEdit")->setText(folder.filePath("kept.tusk"));
        clickButton(chooser, "Save");
        EVENTUALLY(state().contains("Waiting for changes"));
        QCOMPARE(must(Capture::open(folder.filePath("kept.tusk")))->eventCount(), 4);
    }

    void scrollsThroughMoreRowsThanItsWindow()
    {
        constexpr int Rows = 3 * EventModel::WindowSize;
        startLive(m_server.config());
        clickButton(m_view, "framing");
        m_server.sql(QString("INSERT INTO parcel SELECT generate_series(1, %1)").arg(Rows));
        EVENTUALLY_COMPARE(list()->listing().rowCount(), Rows);
        EVENTUALLY(cell(events()->model()->rowCount() - 1, 5).startsWith(QString("id=%1 ").arg(Rows)));
        QVERIFY(events()->model()->rowCount() <= EventModel::WindowSize);

        auto *bar = child<QScrollBar>(m_view, "eventScrollBar");
        QTest::mouseClick(bar, Qt::LeftButton, {}, {bar->width() / 2, 5});
        QVERIFY(!list()->isFollowing());
        const qint64 top = list()->topRow();
        m_server.sql("DELETE FROM parcel WHERE id = 1");
        EVENTUALLY_COMPARE(list()->listing().rowCount(), Rows + 1);
        QCOMPARE(list()->topRow(), top);

        QTest::keyClick(events(), Qt::Key_Home);
        EVENTUALLY(topSummary().startsWith("id=1 "));
        QTest::keyClick(events(), Qt::Key_Down, Qt::ShiftModifier);
        bar->setValue(Rows / 2);
        EVENTUALLY(topSummary().startsWith(QString("id=%1 ").arg(Rows / 2 + 1)));
        events()->setFocus();
        QTest::keyClick(events(), Qt::Key_C, Qt::ControlModifier);
        EVENTUALLY_COMPARE(QApplication::clipboard()->text().count("INSERT"), 2);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\tid=2 ");

        clickButton(m_view, "follow");
        EVENTUALLY_COMPARE(cell(events()->model()->rowCount() - 1, 3), "DELETE");
    }

    void chartsPositionsAndLag()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        const Lsn confirmed = must(
            Lsn::parse(m_server.sql("SELECT lsn FROM pg_create_logical_replication_slot('shipping', 'pgoutput')")));
        m_server.sql("INSERT INTO parcel SELECT generate_series(1, 50)");
        openView(m_server.config());
        pickSource("Copy of slot shipping");
        clickButton(m_view, "Start watching");
        const double written = double(must(Lsn::parse(m_server.sql("SELECT pg_current_wal_flush_lsn()"))).value);

        auto *positions = child<TimeChart>(m_view, "lsnChart");
        const auto latest = [](TimeChart *chart, int line) {
            return chart->series().value(line).points.isEmpty() ? -1 : chart->series().at(line).points.last().high;
        };
        EVENTUALLY(latest(positions, 1) >= written);
        QVERIFY(latest(positions, 0) >= latest(positions, 1));
        QCOMPARE(latest(positions, 2), double(confirmed.value));
        clickTab("sidePanels", 1);
        EVENTUALLY_COMPARE(latest(child<TimeChart>(m_view, "lagChart"), 0), 0);
        QVERIFY(latest(child<TimeChart>(m_view, "lagChart"), 1) >= written - double(confirmed.value));
    }

    void aLinkSelectsItsChange()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        const JsonEvents pending = eventsOf(m_server, {"INSERT INTO parcel SELECT generate_series(1, 500)"});
        openView(m_server.config(),
                 {{"copyOf", "pending"}, {"lsn", only(pending, "insert").at(249)["lsn"].toString()}});
        EVENTUALLY_COMPARE(rowText(child<QTableView>(m_view, "rowValues")->model(), 0),
                           "id (key)|integer|not sent|250");
        VERIFY_CONTAINS(events()->currentIndex().siblingAtColumn(5).data().toString(), "id=250 ");
    }

    void aLinkWaitsForAChangeThatComesLongAfterItsBegin()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("CREATE TABLE large (id int, pad text)");
        const JsonEvents pending = eventsOf(m_server, {"INSERT INTO large VALUES (7, repeat('x', 1000000))"});
        FaultProxy proxy(m_server);
        proxy.set({.alter = [](QByteArray &) { QThread::msleep(30); }});
        openView(proxy.config(), {{"copyOf", "pending"}, {"lsn", only(pending, "insert").first()["lsn"].toString()}});
        const auto closeWindow = qScopeGuard([this] { m_window.reset(); });
        EVENTUALLY(events()->currentIndex().isValid());
        EVENTUALLY(!cell(events()->currentIndex().row(), 3).isEmpty());
        QCOMPARE(cell(events()->currentIndex().row(), 3), "INSERT");
    }

    void marksWhatWasRolledBack()
    {
        SKIP_BEFORE_VERSION(m_server, 14);
        m_server.set("logical_decoding_work_mem", "64kB");
        openView(m_server.config());
        pickSource("Live: everything");
        clickButton(m_view, "sourceOptions");
        auto *dialog = child<SourceDialog>(m_view);
        clickButton(dialog, "streaming");
        screenshot(dialog, "changes-source");
        clickButton(dialog, "Watch");
        EVENTUALLY(state().contains("Waiting for changes"));
        m_server.sql("BEGIN; INSERT INTO parcel SELECT generate_series(1, 2000)");
        must(m_server.connect()->execute("CREATE TABLE flush_wal ()", {}));
        EVENTUALLY(list()->listing().rowCount() > 100);
        QTest::keyClick(events(), Qt::Key_Home);
        EVENTUALLY(cell(2, 5).startsWith("id=1 "));
        m_server.sql("ROLLBACK; DROP TABLE flush_wal");
        EVENTUALLY(cell(2, 5).startsWith("[rolled back] id=1 "));
    }

    void consumingWantsTheSlotsName()
    {
        const QTemporaryDir folder;
        openView(m_server.config());
        pickSource("Live: everything");
        clickButton(m_view, "sourceOptions");
        auto *dialog = child<SourceDialog>(m_view);
        QTest::keyClick(child<QComboBox>(dialog, "mode"), Qt::Key_End);
        QTest::keyClicks(child<QComboBox>(dialog, "slot"), "mine");
        clickButton(dialog, "Create the slot if it is missing");
        clickButton(dialog, "Watch");
        VERIFY_CONTAINS(child<Banner>(dialog)->text(), "Name a file");
        QTest::keyClicks(child<QLineEdit>(dialog, "file"), folder.filePath("mine.tusk"));
        clickButton(dialog, "Watch");

        EVENTUALLY(child<QPlainTextEdit>(m_view, "sqlPreview")
                       ->toPlainText()
                       .contains("CREATE_REPLICATION_SLOT \"mine\" LOGICAL"));
        QVERIFY(!child<QPushButton>(m_view, "apply")->isEnabled());
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
        QTest::keyClicks(child<QLineEdit>(m_view, "typedName"), "mine");
        clickButton(m_view, "apply");
        EVENTUALLY(state().contains("Waiting for changes"));
        m_server.sql("INSERT INTO parcel VALUES (1)");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION INSERT COMMIT");
        EVENTUALLY_COMPARE(
            m_server.sql(QString("SELECT confirmed_flush_lsn > '%1' FROM pg_replication_slots").arg(cell(2, 1))), "t");
        m_window.reset();
    }

    void aWaitForTheSlotCanBeCancelled()
    {
        const ConnectionPtr holder = m_server.connect();
        must(holder->execute("BEGIN; SELECT txid_current()", {}));
        openView(m_server.config());
        screenshot(m_window.get(), "changes-idle");
        clickButton(m_view, "Start");
        EVENTUALLY(state().contains(QString("pid %1").arg(holder->backendPid())));
        screenshot(m_window.get(), "changes-waiting");
        clickButton(m_view, "Cancel");
        EVENTUALLY(state().contains("See what is changing"));
        EVENTUALLY_COMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
    }

    void showsWhyItCannotStart()
    {
        ConnectionConfig config = m_server.config();
        config.keywords.insert("password", "wrong");
        openView(config);
        clickButton(m_view, "Start");
        EVENTUALLY(state().contains("password authentication failed"));
        screenshot(m_window.get(), "changes-error");
    }

    void aLostConnectionKeepsTheEventsAndShowsAGap()
    {
        FaultProxy proxy(m_server);
        startLive(proxy.config());
        m_server.sql("INSERT INTO parcel VALUES (1)");
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION INSERT COMMIT");
        proxy.cutAll();
        EVENTUALLY_COMPARE(kinds(), "BEGIN RELATION INSERT COMMIT GAP");
        m_window.reset();
    }
};

TUSK_TEST(ChangesViewTest)
#include "changes_view_test.moc"
