#include "core/doctor/checkup.h"
#include "tests/monitor/view_driver.h"
#include "ui/charts/time_chart.h"
#include "ui/overview/thresholds_dialog.h"
#include "ui/widgets/state_stack.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QPointer>

using namespace Tusk;
using namespace Tusk::Testing;

class SlotsViewTest : public ViewDriver
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"wal_sender_timeout", "0"}}}};
    ServerLink *m_link = nullptr;
    std::unique_ptr<Program> m_consumer;

    QString column(const QString &name, const QString &slot)
    {
        return m_server.sql(QString("SELECT %1 FROM pg_replication_slots WHERE slot_name = '%2'").arg(name, slot));
    }
    QString headline() const { return child<QLabel>(view(), "problem0")->text(); }

    QString problems() const
    {
        QString text;
        for (const QLabel *line : view()->findChildren<QLabel *>(QRegularExpression("^problem")))
            text += line->text() + '\n';
        return text;
    }

    void exportTo(const QString &button, const QString &path) const
    {
        clickButton(view(), button);
        const QPointer<QFileDialog> chooser = child<QFileDialog>(view());
        child<QLineEdit>(chooser, "fileNameEdit")->setText(path);
        clickButton(chooser, "Save");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(path) && chooser.isNull(), 20'000);
    }

private Q_SLOTS:
    void startsEmpty()
    {
        m_link = &addServer("orders-prod", m_server.config());
        window.openView(*m_link, {"overview"});
        EVENTUALLY_CONTAINS(headline(), "No slot is holding back WAL");
        screenshot(&window, "overview-empty");
        window.openView(*m_link, {"slots"});
        EVENTUALLY_CONTAINS(child<StateStack>(view())->stateText(), "No replication slots");
        screenshot(&window, "slots-empty");
    }

    void showsDoctorsFindingsToo()
    {
        m_server.sql("CREATE TABLE keyless (v int); CREATE PUBLICATION careless FOR TABLE keyless");
        m_link->service<Doctor::Checkup>().refresh();
        window.openView(*m_link, {"overview"});
        EVENTUALLY_CONTAINS(headline(), "keyless");
        m_server.sql("DROP PUBLICATION careless");
        m_link->service<Doctor::Checkup>().refresh();
        EVENTUALLY_CONTAINS(headline(), "No alerts");
        window.openView(*m_link, {"slots"});
    }

    void createsLogicalAndPhysicalSlots()
    {
        clickButton(view(), "Create a slot…");
        type("name", "Shipping");
        EVENTUALLY_CONTAINS(banner("problem"), "lower-case");
        type("name", "shipping_cdc");
        if (m_server.version() >= 14)
            clickButton(dialog(), "twoPhase");
        if (m_server.version() >= 17)
            clickButton(dialog(), "failover");
        QCOMPARE(child<QAbstractButton>(dialog(), "failover")->text().contains("needs PostgreSQL 17"),
                 m_server.version() < 17);
        EVENTUALLY_CONTAINS(preview(), "pg_create_logical_replication_slot('shipping_cdc', 'pgoutput'");
        screenshot(dialog(), "slot-create");
        confirm();
        QCOMPARE(column(m_server.version() >= 17   ? "two_phase AND failover"
                        : m_server.version() >= 14 ? "two_phase"
                                                   : "true",
                        "shipping_cdc"),
                 "t");

        clickButton(view(), "createSlot");
        type("name", "replica");
        QTest::keyClick(child<QComboBox>(dialog(), "type"), Qt::Key_Down);
        clickButton(dialog(), "reserve");
        confirm();
        QCOMPARE(column("slot_type, restart_lsn IS NOT NULL", "replica"), "physical|t");
    }

    void copiesAndAdvances()
    {
        select("slots", "shipping_cdc");
        QCOMPARE(child<QAction>(view(), "copySlot")->isEnabled(), m_server.version() >= 12);
        SKIP_BEFORE_VERSION(m_server, 12);
        clickButton(view(), "copySlot");
        confirm();
        QCOMPARE(column("confirmed_flush_lsn", "shipping_cdc_copy"), column("confirmed_flush_lsn", "shipping_cdc"));
        writeWal(m_server, 100);
        const QString end = m_server.sql("SELECT pg_current_wal_flush_lsn()");
        select("slots", "shipping_cdc_copy");
        clickButton(view(), "advanceSlot");
        type("lsn", end);
        EVENTUALLY_CONTAINS(banner("loss"), "will never get the changes");
        EVENTUALLY_CONTAINS(preview(), end);
        screenshot(dialog(), "slot-advance");
        confirm("shipping_cdc_copy");
        QCOMPARE(column("confirmed_flush_lsn", "shipping_cdc_copy"), end);
    }

    void overviewNamesTheSlotAndItsTime()
    {
        m_server.sql(
            "CREATE TABLE parcel (id int PRIMARY KEY); CREATE PUBLICATION \"<b>Parcels</b>\" FOR TABLE parcel");
        m_server.sql("SELECT pg_create_logical_replication_slot('search_index', 'pgoutput')");
        m_server.sql("SELECT pg_drop_replication_slot('replica')");
        m_consumer = startSilentConsumer(m_server, "search_index",
                                         {"-o", "proto_version=1", "-o", "publication_names=\"<b>Parcels</b>\""});
        WAIT_FOR_SQL(m_server, "SELECT count(*) FROM pg_stat_replication", "1");
        must(m_link->updateProfile([](Profile &profile) { profile.walVolumeBytes = 2LL << 30; }).result());
        window.openView(*m_link, {"overview"});
        QTimer load;
        load.callOnTimeout([this] { writeWal(m_server, 50); });
        load.start(50);
        EVENTUALLY_CONTAINS(headline(), "disk full in about");
        VERIFY_CONTAINS(headline(), "Slot shipping_cdc retains");
        QVERIFY(!badge(*m_link, "slots").isEmpty());
        QCOMPARE(child<QLabel>(view(), "tile:Senders")->text().left(4), "1 of");
        VERIFY_CONTAINS(child<QAbstractButton>(view(), "node1:shipping_cdc")->accessibleName(), "inactive");
        screenshot(&window, "overview");

        clickButton(view(), "openProblem0");
        QCOMPARE(child<Grid>(view(), "slots")->selectedKeys(), QStringList{"shipping_cdc"});
        VERIFY_CONTAINS(gridText("facts"), "Plugin|pgoutput");
        const QAbstractItemModel *facts = child<Grid>(view(), "facts")->model();
        VERIFY_CONTAINS(
            facts->match(facts->index(0, 0), Qt::DisplayRole, "Restart").value(0).data(Qt::ToolTipRole).toString(),
            "restart_lsn");
        QTest::keyClick(child<QComboBox>(view(), "range"), Qt::Key_Home);
        screenshot(&window, "slots");
        must(m_link->updateProfile([](Profile &profile) { profile.walVolumeBytes = 0; }).result());
    }

    void thresholdsRaiseTheBadge()
    {
        window.openView(*m_link, {"overview"});
        EVENTUALLY_CONTAINS(problems(), "Slot shipping_cdc retains the most");
        QCOMPARE(badge(*m_link, "slots"), "");
        clickButton(view(), "editAlerts");
        type("retained", "lots");
        clickButton(view(), "Save");
        VERIFY_CONTAINS(child<Banner>(child<ThresholdsDialog>(view()))->text(), "not a size");
        screenshot(child<ThresholdsDialog>(view()), "thresholds");
        type("retained", "1 MB");
        clickButton(view(), "Save");
        QTRY_COMPARE(badge(*m_link, "slots"), m_server.sql("SELECT count(*) FROM pg_replication_slots"));
        clickButton(view(), "node2:pg_recvlogical");
        QCOMPARE(child<Grid>(view(), "slots")->selectedKeys(), QStringList{"search_index"});
    }

    void chartsShareRangeAndCrosshairAndExport()
    {
        auto *lag = child<TimeChart>(view(), "chart0");
        auto *retained = child<TimeChart>(view(), "chart1");
        QTRY_VERIFY(retained->series().value(0).points.size() > 2);
        QCOMPARE(retained->series().first().name, "search_index");
        QTest::keyClick(lag, Qt::Key_Left);
        QCOMPARE(retained->range(), lag->range());
        const ChartPoint newest = retained->series().first().points.last();
        clickButton(view(), "Back to now");
        Q_EMIT lag->crosshairMoved(newest.time);
        VERIFY_CONTAINS(retained->readout().join(' '), "search_index: ");

        const QTemporaryDir folder;
        exportTo("PNG", folder.filePath("lag.png"));
        QVERIFY(QImage(folder.filePath("lag.png")).width() > lag->width());
        exportTo("CSV", folder.filePath("lag.csv"));
        QFile csv(folder.filePath("lag.csv"));
        QVERIFY(csv.open(QFile::ReadOnly));
        VERIFY_CONTAINS(csv.readAll(), ",search_index,unconfirmed_bytes,");

        QTest::keyClick(child<QComboBox>(view(), "lagUnit"), Qt::Key_Down);
        lag->setCrosshair(newest.time);
        QVERIFY(lag->readout().join(' ').contains(QRegularExpression(R"(search_index: [\d.]+ m?s)")));
        QTest::keyClick(child<QComboBox>(view(), "lagUnit"), Qt::Key_Up);
    }

    void endsAConnectionAndDrops()
    {
        select("slots", "search_index");
        VERIFY_CONTAINS(gridText("slots"), "active: pg_recvlogical");
        clickButton(view(), "dropSlot");
        EVENTUALLY_CONTAINS(banner("problem"), "is held by pg_recvlogical");
        cancel();
        clickButton(view(), "disconnectSlot");
        confirm();
        WAIT_FOR_SQL(m_server, "SELECT count(*) FROM pg_replication_slots WHERE active", "0");
        clickButton(view(), "dropSlot");
        confirm("search_index");
        QCOMPARE(column("1", "search_index"), "");
        EVENTUALLY_CONTAINS(banner("news"), "Slot search_index was dropped");
        QVERIFY(!child<QAction>(view(), "dropSlot")->isEnabled());
        screenshot(&window, "slots-all");
    }

    void saysWhenTheServerIsGoneAndBack()
    {
        must(m_server.sandbox().stop(Sandbox::Shutdown::Fast, {}));
        EVENTUALLY_CONTAINS(banner("staleness"), "stale");
        screenshot(&window, "slots-stale");
        must(m_server.sandbox().start({}));
        EVENTUALLY_CONTAINS(banner("news"), "restarted");
        QCOMPARE(banner("staleness"), "");
    }

    void showsPendingChangesAndMarksOurCopy()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        select("slots", "shipping_cdc");
        const View *slots = view();
        clickButton(view(), "showPending");
        QVERIFY(view() != slots);
        window.openView(*m_link, {"slots"});
        EVENTUALLY_CONTAINS(gridText("slots"), "ours, temporary");
    }

    void aPlainReadOnlyRoleSeesWhatItMay()
    {
        m_server.sql("CREATE ROLE plain LOGIN PASSWORD 'plain'");
        ConnectionConfig config = m_server.config();
        config.keywords.insert({{"user", "plain"}, {"password", "plain"}});
        config.readOnly = true;
        window.openView(addServer("plain", config), {"slots"});
        EVENTUALLY_CONTAINS(banner("rights"), "GRANT pg_monitor TO \"plain\"");
        select("slots", "shipping_cdc");
        clickButton(view(), "dropSlot");
        type("typedName", "shipping_cdc");
        VERIFY_CONTAINS(banner("problem"), "read-only");
        QVERIFY(!child<QPushButton>(dialog(), "apply")->isEnabled());
        cancel();
    }

    void notifiesTheDesktopOnce()
    {
        const QTemporaryDir folder;
        Program bus({"--session", "--nofork", "--print-address", "--address=unix:path=" + folder.filePath("bus")},
                    "dbus-daemon");
        QVERIFY(bus.waitForOutput("guid"));
        const QString address = "unix:path=" + folder.filePath("bus");
        Program listener({"--address", address, "member=Notify"}, "dbus-monitor");
        QVERIFY(listener.waitForOutput("NameLost"));
        const Program application(
            {"DBUS_SESSION_BUS_ADDRESS=" + address, Program::builtProgram("tuskscope"), "-d", m_server.uri()}, "env");
        QVERIFY2(listener.waitForOutput("Slot shipping_cdc retains"), listener.output());
        QTest::qWait(4500); // Two more polls.
        QCOMPARE(listener.output().count("member=Notify"), 1);
    }
};

TUSK_TEST(SlotsViewTest)
#include "slots_view_test.moc"
