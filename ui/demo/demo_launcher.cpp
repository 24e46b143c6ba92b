#include "core/demo/demo.h"
#include "ui/changes/source_picker.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QMenuBar>
#include <QPointer>
#include <QStatusBar>

namespace Tusk {
namespace {

/// The action "startDemo", and the menu that breaks the running demo.
class DemoLauncher : public QObject
{
public:
    explicit DemoLauncher(MainWindow &window)
        : QObject(&window), m_window(window), m_faults(new QMenu(Tusk::tr("&Break the demo"), &window))
    {
        window.menu(MainWindow::Menu::Connection)
            ->addAction(themedIcon("play"), Tusk::tr("Try the &demo"), this, &DemoLauncher::start)
            ->setObjectName("startDemo");
        window.menuBar()->insertMenu(window.menu(MainWindow::Menu::Help)->menuAction(), m_faults);
        m_faults->setObjectName("demoFaults");
        m_faults->menuAction()->setVisible(false);
        for (const Demo::Fault &fault : Demo::faults())
            m_faults->addAction(fault.title, this, [this, fault] { cause(fault); });
        connect(&window, &MainWindow::serversChanged, this, [this] {
            if (m_servers && !m_shop && !m_warehouse)
                stop();
        });
    }

private:
    void start()
    {
        if (m_shop)
            m_window.openView(*m_shop, {"changes"});
        if (m_demo)
            return;
        auto *page = new View;
        auto *states = new StateStack(new QWidget);
        flushColumn(page)->addWidget(states);
        states->showLoading(Tusk::tr("Starting the demo"),
                            Tusk::tr("A private PostgreSQL with a small shop on it. It stops with Tuskscope."));
        m_window.addPage(Tusk::tr("Demo"), "play", page);
        m_demo = std::make_unique<Demo>();
        whenDone(m_demo->start(), this, [this, page = QPointer(page), states](const Result<Demo::Servers> &servers) {
            if (page && servers) {
                m_window.removePage(page);
                show(*servers);
                return;
            }
            stop();
            if (page)
                states->showError(Tusk::tr("The demo could not start"), servers.error());
        });
    }

    void show(const Demo::Servers &servers)
    {
        m_shop = &m_window.addServer(Tusk::tr("Demo shop"), servers.shop);
        m_warehouse = &m_window.addServer(Tusk::tr("Demo warehouse"), servers.warehouse);
        m_servers = servers;
        m_window.openView(*m_shop, {"changes", {{"request", QVariant::fromValue(WatchRequest{servers.watch})}}});
        m_faults->menuAction()->setVisible(true);
    }

    void stop()
    {
        m_demo.reset();
        m_servers.reset();
        m_faults->menuAction()->setVisible(false);
    }

    void cause(const Demo::Fault &fault)
    {
        constexpr int ShownMillis = 8000;
        if (!m_servers)
            return;
        whenDone(m_demo->cause(fault, *m_servers), this, [this](const Status &caused) {
            m_window.statusBar()->showMessage(
                caused ? Tusk::tr("Done. Doctor can say what is wrong.") : caused.error().message, ShownMillis);
        });
    }

    MainWindow &m_window;
    QMenu *m_faults;
    std::unique_ptr<Demo> m_demo;
    std::optional<Demo::Servers> m_servers;
    QPointer<ServerLink> m_shop;
    QPointer<ServerLink> m_warehouse;
};

const bool demoRegistered = MainWindow::addExtension([](MainWindow &window) { new DemoLauncher(window); });

} // namespace
} // namespace Tusk
