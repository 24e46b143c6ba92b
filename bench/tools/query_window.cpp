// Times the query console: the first rows of a query, taking in all of them, and scrolling through them.

#include "app/options/connection_options.h"
#include "bench/tools/window_meter.h"
#include "ui/query/console_tab.h"
#include "ui/query/query_view.h"
#include "ui/query/result_grid.h"
#include "ui/query/sql_editor.h"
#include "ui/shell/main_window.h"

#include <QAction>
#include <QHeaderView>
#include <QRandomGenerator>
#include <QScrollBar>

using namespace Tusk;
using namespace Tusk::Bench;

namespace {

double millisFor(ResultGrid &grid, const std::function<void()> &work)
{
    QElapsedTimer clock;
    clock.start();
    work();
    grid.viewport()->repaint();
    return double(clock.nsecsElapsed()) / 1e6;
}

void timeRun(ConsoleTab &tab, ResultGrid &grid)
{
    const StallMeter stalls;
    const double first = millisFor(grid, [&] {
        tab.findChild<QAction *>("runAll")->trigger();
        runUntil([&] { return grid.isVisible() && grid.model()->rowCount() > 0; });
    });
    runUntil([&] { return !tab.session().isRunning(); });
    std::println(
        "- First rows painted after {:.0f} ms, connecting included; all {} after {:.2f} s; longest stall {:.0f} ms",
        first, grid.model()->rowCount(), tab.session().runSeconds(), stalls.longestMillis());
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Arguments arguments("query_window", {});
    ConnectionOptions connection;
    QString sql;
    connection.declare(arguments);
    arguments.option("-c", sql, "The query");
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Theme::instance().apply(Theme::Mode::Light);
    auto window = std::make_unique<MainWindow>();
    View *view = window->openView(window->addServer("bench", *connection.resolve()), {"query", {{"sql", sql}}});
    ConsoleTab &tab = *qobject_cast<QueryView *>(view)->currentTab();
    auto &grid = *tab.findChild<ResultGrid *>();
    window->show();
    runFor(500ms);

    timeRun(tab, grid);
    QList<double> jumps;
    QScrollBar *bar = grid.verticalScrollBar();
    while (jumps.size() < 200)
        jumps.append(
            millisFor(grid, [bar] { bar->setValue(QRandomGenerator::global()->bounded(bar->maximum() + 1)); }));
    printSpread("A jump to a random row, until painted", jumps);
    std::println("- Peak memory: {} MB", peakMegabytes());
    std::println("- Select all: {:.0f} ms", millisFor(grid, [&] {
                     grid.selectAll();
                     window->repaint();
                 }));

    const StallMeter stalls;
    bool isSorted = false;
    QObject::connect(grid.model(), &QAbstractItemModel::modelReset, &grid, [&] { isSorted = true; });
    const double sorting = millisFor(grid, [&] {
        grid.horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
        runUntil([&] { return isSorted; });
        runFor(20ms);
    });
    std::println("- Sorted in {:.2f} s; longest stall {:.0f} ms; peak memory {} MB", sorting / 1000,
                 stalls.longestMillis(), peakMegabytes());
    window.reset();
    Worker::waitForAll();
}
