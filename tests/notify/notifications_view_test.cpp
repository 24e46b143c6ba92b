#include "core/profiles/profile.h"
#include "tests/notify/running_listener.h"
#include "tests/support/fault_proxy.h"
#include "tests/support/gui.h"
#include "tests/support/pooler.h"
#include "ui/change/change_dialog.h"
#include "ui/charts/time_chart.h"
#include "ui/events/detail_tabs.h"
#include "ui/notifications/channel_model.h"
#include "ui/notifications/message_pane.h"
#include "ui/notifications/suggestions_dialog.h"
#include "ui/shell/main_window.h"
#include "ui/value/value_viewer.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/state_stack.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTableView>
#include <QTreeView>

namespace Tusk::Testing {

class NotificationsViewTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    std::unique_ptr<MainWindow> m_window;
    ServerLink *m_link = nullptr;
    View *m_view = nullptr;
    MessagePane *m_pane = nullptr;

    void openView(const ConnectionConfig &config, const QStringList &remembered = {})
    {
        m_window = std::make_unique<MainWindow>();
        m_window->resize(1360, 840);
        m_window->show();
        m_window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        m_link = &m_window->addServer("orders-prod", config, {.channels = remembered});
        m_view = m_window->openView(*m_link, {"notifications"});
        m_pane = child<MessagePane>(m_view, "notifications");
    }

    void listenOn(const QStringList &channels)
    {
        openView(m_server.config(), channels);
        EVENTUALLY(state().contains("Waiting for notifications"));
    }

    void type(const QString &field, const QString &text)
    {
        auto *edit = child<QWidget>(m_window.get(), field);
        QTest::keyClick(edit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(edit, Qt::Key_Backspace);
        QTest::keyClicks(edit, text);
    }

    void showDetailTab(const QString &title)
    {
        QTabBar *bar = m_pane->detailTabs()->tabBar();
        EVENTUALLY(bar->isVisible());
        for (int index = 0; index < bar->count(); ++index) {
            if (bar->tabText(index) == title)
                QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        }
    }

    QString state() const { return m_pane->states()->stateText(); }
    QTableView *messages() const { return m_pane->list()->table(); }
    QTreeView *channelTree() const { return child<QTreeView>(m_view, "channelTree"); }
    QString label(const QString &name) const { return child<QLabel>(m_view, name)->text(); }

    static QStringList column(const QAbstractItemView *view, int column)
    {
        QStringList cells;
        for (int row = 0; row < view->model()->rowCount(); ++row)
            cells.append(view->model()->index(row, column).data().toString());
        return cells;
    }
    QStringList payloads() const { return column(messages(), 3); }

    /// "orders 3 (created 2, shipped 1)".
    static QString printTree(const QAbstractItemModel &model, const QModelIndex &parent = {})
    {
        QStringList rows;
        for (int row = 0; row < model.rowCount(parent); ++row) {
            const QModelIndex name = model.index(row, 0, parent);
            const QString below = printTree(model, name);
            rows.append(name.data().toString() + ' ' + name.siblingAtColumn(1).data().toString() +
                        (below.isEmpty() ? "" : " (" + below + ')'));
        }
        return rows.join(", ");
    }
    QString tree() const { return printTree(*channelTree()->model()); }

    void clickChannel(const QModelIndex &index)
    {
        QTest::mouseClick(channelTree()->viewport(), Qt::LeftButton, {}, channelTree()->visualRect(index).center());
    }

private Q_SLOTS:
    void cleanup() { m_window.reset(); }

    void splitsChannelsIntoATree()
    {
        ChannelModel model;
        const QAbstractItemModelTester tester(&model);
        model.setListened({"a.b", "a:b", "a/c.d", "/e", "f.", "a"});
        model.addActivity({{"a.b", {.count = 2}}, {"a/c.d", {.count = 3}}, {"a", {.count = 1}}});
        QCOMPARE(printTree(model), "/e 0, a 6 (.b 2, /c 3 (.d 3), :b 0), f 0 (. 0)");
        QCOMPARE(model.channelsAt(model.index(1, 0)), QStringList({"a", "a.b", "a/c.d", "a:b"}));
        model.setListened({"/e"});
        QCOMPARE(printTree(model), "/e 0, a 6 (.b 2, /c 3 (.d 3))");
        model.clearActivity();
        QCOMPARE(printTree(model), "/e 0");
    }

    void ratesFadeAfterAMinute()
    {
        RateWindow rate;
        rate.add(1'000'000, 10);
        rate.add(1'058'000, 4);
        rate.add(900'000);
        QCOMPARE(rate.points(1'058'000).first().high, 5);
        QCOMPARE(rate.points(1'058'000).last().high, 2);
        rate.add(1'060'000, 2);
        QCOMPARE(rate.points(1'060'000).last().high, 1);
        QCOMPARE(std::ranges::max(rate.points(1'200'000), {}, &ChartPoint::high).high, 0);
    }

    void addsAndRemovesChannelsWhileRunning()
    {
        openView(m_server.config());
        VERIFY_CONTAINS(state(), "no wildcard");
        auto *entry = child<QLineEdit>(m_view, "newChannel");
        for (const QString name : {"Orders.created", "stock"}) {
            type("newChannel", name);
            QTest::keyClick(entry, Qt::Key_Return);
        }
        EVENTUALLY(m_view->status().contains("listening on 2 channels"));
        QCOMPARE(m_link->profile().channels, QStringList({"Orders.created", "stock"}));
        m_server.sql(
            "SELECT pg_notify('orders.created', 'unheard'), pg_notify('Orders.created', '1'); NOTIFY stock, '2'");
        EVENTUALLY_COMPARE(payloads(), QStringList({"1", "2"}));
        EVENTUALLY_COMPARE(tree(), "Orders 1 (.created 1), stock 1");
        const QString sender = m_server.sql("SELECT pg_backend_pid()") + " tuskscope · postgres";
        EVENTUALLY_COMPARE(column(messages(), 2), QStringList({sender, sender}));

        clickChannel(channelTree()->model()->index(0, 0));
        QTest::keyClick(channelTree(), Qt::Key_Delete);
        EVENTUALLY(m_view->status().contains("listening on 1 channel "));
        QCOMPARE(m_link->profile().channels, QStringList{"stock"});
        m_server.sql("SELECT pg_notify('Orders.created', 'unheard'); NOTIFY stock, '3'");
        EVENTUALLY_COMPARE(payloads(), QStringList({"1", "2", "3"}));

        type("newChannel", QString(64, 'c'));
        QTest::keyClick(entry, Qt::Key_Return);
        VERIFY_CONTAINS(m_pane->banner()->text(), "64 bytes");
        QCOMPARE(entry->text().size(), 64);
    }

    void asksBeforeBeginningANewList()
    {
        listenOn({"news"});
        m_server.sql("NOTIFY news, 'old'");
        EVENTUALLY_COMPARE(payloads(), QStringList{"old"});
        clickButton(m_pane, "Stop");
        clickButton(m_pane, "Start");
        QVERIFY(!m_pane->isRunning());
        clickButton(child<QMessageBox>(m_pane), "Discard");
        EVENTUALLY(state().contains("Waiting for notifications"));
        QVERIFY(!m_pane->hasEvents());
    }

    void comparesAndPlotsAChannelsMessages()
    {
        listenOn({"sensors/hall/temperature", "sensors/hall/door", "orders.created", "orders.shipped", "jobs"});
        for (int step = 0; step < 12; ++step) {
            m_server.sql(
                QString("SELECT pg_notify('sensors/hall/temperature', json_build_object('unit', 'C', 'reading', "
                        "json_build_object('value', 20 + %1 * (12 - %1) / 100.0), 'step', %1)::text), "
                        "pg_notify('orders.created', json_build_object('id', %1, 'total', 12.5)::text)")
                    .arg(step));
            QTest::qWait(30);
        }
        EVENTUALLY_COMPARE(payloads().size(), 24);
        EVENTUALLY(!payloads()[22].isEmpty());
        clickCell(messages(), 22);
        auto *values = child<QTreeView>(child<ValueViewer>(m_pane));
        EVENTUALLY(values->isVisible() && values->model()->rowCount() > 0);
        EVENTUALLY(tree().contains("sensors 12"));
        screenshot(m_window.get(), "notifications");

        showDetailTab("Difference");
        auto *differences = child<QTableView>(m_pane, "differences");
        EVENTUALLY_COMPARE(column(differences, 0), QStringList({"reading.value", "step"}));
        QCOMPARE(rowText(differences->model(), 1), "step|10|11");
        screenshot(m_window.get(), "notifications-difference");

        showDetailTab("Plot");
        auto *chart = child<TimeChart>(m_pane, "fieldChart");
        EVENTUALLY_COMPARE(chart->series().value(0).points.size(), 12);
        QCOMPARE(chart->series()[0].points[6].high, 20.36);
        screenshot(m_window.get(), "notifications-plot");
        QTest::keyClick(child<QComboBox>(m_pane, "plottedField"), Qt::Key_Down);
        m_server.sql("SELECT pg_notify('sensors/hall/temperature', '{\"step\": -4}')");
        EVENTUALLY_COMPARE(chart->series().value(0).points.size(), 13);
        QCOMPARE(chart->series()[0].points.last().high, -4);
    }

    void filtersByTheTreeAndExportsWhatIsListed()
    {
        listenOn({"o'k+.a", "o'k+.b", "o'k+x"});
        m_server.sql("SELECT pg_notify('o''k+.a', '1'), pg_notify('o''k+.b', '2'), pg_notify('o''k+x', '3')");
        EVENTUALLY_COMPARE(payloads(), QStringList({"1", "2", "3"}));
        const QModelIndex branch = channelTree()->model()->index(0, 0);
        clickChannel(branch);
        EVENTUALLY_COMPARE(payloads(), QStringList({"1", "2"}));
        QTest::keyClick(channelTree(), Qt::Key_Escape);
        EVENTUALLY_COMPARE(payloads(), QStringList({"1", "2", "3"}));
        clickChannel(channelTree()->model()->index(1, 0, branch));
        EVENTUALLY_COMPARE(payloads(), QStringList{"2"});

        QApplication::clipboard()->clear();
        clickButton(m_pane, "export");
        clickButton(child<QDialog>(m_pane, "exportDialog"), "Copy");
        EVENTUALLY(QApplication::clipboard()->text().contains("o'k+.b"));
        QVERIFY(!QApplication::clipboard()->text().contains("o'k+.a"));
    }

    void markupAndEscapesStayText()
    {
        listenOn({"<h1>c"});
        m_server.sql("SELECT pg_notify('<h1>c', '<b>bold</b>' || chr(27) || '[2J')");
        EVENTUALLY_COMPARE(payloads(), QStringList{"<b>bold</b>\\x1b[2J"});
        EVENTUALLY_COMPARE(column(channelTree(), ChannelModel::LastPayload), payloads());
        VERIFY_CONTAINS(channelTree()->model()->index(0, ChannelModel::LastPayload).data(Qt::ToolTipRole).toString(),
                        "&lt;b&gt;");
        clickCell(messages(), 0);
        EVENTUALLY(child<QLabel>(m_pane, "detailHeading")->text().contains("<h1>c"));
        for (const QLabel *each : m_view->findChildren<QLabel *>())
            QVERIFY(!each->text().contains("<") || each->textFormat() == Qt::PlainText);
    }

    void composesSendsAndResends()
    {
        listenOn({"news"});
        QCOMPARE(child<QLineEdit>(m_view, "sendChannel")->text(), "news");
        type("payload", "{\"a\": }");
        VERIFY_CONTAINS(label("jsonVerdict"), "not valid JSON");
        QCOMPARE(child<QPushButton>(m_view, "send")->text(), "Send as text");
        child<QPlainTextEdit>(m_view, "payload")->setPlainText(QString(4000, u'é'));
        QCOMPARE(label("byteCounter"), "Too long: 8,000 of 7,999 bytes");
        QVERIFY(!child<QPushButton>(m_view, "send")->isEnabled());

        type("payload", "{\"a\": 1}");
        QCOMPARE(label("jsonVerdict"), "Valid JSON");
        QTest::keyClick(child<QPlainTextEdit>(m_view, "payload"), Qt::Key_Return, Qt::ControlModifier);
        EVENTUALLY_COMPARE(payloads(), QStringList{"{\"a\": 1}"});
        type("payload", "unsent");
        clickButton(m_view, "Resend");
        EVENTUALLY_COMPARE(payloads(), QStringList(2, "{\"a\": 1}"));
        EVENTUALLY(label("queueUsage").endsWith("% full"));
    }

    void sendsAReceivedMessageAgain()
    {
        listenOn({"news", "weather"});
        m_server.sql("NOTIFY weather, 'Zoë''s \"rain\"'");
        EVENTUALLY_COMPARE(payloads().size(), 1);
        clickCell(messages(), 0);
        EVENTUALLY(child<QAction>(m_view, "sendAgain")->isEnabled());
        activate(m_window.get());
        QTest::keyClick(messages(), Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY_COMPARE(child<QPlainTextEdit>(m_view, "payload")->toPlainText(), "Zoë's \"rain\"");
        clickButton(m_view, "send");
        EVENTUALLY_COMPARE(column(messages(), 1), QStringList(2, "weather"));
        QCOMPARE(payloads()[1], payloads()[0]);
    }

    void aReadOnlyProfileListensButCannotSend()
    {
        ConnectionConfig config = m_server.config();
        config.readOnly = true;
        openView(config, {"news"});
        EVENTUALLY(state().contains("Waiting for notifications"));
        QVERIFY(!child<QPushButton>(m_view, "send")->isEnabled());
    }

    void probesTheRoute()
    {
        openView(m_server.config());
        clickButton(m_view, "Test delivery");
        EVENTUALLY(child<Banner>(m_view, "probeBanner")->text().contains("arrived in"));

        const Pooler pooler(m_server, "transaction");
        openView(pooler.config(), {"news"});
        EVENTUALLY(state().contains("transaction pooler"));
        clickButton(m_view, "Test delivery");
        EVENTUALLY_CONTAINS(child<Banner>(m_view, "probeBanner")->text(), "for the same reason");
        screenshot(m_window.get(), "notifications-pooler");
    }

    void showsAGapAfterALostConnection()
    {
        FaultProxy proxy(m_server);
        openView(proxy.config(), {"news"});
        EVENTUALLY(state().contains("Waiting for notifications"));
        m_server.sql("NOTIFY news, 'before'");
        EVENTUALLY_COMPARE(payloads().size(), 1);
        proxy.set({.isStalled = true});
        proxy.cutAll();
        EVENTUALLY(m_pane->banner()->text().contains("Nothing can be heard"));
        VERIFY_CONTAINS(m_view->status(), "reconnecting");
        proxy.set({});
        EVENTUALLY(m_view->status().contains("listening"));
        m_server.sql("NOTIFY news, 'after'");
        EVENTUALLY_COMPARE(column(messages(), 1), QStringList({"news", "! GAP", "news"}));
        QVERIFY2(payloads()[1].contains(QRegularExpression(R"(^since (\S+ )?\d\d:\d\d:\d\d\.\d{3}: )")),
                 qPrintable(payloads()[1]));
        clickCell(messages(), 2);
        showDetailTab("Difference");
        EVENTUALLY(child<QLabel>(m_pane, "differenceCaption")->text().contains("A gap lies between"));
        screenshot(m_window.get(), "notifications-gap");
    }

    void aPausedOrFrozenWindowKeepsDrainingTheServer()
    {
        listenOn({"news"});
        clickButton(m_pane, "pause");
        m_server.sql("SELECT count(pg_notify('news', i || repeat('x', 7000))) FROM generate_series(1, 6000) i");
        for (const QDeadlineTimer limit(60s); m_pane->capture()->eventCount() < 6000 && !limit.hasExpired();)
            QThread::msleep(10); // The GUI thread takes no event meanwhile.
        QCOMPARE(m_pane->capture()->eventCount(), 6000);
        EVENTUALLY_COMPARE(tree(), "news 6,000");
        QCOMPARE(m_pane->list()->listing().rowCount(), 0);
        clickButton(m_pane, "pause");
        EVENTUALLY_COMPARE(m_pane->list()->listing().rowCount(), 6000);
    }

    void writesATriggerAndThenFindsItsChannel()
    {
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY, status text)");
        openView(m_server.config());
        clickButton(m_view, "Make a table notify…");
        auto *dialog = child<ChangeDialog>(m_view);
        EVENTUALLY(child<QPlainTextEdit>(dialog, "sqlPreview")->toPlainText().contains("('public.parcel')"));
        screenshot(dialog, "notifications-trigger");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_trigger"), "0");
        clickButton(dialog, "apply");
        EVENTUALLY(state().contains("Waiting for notifications"));
        m_server.sql("INSERT INTO parcel VALUES (1, 'new')");
        EVENTUALLY(payloads().value(0).contains("{\"id\":1,\"status\":\"new\"}"));

        openView(m_server.config());
        screenshot(m_window.get(), "notifications-empty");
        clickButton(m_view, "Listen to the one found");
        EVENTUALLY_COMPARE(tree(), "public 0 (.parcel 0)");

        openView(m_server.config());
        clickButton(m_view, "Find…");
        auto *suggestions = child<SuggestionsDialog>(m_view);
        EVENTUALLY_COMPARE(rowText(child<QTableView>(suggestions)->model(), 0),
                           "public.parcel|trigger notify_parcel on public.parcel");
        screenshot(suggestions, "notifications-find");
        clickButton(suggestions, "Listen to all");
        EVENTUALLY(m_view->status().contains("listening on 1 channel"));
    }

    void setsUpFollowsPublishesAndFetchesAQueue()
    {
        openView(m_server.config());
        clickButton(m_view, "Queue table");
        m_pane = child<MessagePane>(m_view, "queue");
        EVENTUALLY(state().contains("queue.message does not exist"));
        screenshot(m_window.get(), "queue-missing");
        clickButton(m_view, "Set up a queue table…");
        clickButton(child<ChangeDialog>(m_view), "apply");
        EVENTUALLY(state().contains("Browse a table"));
        EVENTUALLY(!m_view->findChild<ChangeDialog *>());

        m_server.sql("INSERT INTO queue.message (channel, data) VALUES ('scores', '{\"sport\": \"NHL\"}')");
        type("queueChannel", "scores");
        type("queueFrom", "1h ago");
        clickButton(m_view, "followQueue");
        EVENTUALLY(payloads().value(0).contains("NHL"));
        clickButton(m_view, "Publish…");
        auto *dialog = child<ChangeDialog>(m_view);
        auto *data = child<QPlainTextEdit>(dialog, "payload");
        data->setPlainText("{\"sport\": ");
        EVENTUALLY(child<Banner>(dialog, "problem")->text().contains("not valid JSON"));
        data->setPlainText("{\"sport\": \"NFL\"}");
        EVENTUALLY(child<QPlainTextEdit>(dialog, "sqlPreview")->toPlainText().contains("NFL"));
        screenshot(dialog, "queue-publish");
        clickButton(dialog, "apply");
        EVENTUALLY(payloads().value(1).contains("NFL"));
        clickCell(messages(), 1);
        screenshot(m_window.get(), "queue");

        type("queueWhere", "sport=NFL");
        clickButton(m_view, "Fetch");
        EVENTUALLY(payloads().size() == 1 && payloads()[0].contains("NFL"));
        type("queueFrom", "01/02/2027");
        clickButton(m_view, "Fetch");
        VERIFY_CONTAINS(m_pane->banner()->text(), "ambiguous");
    }
};

TUSK_TEST(NotificationsViewTest)

} // namespace Tusk::Testing

#include "notifications_view_test.moc"
