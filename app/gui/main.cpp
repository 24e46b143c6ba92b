#include "app/options/connection_options.h"
#include "platform/process.h"
#include "ui/shell/main_window.h"
#include "ui/theme/theme.h"

#include <QApplication>

using namespace Tusk;

int main(int argc, char **argv)
{
    QApplication application(argc, argv);
    QApplication::setOrganizationName("tuskscope");
    QApplication::setApplicationName("tuskscope");

    Arguments arguments("tuskscope", tr("Inspects PostgreSQL's logical replication and LISTEN/NOTIFY."));
    ConnectionOptions connection;
    QString view;
    connection.declare(arguments);
    arguments.option("--view", view, tr("The view to open")).choices(ViewType::names());
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    Platform::onTerminationRequest([] { QMetaObject::invokeMethod(qApp, [] { QApplication::exit(); }); });
    Theme::instance().applySaved();
    int status = 0;
    {
        MainWindow window;
        if (const auto config = connection.resolve(); config && connection.isGiven())
            window.openView(window.addServer(config->label(), *config), {view});
        window.show();
        status = QApplication::exec();
    }
    Worker::waitForAll();
    return status;
}
