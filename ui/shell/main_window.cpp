#include "ui/shell/main_window.h"

#include "ui/shell/sidebar.h"
#include "ui/theme/style_sheet.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/question.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTimer>

namespace Tusk {
namespace {

std::vector<void (*)(MainWindow &)> &windowExtensions()
{
    static std::vector<void (*)(MainWindow &)> extensions;
    return extensions;
}

QIcon stateIcon(ServerLink::State state)
{
    if (state == ServerLink::State::Connected)
        return themedIcon("dot", Tone::Good);
    return state == ServerLink::State::Lost ? themedIcon("warning", Tone::Danger) : themedIcon("ring", Tone::Muted);
}

QString describeServer(const ServerLink &server)
{
    if (server.state() == ServerLink::State::Connecting)
        return tr("Connecting…");
    if (server.state() == ServerLink::State::Lost)
        return tr("Not connected: %1").arg(server.error().message.simplified());
    const QString version =
        tr("PostgreSQL %1.%2").arg(server.serverVersion() / 10000).arg(server.serverVersion() % 10000);
    return server.config().readOnly ? tr("%1 · read-only").arg(version) : version;
}

} // namespace

bool MainWindow::addExtension(void (*extend)(MainWindow &))
{
    windowExtensions().push_back(extend);
    return true;
}

MainWindow::MainWindow()
    : m_sidebar(new Sidebar), m_pages(new QStackedWidget), m_splitter(new QSplitter), m_serverStatus(plainLabel()),
      m_viewStatus(plainLabel())
{
    useThemeStyleSheet(this);
    setWindowTitle(tr("Tuskscope"));
    setWindowIcon(themedIcon("tuskscope"));
    m_splitter->addWidget(m_sidebar);
    m_splitter->addWidget(m_pages);
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(1);
    m_splitter->setSizes({190, 1090});
    setCentralWidget(m_splitter);

    m_serverStatus->setObjectName("serverStatus");
    m_viewStatus->setObjectName("viewStatus");
    m_viewStatus->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_viewStatus->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_serverStatus);
    statusBar()->addWidget(m_viewStatus, 1); // A permanent one would leave a passing message no room.

    connect(m_sidebar, &Sidebar::currentItemChanged, this, &MainWindow::showCurrent);
    connect(m_sidebar, &Sidebar::itemActivated, this, [this] {
        if (View *view = currentView())
            view->takeFocus();
    });
    createMenus();
    for (const auto extend : windowExtensions())
        extend(*this);
    menu(Menu::File)->addSeparator();
    m_sidebar->addAction(
        menu(Menu::File)->addAction(tr("&Close"), QKeySequence(tr("Ctrl+Shift+W")), this, &MainWindow::closeCurrent));
    offerActionsAsMenu(m_sidebar);
    menu(Menu::File)->addAction(tr("&Quit"), QKeySequence(tr("Ctrl+Q")), this, &QWidget::close);

    const QSettings settings;
    resize(1280, 800);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/docks").toByteArray());
    m_splitter->restoreState(settings.value("window/sidebar").toByteArray());
}

MainWindow::~MainWindow()
{
    m_sidebar->disconnect(this);
    delete m_pages; // Views go before the servers that they refer to.
}

void MainWindow::createMenus()
{
    m_menus = {{Menu::File, menuBar()->addMenu(tr("&File"))},
               {Menu::Connection, menuBar()->addMenu(tr("&Connection"))},
               {Menu::View, menuBar()->addMenu(tr("&View"))},
               {Menu::Help, menuBar()->addMenu(tr("&Help"))}};

    int number = 0;
    for (const auto &[order, type] : ViewType::all()) {
        const QKeySequence keys(++number <= 9 ? QString("Ctrl+%1").arg(number) : QString());
        QAction *action =
            menu(Menu::View)
                ->addAction(themedIcon(type.icon()), Tusk::tr(type.title), keys, this,
                            [this, name = type.name] { openView(*currentServer(), {name})->takeFocus(); });
        action->setEnabled(false);
        connect(this, &MainWindow::currentChanged, action, [this, action] { action->setEnabled(currentServer()); });
    }
    menu(Menu::View)->addSeparator();
}

ServerLink &MainWindow::addServer(const QString &name, const ConnectionConfig &config, const Profile &profile)
{
    auto *server = new ServerLink(name, config, profile, this);
    auto *heading = new SidebarItem;
    heading->server = server;
    heading->setText(0, name);
    heading->setIcon(0, stateIcon(server->state()));
    heading->setToolTip(0, plainTooltip(config.label()));
    m_sidebar->addTopLevelItem(heading);
    connect(server, &ServerLink::stateChanged, this, [this, heading] {
        heading->setIcon(0, stateIcon(heading->server->state()));
        updateStatus();
    });

    for (const auto &[order, type] : ViewType::all()) {
        auto *item = new SidebarItem;
        item->server = server;
        item->type = &type;
        item->setText(0, Tusk::tr(type.title));
        item->setIcon(0, themedIcon(type.icon(), Tone::Muted));
        heading->addChild(item);
        if (type.madeAtOnce)
            viewOf(*item);
    }
    heading->setExpanded(true);
    Q_EMIT serversChanged();
    return *server;
}

View *MainWindow::openView(ServerLink &server, const Destination &destination)
{
    for (SidebarItem *item : m_sidebar->lines()) {
        if (item->server != &server || !item->type ||
            (!destination.view.isEmpty() && destination.view != item->type->name))
            continue;
        m_sidebar->setCurrentItem(item);
        if (!destination.arguments.isEmpty())
            item->view->open(destination.arguments);
        return item->view;
    }
    return nullptr;
}

void MainWindow::addPage(const QString &title, const QString &icon, View *page, bool closable)
{
    auto *item = new SidebarItem;
    item->closable = closable;
    item->setText(0, title);
    item->setIcon(0, themedIcon(icon, Tone::Muted));
    adopt(*item, page);
    m_sidebar->addTopLevelItem(item);
    m_sidebar->setCurrentItem(item);
}

void MainWindow::showPage(View *page)
{
    for (SidebarItem *item : m_sidebar->lines()) {
        if (item->view == page)
            m_sidebar->setCurrentItem(item);
    }
}

QList<ServerLink *> MainWindow::servers() const
{
    return findChildren<ServerLink *>(Qt::FindDirectChildrenOnly);
}

ServerLink *MainWindow::currentServer() const
{
    return m_sidebar->current() ? m_sidebar->current()->server : nullptr;
}

View *MainWindow::currentView() const
{
    return m_sidebar->current() ? m_sidebar->current()->view : nullptr;
}

View *MainWindow::viewOf(SidebarItem &item)
{
    if (!item.view && item.type)
        adopt(item, item.type->create(*item.server));
    return item.view;
}

void MainWindow::adopt(SidebarItem &item, View *view)
{
    item.view = view;
    m_pages->addWidget(view);
    connect(view, &View::statusChanged, this, &MainWindow::updateStatus);
    connect(view, &View::badgeChanged, this, [&item](const Badge &badge) { item.setBadge(badge); });
    if (item.server)
        connect(view, &View::navigationRequested, this,
                [this, &item](const Destination &to) { openView(*item.server, to)->takeFocus(); });
}

void MainWindow::showCurrent()
{
    SidebarItem *item = m_sidebar->current();
    if (item && item->childCount() > 0) {
        m_sidebar->setCurrentItem(item->child(0));
        return;
    }
    if (View *view = item ? viewOf(*item) : nullptr)
        m_pages->setCurrentWidget(view);
    updateStatus();
    Q_EMIT currentChanged();
}

void MainWindow::closeCurrent()
{
    SidebarItem *item = m_sidebar->current();
    if (item && item->parent())
        item = static_cast<SidebarItem *>(item->parent());
    if (!item || !item->closable)
        return;
    confirmLoss(m_sidebar->lines(item), [this, item] { remove(item); });
}

void MainWindow::removePage(View *page)
{
    for (SidebarItem *item : m_sidebar->lines()) {
        if (item->view == page)
            return remove(item);
    }
}

void MainWindow::remove(SidebarItem *item)
{
    const QList<SidebarItem *> closing = m_sidebar->lines(item);
    m_sidebar->setCurrentItem(nullptr);
    const std::unique_ptr<QTreeWidgetItem> removed(m_sidebar->takeTopLevelItem(m_sidebar->indexOfTopLevelItem(item)));
    for (const SidebarItem *line : closing)
        delete line->view;
    delete item->server;
    m_sidebar->setCurrentItem(m_sidebar->topLevelItem(m_sidebar->topLevelItemCount() - 1));
    Q_EMIT serversChanged();
}

void MainWindow::confirmLoss(const QList<SidebarItem *> &items, const std::function<void()> &proceed)
{
    QStringList losses;
    for (const SidebarItem *item : items) {
        const QString place = item->server ? tr("%1 of %2").arg(item->text(0), item->server->name()) : item->text(0);
        if (const QString loss = item->view ? item->view->lossOnClose() : QString(); !loss.isEmpty())
            losses.append(place + ":\n" + loss);
    }
    if (losses.isEmpty()) {
        proceed();
        return;
    }
    askQuestion(this, tr("Close anyway?"), losses.join("\n\n"),
                {{tr("Close anyway"), QMessageBox::DestructiveRole, proceed}});
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!m_mayClose) {
        confirmLoss(m_sidebar->lines(), [this] {
            m_mayClose = true;
            QTimer::singleShot(0, this, &QWidget::close);
        });
    }
    event->setAccepted(m_mayClose);
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState());
    settings.setValue("window/sidebar", m_splitter->saveState());
}

void MainWindow::updateStatus()
{
    const ServerLink *server = currentServer();
    constexpr int WidestStatus = 560;
    m_serverStatus->setText(server ? fontMetrics().elidedText(describeServer(*server), Qt::ElideRight, WidestStatus)
                                   : QString());
    setLook(m_serverStatus, server && server->state() == ServerLink::State::Lost ? "danger" : "muted");
    m_serverStatus->setToolTip(server ? plainTooltip(server->error().toString()) : QString());
    m_viewStatus->setText(currentView() ? currentView()->status() : QString());
}

} // namespace Tusk
