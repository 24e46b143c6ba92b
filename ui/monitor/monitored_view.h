#pragma once

#include "core/monitor/server_monitor.h"
#include "ui/shell/view.h"

class QSplitter;

namespace Tusk {

class Banner;
class ChangeDialog;
class StateStack;
class ToolStrip;

/// A view of what the server's monitor sees. It has the loading and error states, says when figures are stale, and
/// does no work while it is hidden.
class MonitoredView : public View
{
    Q_OBJECT

protected:
    MonitoredView(ServerLink &server, QWidget *content);

    /// Shows the observation, and the content or an empty state.
    virtual void present(const Observation &observation) = 0;
    void refreshView();
    void showEvent(QShowEvent *event) override;

    /// False if that empty state is already on show, with its buttons.
    bool showEmpty(const QString &icon, const QString &title, const QString &text);
    /// Restores the splitter's sizes, and remembers them when the user moves it.
    static void keepLayout(QSplitter *splitter, const QString &key);
    /// Keeps the sidebar's badge at the number of these alerts.
    void showBadgeFor(Alert::Subject subject);
    /// Says which grant would show what this role cannot see.
    void explainMissingRights() { m_explainsRights = true; }
    QAction *addTool(const char *name, const QString &icon, const QString &text, const std::function<void()> &run);
    /// Enables the action if the server is at least of that major version, and otherwise says what it needs.
    void enableFrom(QAction *action, int major, bool isUsable = true) const;
    /// An open dialog, connected to that database or by default to ours. The view is refreshed after its change.
    ChangeDialog *openChange(const QString &title, const QString &verb, const QString &database = {});
    /// The server was changed from here.
    virtual void changed() { m_monitor.refresh(); }

    ServerLink &server() const { return m_monitor.server(); }
    ServerMonitor &monitor() const { return m_monitor; }
    bool isStale() const { return m_monitor.error().has_value(); }
    ToolStrip &tools() const { return *m_tools; }
    StateStack &states() const { return *m_states; }
    QWidget *content() const { return m_content; }

private:
    ServerMonitor &m_monitor;
    QWidget *m_content;
    ToolStrip *m_tools;
    Banner *m_staleness;
    Banner *m_news;
    Banner *m_rights;
    StateStack *m_states;
    QString m_shownError;
    QString m_shownRights;
    bool m_explainsRights = false;
};

} // namespace Tusk
