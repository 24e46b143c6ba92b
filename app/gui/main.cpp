#include "app/options/connection_options.h"
#include "app/options/source_options.h"
#include "core/settings/settings_version.h"
#include "core/text/escaping.h"
#include "platform/process.h"
#include "ui/changes/source_picker.h"
#include "ui/files/capture_files.h"
#include "ui/shell/main_window.h"
#include "ui/start/start_page.h"
#include "ui/theme/theme.h"

#include <QAction>
#include <QApplication>
#include <QScreen>

using namespace Tusk;

namespace {

/// Where the command line asks the window to open.
class Opening
{
public:
    void declare(Arguments &arguments)
    {
        arguments.option("FILE", m_files, tr("Captures to open"));
        m_connection.declare(arguments);
        m_source.declare(arguments);
        arguments.option("--view", m_view, tr("The view to open")).choices(ViewType::names());
        arguments.flag("--demo", m_showsDemo, tr("Start a throwaway server with a small shop at work on it"));
    }

    Status show(MainWindow &window) const
    {
        if (m_connection.isGiven() || m_source.isGiven() || !m_view.isEmpty()) {
            TUSK_TRY(request, m_connection.request());
            window.findChild<StartPage *>()->connectTo(
                request, [this, &window](ServerLink &server) { openViews(window, server); });
        }
        for (const QString &path : m_files)
            openCaptureFile(window, path);
        if (m_showsDemo)
            window.findChild<QAction *>("startDemo")->trigger();
        return {};
    }

private:
    void openViews(MainWindow &window, ServerLink &server) const
    {
        if (m_source.isGiven())
            window.openView(server,
                            {"changes",
                             {{"request", QVariant::fromValue(WatchRequest{m_source.resolve(), m_source.capturePath,
                                                                           m_source.captureLimit})}}});
        if (!m_source.isGiven() || !m_view.isEmpty())
            window.openView(server, {m_view});
    }

    ConnectionOptions m_connection;
    SourceOptions m_source;
    QStringList m_files;
    QString m_view;
    bool m_showsDemo = false;
};

int runWindow(const Opening &opening)
{
    Theme::instance().applySaved();
    MainWindow window;
    if (window.size().boundedTo(window.screen()->availableSize()) != window.size())
        window.setWindowState(Qt::WindowMaximized);
    window.show();
    if (const Status shown = opening.show(window); !shown) {
        qCritical("%s", qUtf8Printable(printableLines(shown.error().toString())));
        return EXIT_FAILURE;
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char **argv)
{
    // Before the application, so that --help and --version need no display.
    Arguments arguments("tuskscope", tr("Inspects PostgreSQL's logical replication and LISTEN/NOTIFY."));
    Opening opening;
    opening.declare(arguments);
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("tuskscope");
    QApplication::setApplicationName("tuskscope");
    QApplication::setDesktopFileName("tuskscope");
    markSettingsVersion();
    Platform::onTerminationRequest([] { QMetaObject::invokeMethod(qApp, [] { QApplication::exit(); }); });
    const int status = runWindow(opening);
    Worker::waitForAll();
    return status;
}
