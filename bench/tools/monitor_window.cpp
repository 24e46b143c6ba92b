// Times the replication views: a month of history, an idle window, or the table picker.

#include "app/options/connection_options.h"
#include "bench/tools/window_meter.h"
#include "ui/charts/time_chart.h"
#include "ui/publications/table_picker_model.h"
#include "ui/shell/main_window.h"
#include "ui/slots/history_panel.h"

#include <QAction>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QRandomGenerator>

#include <ctime>

using namespace Tusk;
using namespace Tusk::Bench;

namespace {

double millisToRun(const std::function<void()> &work)
{
    QElapsedTimer clock;
    clock.start();
    work();
    return double(clock.nsecsElapsed()) / 1e6;
}

/// A sample every five minutes, so that each of the buckets that a month's chart reads has a spread.
Status recordMonth(const ConnectionConfig &config, Observation sample)
{
    constexpr qint64 Step = 300'000;
    TUSK_TRY(history, History::open(History::defaultPath()));
    const QString key = History::keyOf(config, sample.snapshot.server);
    QRandomGenerator random(1);
    const qint64 now = sample.time();
    for (qint64 time = now - History::LongestRange; time < now; time += Step) {
        sample.snapshot.time = Timestamp::fromUnixMicros(time * 1000);
        sample.follows = time - Step;
        sample.walRate = 1e6 + random.bounded(4e6);
        sample.snapshot.server.position.value += quint64(*sample.walRate * Step / 1000);
        for (qint64 size = 0; Slot &slot : sample.snapshot.slots) {
            size += 8 << 20;
            const qint64 lag = size + random.bounded(size / 2) + (random.bounded(2000) == 0 ? 1 << 30 : 0);
            slot.lag = slot.unsent = slot.retained = lag;
            slot.confirmed = slot.restart = Lsn{sample.snapshot.server.position.value - lag};
        }
        TUSK_CHECK(history->record(key, HistoryBucket::of(sample)));
    }
    return history->flush();
}

void timeMonth(MainWindow &window, ServerLink &server)
{
    auto *panel = window.openView(server, {"slots"})->findChild<HistoryPanel *>();
    auto *chart = panel->findChild<TimeChart *>();
    const auto paint = [&] { QApplication::processEvents(); };
    const auto show = [&](qint64 length) {
        panel->follow(length);
        runUntil([&] { return !panel->isLoading(); });
        paint();
    };
    QList<double> openings;
    for (int round = 0; round < 7; ++round) {
        show(60'000);
        openings.append(millisToRun([&] { show(History::LongestRange); }));
    }
    std::println("- {} lines of {} points in each of three charts", chart->series().size(),
                 chart->series().first().points.size());
    printSpread("30 days, from the choice to painted", openings);

    for (const qint64 days : {28, 7}) {
        show(days * History::LongestRange / 30);
        const TimeRange start = chart->range();
        QList<double> frames;
        for (qint64 shift = 0; frames.size() < 100; shift += start.length() / 1500)
            frames.append(millisToRun([&] {
                panel->showRange({start.from - shift, start.to - shift});
                paint();
            }));
        printSpread(qPrintable(QString("A frame of panning %1 days, four charts").arg(days)), frames);
    }
}

void timeIdling(MainWindow &window, ServerLink &server)
{
    for (const char *view : {"overview", "slots"}) {
        window.openView(server, {view});
        runFor(2s);
        const std::clock_t before = std::clock();
        runFor(16s);
        std::println("- Idle on {}: {:.2f}% of a core", view,
                     double(std::clock() - before) / CLOCKS_PER_SEC / 16 * 100);
    }
}

void timePicker(MainWindow &window, ServerLink &server)
{
    const View *view = window.openView(server, {"publications"});
    const StallMeter stalls;
    const double opening = millisToRun([&] {
        view->findChild<QAction *>("createPublication")->trigger();
        runUntil([&] { return view->findChild<TablePickerModel *>()->rowCount() > 0; });
    });
    auto *model = view->findChild<TablePickerModel *>();
    std::println("- {} tables listed in {:.0f} ms", model->tableCount(), opening);
    QList<double> keys;
    for (const QString name = "table_12345"; keys.size() <= name.size();)
        keys.append(millisToRun([&] {
            view->findChild<QLineEdit *>("search")->setText(name.chopped(keys.size()));
            QApplication::processEvents();
        }));
    printSpread("A key in the search, until painted", keys);
    view->findChild<QLineEdit *>("name")->setText("everything");
    std::println("- Ticking them all, until checked and previewed: {:.0f} ms", millisToRun([&] {
                     model->pickShown(true);
                     runUntil([&] {
                         return view->findChild<QPlainTextEdit *>("sqlPreview")->blockCount() > model->tableCount();
                     });
                 }));
    std::println("- Longest stall of the window: {:.0f} ms", stalls.longestMillis());
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Arguments arguments("monitor_window", {});
    ConnectionOptions connection;
    QString measure;
    connection.declare(arguments);
    arguments.option("MEASURE", measure, {}).choices({"month", "idle", "picker"}).required();
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Theme::instance().apply(Theme::Mode::Light);
    {
        MainWindow window;
        ServerLink &server = window.addServer("bench", connection.resolve().value_or(ConnectionConfig()));
        const ServerMonitor &monitor = server.service<ServerMonitor>();
        window.show();
        runUntil([&] { return monitor.latest() || monitor.error(); });
        if (monitor.error() || (measure == u"month" && !recordMonth(server.config(), *monitor.latest())))
            qFatal("Cannot read the server, or write its history.");
        runFor(500ms);
        (measure == u"month" ? timeMonth : measure == u"idle" ? timeIdling : timePicker)(window, server);
    }
    Worker::waitForAll();
}
