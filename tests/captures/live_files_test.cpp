#include "tests/shell/user_at_window.h"
#include "tests/stream/watching.h"
#include "tests/support/files.h"
#include "ui/changes/source_dialog.h"
#include "ui/charts/time_chart.h"
#include "ui/files/capture_file_view.h"
#include "ui/filter/filter_edit.h"

#include <QComboBox>
#include <QTabBar>
#include <QTabWidget>

#include <csignal>
#include <sys/resource.h>

namespace Tusk::Testing {

/// Saving, exporting, opening and narrowing what the window receives live.
class LiveFilesTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;
    std::unique_ptr<UserAtWindow> m_user;

    static QStringList payloadsOf(const JsonEvents &events)
    {
        QStringList payloads;
        for (const QJsonObject &event : only(events, "notify"))
            payloads.append(event["payload"].toString());
        return payloads;
    }

    void hearThree()
    {
        m_user->listen(m_server.config(), "news");
        m_server.sql(R"(NOTIFY news, '{"n": 1}'; NOTIFY news, '=1+1'; NOTIFY news, '{"n": 3}')");
        EVENTUALLY_COMPARE(m_user->pane()->list()->listing().rowCount(), 3);
    }

    void exportAs(const QString &format, const QString &file)
    {
        clickButton(m_user->pane(), "export");
        auto *dialog = child<QDialog>(m_user->pane(), "exportDialog");
        auto *formats = child<QComboBox>(dialog, "exportFormat");
        QCOMPARE(formats->findText("SQL", Qt::MatchStartsWith), -1);
        QTest::keyClicks(formats, format);
        clickButton(dialog, "Save to a file…");
        m_user->chooseFile(m_folder.filePath(file));
        EVENTUALLY_CONTAINS(m_user->banner(), file);
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY, status text)");
        m_user = std::make_unique<UserAtWindow>();
    }

    void cleanup() { m_user.reset(); }

    void savesNotificationsAndOpensThemThroughTheDialog()
    {
        hearThree();
        m_user->press(Qt::Key_S);
        m_user->chooseFile(m_folder.filePath("news"));
        EVENTUALLY_CONTAINS(m_user->banner(), "Saved 3 events");
        const QString path = m_folder.filePath("news.tusk");
        QCOMPARE(payloadsOf(readCapture(path)), QStringList({R"({"n": 1})", "=1+1", R"({"n": 3})"}));
        QVERIFY(!(QFile::permissions(path) & (QFile::ReadGroup | QFile::ReadOther)));
        m_server.sql("NOTIFY news, 'later'");
        EVENTUALLY_CONTAINS(m_user->listed(), "later");

        m_user->press(Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
        m_user->chooseFile(path);
        QCOMPARE(m_user->window.currentView(), child<CaptureFileView>(&m_user->window));
        EVENTUALLY_CONTAINS(m_user->listed(), "=1+1");
        QCOMPARE(m_user->pane()->list()->listing().rowCount(), 3);
    }

    void exportsNotificationsInEachFormat()
    {
        hearThree();
        exportAs("CSV", "all.csv");
        const QString csv = QString::fromUtf8(readFile(m_folder.filePath("all.csv")));
        QCOMPARE(csv.count("news"), 3);
        VERIFY_CONTAINS(csv, "'=1+1");

        QTest::keyClicks(child<FilterEdit>(m_user->pane()), "payload.n > 2\r");
        EVENTUALLY_COMPARE(m_user->pane()->list()->listing().rowCount(), 1);
        exportAs("JSON", "last.jsonl");
        QCOMPARE(payloadsOf({QJsonDocument::fromJson(readFile(m_folder.filePath("last.jsonl"))).object()}),
                 QStringList{R"({"n": 3})"});
        exportAs("A capture", "last.tusk");
        QCOMPARE(payloadsOf(readCapture(m_folder.filePath("last.tusk"))), QStringList{R"({"n": 3})"});
    }

    void draggingOverTheThroughputChartFiltersByTime()
    {
        m_user->watch(m_server.config(), {{.publications = {"everything"}}});
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
        const auto sampleCount = [this] { return m_user->pane()->capture()->samples().size(); };
        m_server.sql("INSERT INTO parcel VALUES (1, 'early')");
        const qint64 early = QDateTime::currentMSecsSinceEpoch();
        EVENTUALLY_CONTAINS(m_user->listed(), "early");
        QTabBar *panels = child<QTabWidget>(m_user->pane(), "sidePanels")->tabBar();
        QCOMPARE(panels->tabText(3), "Throughput");
        QTest::mouseClick(panels, Qt::LeftButton, {}, panels->tabRect(3).center());
        auto *chart = child<TimeChart>(m_user->pane(), "throughputChart");

        constexpr qint64 Apart = 4000; // Wide enough on the chart to start a drag between the two rows.
        EVENTUALLY(QDateTime::currentMSecsSinceEpoch() > early + Apart);
        const qint64 between = (early + QDateTime::currentMSecsSinceEpoch()) / 2;
        m_server.sql("INSERT INTO parcel VALUES (2, 'late')");
        EVENTUALLY_CONTAINS(m_user->listed(), "late");
        const qsizetype samples = sampleCount();
        EVENTUALLY(sampleCount() > samples + 1);
        clickButton(m_user->window.currentView(), "Stop");
        EVENTUALLY_CONTAINS(m_user->status(), "stopped");

        QWidget *plot = chart->viewport();
        const QPoint end(plot->width() - 1, plot->height() / 2);
        const QPoint back(int(plot->width() * (chart->range().to - between) / chart->range().length()), 0);
        QTest::mousePress(plot, Qt::LeftButton, {}, end - back);
        QTest::mouseMove(plot, end);
        QTest::mouseRelease(plot, Qt::LeftButton, {}, end);
        EVENTUALLY_CONTAINS(child<FilterEdit>(m_user->pane())->text(), "time >= ");
        EVENTUALLY(m_user->listed().contains("late") && !m_user->listed().contains("early"));
    }

    void passesPluginOptionsFromTheSourceDialog()
    {
        View *view = m_user->window.openView(m_user->window.addServer("orders", m_server.config()), {"changes"});
        EVENTUALLY(child<QComboBox>(view, "source")->findText("Live: everything", Qt::MatchStartsWith) >= 0);
        QTest::keyClicks(child<QComboBox>(view, "source"), "Live: everything");
        clickButton(view, "sourceOptions");
        auto *dialog = child<SourceDialog>(view);
        for (QLineEdit *line : dialog->findChildren<QLineEdit *>()) {
            if (line->placeholderText().startsWith("KEY=VALUE"))
                QTest::keyClicks(line, "no_such_option=1");
        }
        clickButton(dialog, "Watch");
        EVENTUALLY_CONTAINS(m_user->state(), "unrecognized pgoutput option: no_such_option");
    }

    void asksBeforeTakingTheLastSlot()
    {
        m_server.sql("SELECT pg_create_physical_replication_slot('taken_' || n) FROM generate_series(2, "
                     "current_setting('max_replication_slots')::int) AS n");
        m_user->watch(m_server.config(), {});
        EVENTUALLY_CONTAINS(m_user->state(), "last free replication slot");
        clickButton(m_user->pane(), "Take it anyway");
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
    }

    void aFullDiskStopsTheWindowsCaptureAndItsExport()
    {
        m_user->watch(m_server.config(), {{.publications = {"everything"}}});
        EVENTUALLY_CONTAINS(m_user->state(), "Waiting for changes");
        m_server.sql("INSERT INTO parcel SELECT n, md5(n::text) FROM generate_series(1, 5000) AS n");
        EVENTUALLY(m_user->pane()->list()->listing().rowCount() > 5000);

        rlimit usual = {};
        QCOMPARE(getrlimit(RLIMIT_FSIZE, &usual), 0);
        const rlimit small = {400'000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        QCOMPARE(setrlimit(RLIMIT_FSIZE, &small), 0);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });

        const QTemporaryDir folder;
        clickButton(m_user->pane(), "export");
        clickButton(child<QDialog>(m_user->pane(), "exportDialog"), "Save to a file…");
        m_user->chooseFile(folder.filePath("all.jsonl"));
        EVENTUALLY_CONTAINS(m_user->banner(), "Cannot write");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList());

        m_server.sql("INSERT INTO parcel SELECT n, md5(n::text) FROM generate_series(5001, 50000) AS n");
        EVENTUALLY_CONTAINS(m_user->status(), "stopped");
        VERIFY_CONTAINS(m_user->banner(), "Cannot write");
        EVENTUALLY_COMPARE(m_server.sql("SELECT count(*) FROM pg_replication_slots"), "0");
        QTest::keyClick(m_user->pane()->list()->table(), Qt::Key_Home);
        EVENTUALLY_CONTAINS(m_user->listed(), "id=1 ");
    }

    void offersTestDecodingForABacklogOlderThanItsPublication()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("DROP PUBLICATION everything");
        m_server.sql("SELECT pg_create_logical_replication_slot('shipping', 'pgoutput')");
        m_server.sql("INSERT INTO parcel VALUES (1, 'unpublished')");
        m_server.sql("CREATE PUBLICATION everything FOR ALL TABLES");
        m_server.sql("INSERT INTO parcel VALUES (2, 'later')");
        const QString position = "SELECT plugin, confirmed_flush_lsn FROM pg_replication_slots WHERE NOT temporary";
        const QString before = m_server.sql(position);

        m_user->watch(m_server.config(), {{.mode = WatchMode::Copy, .slot = "shipping"}});
        clickButton(m_user->pane(), "Copy it with test_decoding");
        EVENTUALLY_CONTAINS(m_user->listed(), "id=1 status=unpublished");
        EVENTUALLY_CONTAINS(m_user->listed(), "id=2 status=later");
        QCOMPARE(m_server.sql(position), before);

        Watch watch(m_server.uri(), {"--copy-of", "shipping", "--until-caught-up"});
        watch.finish();
        VERIFY_CONTAINS(watch.errors(), "test_decoding");
    }
};

TUSK_TEST(LiveFilesTest)

} // namespace Tusk::Testing

#include "live_files_test.moc"
