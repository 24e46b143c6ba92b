#include "core/demo/demo.h"
#include "protocol/base/text.h"
#include "tests/stream/watching.h"
#include "tests/support/gui.h"
#include "ui/events/event_list.h"
#include "ui/shell/main_window.h"

using namespace Tusk;
using namespace Tusk::Testing;

class DemoTest : public QObject
{
    Q_OBJECT

    struct KindCollector : StreamSink
    {
        Status add(const Record &, Events events) override
        {
            for (const Event &event : events) {
                seen |= kindMask(event.kind);
                sawToast = sawToast || std::ranges::any_of(
                                           event.after, [](const Cell &cell) { return cell.state == Cell::Unchanged; });
            }
            return {};
        }
        bool isFull() const override { return seen == Wanted; }

        static constexpr quint32 Wanted = kindMask(EventKind::Notify) - 1;
        quint32 seen = 0;
        bool sawToast = false;
    };

private Q_SLOTS:
    void showsEveryKindOfMessage()
    {
        Demo demo;
        const Demo::Servers servers = must(demo.start(10ms).result());
        if (!servers.watch.pluginOptions.contains("two_phase"))
            QSKIP("Needs PostgreSQL 15");
        const ConnectionPtr listener = must(Connection::open(servers.shop, {}));
        QSet<QString> channels;
        listener->onNotification = [&](const Backend::Notification &notification) {
            channels.insert(toQString(notification.channel));
        };
        must(listener->execute(R"(LISTEN "orders.created"; LISTEN "orders.shipped"; LISTEN "stock.low")", {}));

        KindCollector collector;
        WatchOptions options = servers.watch;
        options.duration = 60s;
        must(watch(servers.shop, options, collector, {}));
        QCOMPARE(collector.seen, KindCollector::Wanted);
        QVERIFY(collector.sawToast);
        QTRY_VERIFY_WITH_TIMEOUT(listener->execute("", {}) && channels.size() == 3, 30'000);
        const ConnectionPtr warehouse = must(Connection::open(servers.warehouse, {}));
        QTRY_VERIFY_WITH_TIMEOUT(must(warehouse->queryRow("SELECT count(*) > 0 AS any FROM orders", {})).isTrue("any"),
                                 30'000);
        for (const Demo::Fault &fault : Demo::faults())
            must(demo.cause(fault, servers).result());
    }

    void opensOnARunningStream()
    {
        MainWindow window;
        window.show();
        window.findChild<QAction *>("startDemo")->trigger();
        QTRY_VERIFY_WITH_TIMEOUT(window.currentServer(), 60'000);
        QTRY_VERIFY_WITH_TIMEOUT(child<EventList>(window.currentView())->listing().rowCount() > 5, 30'000);
        VERIFY_CONTAINS(window.currentView()->status(), "streaming");
    }

    void itsServerStopsOnTermination()
    {
        const QTemporaryDir temporary;
        QFile::setPermissions(temporary.path(), QFile::permissions(temporary.path()) | QFile::ExeOther);
        Program demo({"TMPDIR=" + temporary.path(), Program::builtProgram("tuskscope"), "--demo"}, "env");
        const auto postmaster = [&] {
            const QString sandbox = QDir(temporary.path()).entryList({"tuskscope-*"}).value(0, "none");
            QFile file(temporary.filePath(sandbox + "/data/postmaster.pid"));
            const QList<QByteArray> lines =
                file.open(QFile::ReadOnly) ? file.readAll().split('\n') : QList<QByteArray>();
            return lines.value(7).startsWith("ready") ? lines.first().toLongLong() : 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(postmaster() > 0, 60'000);
        const qint64 pid = postmaster();
        demo.process().terminate();
        QCOMPARE(demo.finish(), 0);
        QVERIFY(!Platform::isRunning(pid));
        QCOMPARE(QDir(temporary.path()).entryList({"tuskscope-*"}), QStringList());
    }
};

TUSK_TEST(DemoTest)
#include "demo_test.moc"
