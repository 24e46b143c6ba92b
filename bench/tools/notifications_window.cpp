// Times the Notifications view under a burst over the channels group0.channel0 to group9.channel999.

#include "app/options/connection_options.h"
#include "bench/tools/window_meter.h"
#include "ui/events/event_list.h"
#include "ui/notifications/channel_model.h"
#include "ui/notifications/message_pane.h"
#include "ui/shell/main_window.h"

using namespace Tusk;
using namespace Tusk::Bench;

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Arguments arguments("notifications_window", {});
    ConnectionOptions connection;
    QString burst;
    qint64 events = 0;
    connection.declare(arguments);
    arguments.option("--burst", burst, "The statement that notifies");
    arguments.option("--events", events, "How many it sends");
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Theme::instance().apply(Theme::Mode::Light);
    auto window = std::make_unique<MainWindow>();
    ServerLink &server = window->addServer("bench", *connection.resolve());
    View *view = window->openView(server, {"notifications"});
    const EventListing &listing = view->findChild<MessagePane *>("notifications")->list()->listing();
    const ChannelModel &tree = *view->findChild<ChannelModel *>();
    window->show();
    runFor(500ms);

    QStringList channels;
    for (int number = 0; number < 1000; ++number)
        channels.append(QString("group%1.channel%2").arg(number % 10).arg(number));
    {
        const StallMeter stalls;
        view->open({{"channels", channels}});
        runUntil([&] { return view->status().contains("listening"); });
        runFor(200ms);
        std::println("- Adding the channels: longest stall {:.0f} ms", stalls.longestMillis());
    }
    for (int round = 1; round <= 3; ++round) {
        const StallMeter stalls;
        const QFuture<Status> sent = server.session().run(
            [burst](Connection &sender, const Context &context) { return sender.execute(burst, context); });
        runUntil([&] { return sent.isFinished(); });
        QElapsedTimer clock;
        clock.start();
        runUntil([&] { return listing.rowCount() == round * events && tree.activityAt({}).count == round * events; });
        const qint64 millis = clock.elapsed();
        runFor(500ms);
        std::println("- Burst {}: list and tree complete {} ms after the commit; longest stall {:.0f} ms", round,
                     millis, stalls.longestMillis());
    }
    std::println("- Peak memory: {} MB", peakMegabytes());
    window.reset();
    Worker::waitForAll();
}
