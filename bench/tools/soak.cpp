// soak MINUTES: runs the demo with every view open, turning from one to the next, and prints what the process holds.

#include "bench/tools/window_meter.h"
#include "ui/shell/main_window.h"

#include <QAction>
#include <QDir>

using namespace Tusk;
using namespace Tusk::Bench;

namespace {

qsizetype entriesOf(const char *folder)
{
    return QDir(folder).entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size();
}

void soak(int minutes)
{
    MainWindow window;
    window.show();
    window.findChild<QAction *>("startDemo")->trigger();
    runUntil([&] { return window.currentServer() != nullptr; });
    ServerLink &shop = *window.currentServer();
    window.openView(shop,
                    {"notifications", {{"channels", QStringList{"orders.created", "orders.shipped", "stock.low"}}}});

    const QStringList views = ViewType::names();
    std::println("| Minute | Peak MB | Threads | Descriptors |\n|---|---|---|---|");
    for (int minute = 1; minute <= minutes; ++minute) {
        for (const QString &view : views) {
            window.openView(shop, {view});
            runFor(60'000ms / views.size());
        }
        if (minute <= 2 || minute % 5 == 0)
            std::println("| {} | {} | {} | {} |", minute, peakMegabytes(), entriesOf("/proc/self/task"),
                         entriesOf("/proc/self/fd"));
        std::fflush(stdout);
    }
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Theme::instance().apply(Theme::Mode::Light);
    soak(QApplication::arguments().value(1, "30").toInt());
    Worker::waitForAll();
}
