// Times the Changes view: taking in a backlog and scrolling through it, showing one commit (--commit), or what its
// stream does to the other views (--tour).

#include "app/options/connection_options.h"
#include "app/options/source_options.h"
#include "bench/tools/window_meter.h"
#include "ui/changes/source_picker.h"
#include "ui/events/event_list.h"
#include "ui/shell/main_window.h"

#include <QRandomGenerator>
#include <QScrollBar>
#include <QTableView>

using namespace Tusk;
using namespace Tusk::Bench;

namespace {

void timeCommits(ServerLink &server, EventList &list, const QString &sql)
{
    QList<double> delays;
    for (int round = 0; round < 100; ++round) {
        runFor(1ms * QRandomGenerator::global()->bounded(30, 130));
        const qint64 rows = list.listing().rowCount();
        QElapsedTimer clock;
        clock.start();
        server.session().run(
            [sql](Connection &connection, const Context &context) { return connection.execute(sql, context); });
        runUntil([&] { return list.listing().rowCount() >= rows + 3; });
        list.table()->viewport()->repaint();
        delays.append(double(clock.nsecsElapsed()) / 1e6);
    }
    printSpread("From sending the statement to painted", delays);
}

void timeJumps(EventList &list)
{
    auto *bar = list.findChild<QScrollBar *>("eventScrollBar");
    QList<double> delays;
    for (int round = 0; round < 200; ++round) {
        QElapsedTimer clock;
        clock.start();
        bar->setValue(QRandomGenerator::global()->bounded(bar->maximum()));
        runUntil([&] { return list.listing().row(list.topRow()) != nullptr; });
        list.table()->viewport()->repaint();
        delays.append(double(clock.nsecsElapsed()) / 1e6);
    }
    printSpread("A jump to a random row, until painted", delays);
}

void tour(MainWindow &window, ServerLink &server, EventList &list)
{
    for (const QString &name : ViewType::names()) {
        const qint64 before = list.listing().capture()->eventCount();
        std::optional<StallMeter> stalls(std::in_place);
        window.openView(server, {name});
        runFor(200ms);
        const double opening = stalls->longestMillis();
        stalls.emplace();
        runFor(1800ms);
        std::println("- {}: {:.0f} ms to open, then {:.0f} ms, while {} events came", qPrintable(name), opening,
                     stalls->longestMillis(), list.listing().capture()->eventCount() - before);
    }
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Arguments arguments("changes_window", {});
    ConnectionOptions connection;
    SourceOptions source;
    QString commit;
    qint64 events = INT64_MAX;
    bool tours = false;
    connection.declare(arguments);
    source.declare(arguments);
    arguments.option("--commit", commit, "Time this statement instead");
    arguments.flag("--tour", tours, "Open each view in turn instead");
    arguments.option("--events", events, "Stop after this many");
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Theme::instance().apply(Theme::Mode::Light);
    auto window = std::make_unique<MainWindow>();
    ServerLink &server = window->addServer("bench", *connection.resolve());
    View *view = window->openView(server, {"changes"});
    auto &list = *view->findChild<EventList *>();
    window->show();
    runFor(500ms);

    const StallMeter stalls;
    QElapsedTimer clock;
    clock.start();
    view->open({{"request", QVariant::fromValue(WatchRequest{source.resolve()})}});
    if (commit.isEmpty()) {
        runUntil([&] { return list.listing().rowCount() > 0; });
        list.setFollowing(true); // It is the harder case.
    }
    if (tours) {
        tour(*window, server, list);
    } else if (commit.isEmpty()) {
        runUntil([&] {
            const EventListing &listing = list.listing();
            return listing.rowCount() >= events ||
                   (view->status().contains("stopped") && listing.rowCount() == listing.capture()->eventCount());
        });
        std::println("- {} events on screen after {:.2f} s; longest stall {:.0f} ms", list.listing().rowCount(),
                     double(clock.elapsed()) / 1000, stalls.longestMillis());
        timeJumps(list);
        std::println("- Peak memory: {} MB", peakMegabytes());
    } else {
        runUntil([&] { return view->status().contains("streaming"); });
        timeCommits(server, list, commit);
    }
    window.reset();
    Worker::waitForAll();
}
