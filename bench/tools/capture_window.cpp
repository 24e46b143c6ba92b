// Times opening a capture in the window, and the first matches of a filter.

#include "app/options/arguments.h"
#include "bench/tools/window_meter.h"
#include "ui/events/capture_pane.h"
#include "ui/files/capture_files.h"
#include "ui/filter/filter_bar.h"
#include "ui/shell/main_window.h"

using namespace Tusk;
using namespace Tusk::Bench;

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Arguments arguments("capture_window", {});
    QString path;
    QString filter;
    arguments.option("FILE", path, {}).required();
    arguments.option("FILTER", filter, {}).required();
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Theme::instance().apply(Theme::Mode::Light);
    auto window = std::make_unique<MainWindow>();
    window->show();
    runFor(200ms);
    const auto millisUntilPainted = [&window](const std::function<void()> &start) {
        QElapsedTimer clock;
        clock.start();
        start();
        auto *list = window->findChild<EventList *>();
        runUntil([list] { return list->listing().row(0) != nullptr; });
        list->table()->viewport()->repaint();
        return double(clock.nsecsElapsed()) / 1e6;
    };
    std::println("- Opening, until rows are painted: {:.0f} ms",
                 millisUntilPainted([&] { openCaptureFile(*window, path); }));

    const StallMeter stalls;
    QList<double> delays;
    for (int round = 0; round < 20; ++round) {
        runFor(200ms);
        delays.append(millisUntilPainted([&] { window->findChild<FilterBar *>()->apply(filter); }));
    }
    printSpread("From Enter to the first matches, painted", delays);
    std::println("- Longest stall: {:.0f} ms; peak memory: {} MB", stalls.longestMillis(), peakMegabytes());
    window.reset();
    Worker::waitForAll();
}
