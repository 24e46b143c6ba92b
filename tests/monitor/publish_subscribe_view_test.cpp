#include "core/profiles/connection_string.h"
#include "tests/monitor/view_driver.h"
#include "ui/help/commands.h"
#include "ui/publications/table_picker_model.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QTabWidget>

using namespace Tusk;
using namespace Tusk::Testing;

class PublishSubscribeViewTest : public ViewDriver
{
    Q_OBJECT

    TestServer m_publisher;
    TestServer m_subscriber{{.settings = {{"wal_retrieve_retry_interval", "200ms"}}}};
    ServerLink *m_publisherLink = nullptr;
    ServerLink *m_subscriberLink = nullptr;
    const QString m_name = QString::fromUtf8("Zoë's <b>\"Заказы\"");

    void tick(const QString &table) const
    {
        select("picker", table);
        auto *picker = child<QAbstractItemView>(dialog(), "picker");
        QTest::keyClick(picker, Qt::Key_Left);
        QTest::keyClick(picker, Qt::Key_Space);
    }

    QString published() { return m_publisher.sql("SELECT tablename FROM pg_publication_tables ORDER BY 1"); }

private Q_SLOTS:
    void initTestCase()
    {
        for (TestServer *server : {&m_publisher, &m_subscriber})
            server->sql(
                "CREATE TABLE parcel (id int PRIMARY KEY, status text, secret text); CREATE TABLE label (code text);"
                "CREATE TABLE scan (id int NOT NULL UNIQUE); CREATE SCHEMA archive");
        m_publisher.sql("INSERT INTO parcel VALUES (1, 'new')");
        m_publisherLink = &addServer("orders-prod", m_publisher.config());
        m_subscriberLink = &addServer("warehouse", m_subscriber.config());
    }

    void createsAPublicationOnlyOnceItIsSafe()
    {
        window.openView(*m_publisherLink, {"publications"});
        clickButton(view(), "Create a publication…");
        const QAbstractItemModelTester tester(child<TablePickerModel>(dialog()));
        type("name", m_name);
        tick("public.parcel");
        type("search", "LAB pub");
        QCOMPARE(gridText("picker"), "public.label|none||\n");
        tick("public.label");
        EVENTUALLY_CONTAINS(banner("problem"), "public.label has no replica identity");
        QVERIFY(!child<QPushButton>(dialog(), "apply")->isEnabled());
        type("search", " ");
        screenshot(dialog(), "publication-refused");
        clickButton(dialog(), "Include the fix");
        EVENTUALLY_CONTAINS(preview(), "REPLICA IDENTITY FULL");
        VERIFY_CONTAINS(preview(), "lock_timeout");
        confirm();
        QCOMPARE(published(), "label\nparcel");
        QCOMPARE(m_publisher.sql("SELECT pubname FROM pg_publication"), m_name);
        EVENTUALLY_CONTAINS(gridText("members"), "public.label|full|all");
    }

    void createsASubscriptionAndShowsItsCopy()
    {
        const ConnectionPtr blocker = m_subscriber.connect();
        must(blocker->execute("BEGIN; INSERT INTO parcel VALUES (1)", {})); // Holds the copy at its first row.
        window.openView(*m_subscriberLink, {"subscriptions"});
        clickButton(view(), "Create a subscription…");
        Keywords keywords = m_publisher.config().keywords;
        const QString password = keywords.take("password");
        type("name", "warehouse");
        type("publisher", formatConnectionString(keywords));
        type("password", password);
        type("publications", m_name);
        EVENTUALLY_CONTAINS(preview(), "CREATE SUBSCRIPTION");
        QVERIFY(!preview().contains(password));
        screenshot(dialog(), "subscription-create");
        confirm();
        EVENTUALLY_CONTAINS(gridText("tables"), m_subscriber.version() >= 14 ? "|9 B|" : "public.parcel|copying");
        EVENTUALLY_CONTAINS(gridText("facts"), "syncing parcel");
        screenshot(&window, "subscriptions");
        must(blocker->execute("ROLLBACK", {}));
        m_publisher.sql("INSERT INTO label VALUES ('a')");
        EVENTUALLY_CONTAINS(gridText("tables"), "public.parcel|ready");
        QCOMPARE(m_subscriber.sql("SELECT status FROM parcel"), "new");
    }

    void theDiagramJoinsBothServers()
    {
        window.openView(*m_publisherLink, {"overview"});
        EVENTUALLY_CONTAINS(child<QAbstractButton>(view(), "node2:warehouse")->accessibleName(),
                            "running · on warehouse");
        EVENTUALLY_CONTAINS(child<QAbstractButton>(view(), "node0:" + m_name)->accessibleName(), "2 tables");
        screenshot(&window, "overview-pair");
        clickButton(view(), "node2:warehouse");
        QCOMPARE(window.currentServer(), m_subscriberLink);
        VERIFY_CONTAINS(gridText("subscriptions"), "warehouse|postgres|running");
    }

    void addsATableWithItsIdentityAndRefreshes()
    {
        window.openView(*m_publisherLink, {"publications"});
        clickButton(view(), "editPublication");
        tick("public.scan");
        QTest::keyClick(child<QComboBox>(dialog(), "identity"), Qt::Key_Down);
        EVENTUALLY_CONTAINS(preview(), "USING INDEX \"scan_id_key\"");
        confirm();
        QCOMPARE(published(), "label\nparcel\nscan");
        QCOMPARE(m_publisher.sql("SELECT relreplident FROM pg_class WHERE relname = 'scan'"), "i");

        window.openView(*m_subscriberLink, {"subscriptions"});
        clickButton(view(), "refreshSubscription");
        confirm();
        QCOMPARE(m_subscriber.sql("SELECT count(*) FROM pg_subscription_rel"), "3");
        EVENTUALLY_CONTAINS(gridText("tables"), "public.scan");
    }

    void skipsATransactionThatFails()
    {
        SKIP_BEFORE_VERSION(m_subscriber, 15);
        WAIT_FOR_SQL(m_subscriber, "SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel", "t");
        m_subscriber.sql("INSERT INTO parcel VALUES (2, 'local')");
        m_publisher.sql("INSERT INTO parcel VALUES (2, 'clash')");
        m_publisher.sql("INSERT INTO parcel VALUES (3, 'after')");
        QTRY_COMPARE_WITH_TIMEOUT(badge(*m_subscriberLink, "subscriptions"), "1", 60'000);
        QFile log(m_subscriber.sandbox().logFile());
        QVERIFY(log.open(QFile::ReadOnly));
        clickButton(view(), "skipTransaction");
        type("lsn", QRegularExpression("(?s)ERROR.*?finished at (\\w+/\\w+)").match(log.readAll()).captured(1));
        confirm("warehouse");
        WAIT_FOR_SQL(m_subscriber, "SELECT status FROM parcel ORDER BY id", "new\nlocal\nafter");
    }

    void disablesAndEnables()
    {
        for (const QString action : {"enableSubscription", "disableSubscription"})
            QCOMPARE(child<QAction>(view(), action)->isEnabled(), action.startsWith('d'));
        clickButton(view(), "disableSubscription");
        confirm();
        QCOMPARE(m_subscriber.sql("SELECT subenabled FROM pg_subscription"), "f");
        clickButton(view(), "enableSubscription");
        confirm();
        QCOMPARE(m_subscriber.sql("SELECT subenabled FROM pg_subscription"), "t");
    }

    void setsColumnsFilterAndOptions()
    {
        SKIP_BEFORE_VERSION(m_publisher, 15);
        window.openView(*m_publisherLink, {"publications"});
        clickButton(view(), "editPublication");
        select("picker", "public.parcel");
        type("rowFilter", "status = 'new'");
        EVENTUALLY_CONTAINS(banner("problem"), "row filter on status");
        type("rowFilter", "id > 0");
        QMenu *columns = child<QPushButton>(dialog(), "columns")->menu();
        QTRY_COMPARE(columns->actions().size(), 3);
        columns->actions().last()->trigger();
        clickButton(dialog(), "viaRoot");
        clickButton(dialog(), "truncate");
        if (m_publisher.version() >= 18)
            clickButton(dialog(), "generated");
        EVENTUALLY_CONTAINS(preview(), "publish_via_partition_root");
        screenshot(dialog(), "publication-edit");
        confirm(m_name);
        QCOMPARE(m_publisher.sql(
                     "SELECT attnames, rowfilter, pubviaroot, pubtruncate, to_json(p) ->> 'pubgencols' = 's' IS TRUE "
                     "FROM pg_publication_tables JOIN pg_publication p USING (pubname) WHERE tablename = 'parcel'"),
                 QString("{id,status}|(id > 0)|t|f|") + (m_publisher.version() >= 18 ? "t" : "f"));
        m_publisher.sql("ALTER TABLE label REPLICA IDENTITY NOTHING");
        clickButton(view(), "reloadPublications");
        EVENTUALLY_CONTAINS(gridText("members"), "Writes fail");
        screenshot(&window, "publications");
        m_publisher.sql("ALTER TABLE label REPLICA IDENTITY FULL");
    }

    void checksAgainJustBeforeApplying()
    {
        window.openView(*m_publisherLink, {"publications"});
        clickButton(view(), "createPublication");
        type("name", "everything");
        QTest::keyClick(child<QComboBox>(dialog(), "scope"), Qt::Key_Down);
        EVENTUALLY_CONTAINS(preview(), "FOR ALL TABLES");
        m_publisher.sql("CREATE TABLE late (v int)");
        clickButton(dialog(), "apply");
        EVENTUALLY_CONTAINS(banner("problem"), "public.late has no replica identity");
        clickButton(dialog(), "update");
        clickButton(dialog(), "delete");
        confirm();
        QCOMPARE(m_publisher.sql("SELECT puballtables, pubupdate FROM pg_publication WHERE pubname = 'everything'"),
                 "t|f");
    }

    void publishesASchema()
    {
        SKIP_BEFORE_VERSION(m_publisher, 15);
        clickButton(view(), "createPublication");
        type("name", "old");
        auto *tabs = child<QTabWidget>(dialog());
        QTRY_VERIFY(tabs->isVisible());
        QTest::keyClick(tabs->tabBar(), Qt::Key_Right);
        auto *schemas = child<QListWidget>(dialog(), "schemas");
        clickCell(schemas, 0);
        QTest::keyClick(schemas, Qt::Key_Space);
        confirm();
        QCOMPARE(m_publisher.sql("SELECT pnnspid::regnamespace FROM pg_publication_namespace"), "archive");
    }

    void renamesAndDrops()
    {
        select("publications", "everything");
        clickButton(view(), "renamePublication");
        type("name", "All Of It");
        confirm("everything");
        QCOMPARE(m_publisher.sql("SELECT pubname FROM pg_publication WHERE puballtables"), "All Of It");
        select("publications", "All Of It");
        clickButton(view(), "dropPublication");
        confirm("All Of It");
        QCOMPARE(m_publisher.sql("SELECT pubname FROM pg_publication WHERE puballtables"), "");
    }

    void dropsASubscriptionWhosePublisherIsGone()
    {
        must(m_publisher.sandbox().stop(Sandbox::Shutdown::Immediate, {}));
        window.openView(*m_subscriberLink, {"subscriptions"});
        clickButton(view(), "dropSubscription");
        type("typedName", "warehouse");
        clickButton(dialog(), "apply");
        EVENTUALLY_CONTAINS(banner("problem"), "could not connect to publisher");
        clickButton(dialog(), "keepSlot");
        EVENTUALLY_CONTAINS(preview(), "slot_name = NONE");
        confirm("warehouse");
        QCOMPARE(m_subscriber.sql("SELECT count(*) FROM pg_subscription"), "0");
    }

    void offersNoCommandForAServerThatWasNeverRead()
    {
        window.openView(addServer("gone", m_publisher.config()), {"subscriptions"});
        for (const WindowCommand &command : commandsOf(window))
            QVERIFY2(command.place != "This view", qPrintable(command.title));
    }
};

TUSK_TEST(PublishSubscribeViewTest)
#include "publish_subscribe_view_test.moc"
