#pragma once

#include "ui/shell/view.h"

#include <QMainWindow>

class QLabel;
class QSplitter;
class QStackedWidget;

namespace Tusk {

class Sidebar;
struct SidebarItem;

/// Arranges servers and their views. Everything else plugs in through ViewType or addExtension().
class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    enum class Menu { File, Connection, View, Help };

    MainWindow();
    ~MainWindow() override;

    /// Registers a function that adds menu entries, docks or pages to each new window:
    ///     const bool registered = MainWindow::addExtension([](MainWindow &window) { ... });
    static bool addExtension(void (*extend)(MainWindow &));

    ServerLink &addServer(const QString &name, const ConnectionConfig &config, const Profile &profile = {});
    /// Shows a view of the server; with no name, its first.
    View *openView(ServerLink &server, const Destination &destination = {});
    /// Adds and shows a page that belongs to no server, such as a capture file.
    void addPage(const QString &title, const QString &icon, View *page, bool closable = true);
    void showPage(View *page);
    void removePage(View *page);

    QList<ServerLink *> servers() const;
    ServerLink *currentServer() const;
    View *currentView() const;
    QMenu *menu(Menu which) const { return m_menus.value(which); }

Q_SIGNALS:
    void serversChanged();
    void currentChanged();

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    void createMenus();
    View *viewOf(SidebarItem &item);
    void adopt(SidebarItem &item, View *view);
    void showCurrent();
    void closeCurrent();
    void remove(SidebarItem *item);
    void confirmLoss(const QList<SidebarItem *> &items, const std::function<void()> &proceed);
    void updateStatus();

    Sidebar *m_sidebar;
    QStackedWidget *m_pages;
    QSplitter *m_splitter;
    QLabel *m_serverStatus;
    QLabel *m_viewStatus;
    QMap<Menu, QMenu *> m_menus;
    bool m_mayClose = false;
};

} // namespace Tusk
