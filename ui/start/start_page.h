#pragma once

#include "core/profiles/link_report.h"
#include "core/profiles/resolve.h"
#include "ui/shell/view.h"

#include <QPointer>

class QPushButton;

namespace Tusk {

class Banner;
class ConnectAttempt;
class ConnectionForm;
class MainWindow;
class ProfileList;

/// The saved connections, the connection form and the way to the demo. Every window has one.
class StartPage : public View
{
    Q_OBJECT

public:
    explicit StartPage(MainWindow &window);

    /// Shows its progress and any failure here. Once connected it adds the server to the window and calls `opened`,
    /// or else shows the server's first view.
    void connectTo(const ConnectionRequest &request, const std::function<void(ServerLink &)> &opened = {});
    void showNewConnection();

protected:
    void showEvent(QShowEvent *event) override;

private:
    QLayout *makeHeading();
    QWidget *makeListCard();
    QWidget *makeFormCard();

    void takeFirstFocus();
    void reload(const std::function<void()> &then);
    void showSelected();
    void showSaved(const Profile &profile, const std::function<void()> &then = {});
    void enableForSaved(bool isSaved);
    void save(const std::function<void(const Profile &)> &then);
    void connectEdited();
    void test();
    void duplicate();
    void confirmDelete();
    void attempt(const ConnectionRequest &request,
                 const std::function<void(const ConnectionConfig &, const LinkReport &)> &succeeded);
    void endAttempt();

    MainWindow &m_window;
    ProfileList *m_list;
    ConnectionForm *m_form;
    Banner *m_banner;
    QList<QPushButton *> m_savedOnlyButtons;
    QPointer<ConnectAttempt> m_attempt;
    bool m_isListed = false;
};

} // namespace Tusk
