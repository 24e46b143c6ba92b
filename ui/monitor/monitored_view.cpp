#include "ui/monitor/monitored_view.h"

#include "core/settings/preferences.h"
#include "ui/change/change_dialog.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QSettings>
#include <QSplitter>

namespace Tusk {

MonitoredView::MonitoredView(ServerLink &server, QWidget *content)
    : m_monitor(server.service<ServerMonitor>()), m_content(content), m_tools(new ToolStrip), m_staleness(new Banner),
      m_news(new Banner), m_rights(new Banner), m_states(new StateStack(content))
{
    m_staleness->setObjectName("staleness");
    m_news->setObjectName("news");
    m_rights->setObjectName("rights");
    QVBoxLayout *column = flushColumn(this);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_tools, m_staleness, m_news, m_rights})
        column->addWidget(widget);
    column->addWidget(m_states, 1);
    m_states->showLoading(tr("Connecting…"), server.config().label());

    connect(&m_monitor, &ServerMonitor::updated, this, &MonitoredView::refreshView);
    connect(&m_monitor, &ServerMonitor::happened, this, [this](const QString &text) {
        if (m_explainsRights)
            m_news->showMessage(Tone::Accent, text);
    });
}

void MonitoredView::showEvent(QShowEvent *)
{
    refreshView();
}

void MonitoredView::refreshView()
{
    if (!isVisible())
        return;
    const Observation *latest = m_monitor.latest();
    const Error error = m_monitor.error().value_or(Error());
    const bool isNewError = std::exchange(m_shownError, error.toString()) != error.toString();
    const auto retry = [this] {
        server().retry();
        m_monitor.refresh();
    };
    m_tools->setEnabled(latest);
    if (!latest) {
        if (isStale() && isNewError) {
            m_states->showError(tr("Cannot read this server"), error);
            m_states->addButton(tr("Try again"), retry);
        }
        return;
    }

    const QString time = Preferences::current().display(latest->snapshot.time).toString("HH:mm:ss");
    if (!isStale()) {
        m_staleness->hide();
    } else if (isNewError) {
        m_staleness->showMessage(Tone::Danger,
                                 tr("These figures are stale: they are from %1. %2").arg(time, error.message));
        m_staleness->addButton(tr("Try again"), retry);
    }
    setStatus((isStale() ? tr("stale since %1") : tr("updated %1")).arg(time));

    const Error hidden = missingRights(latest->snapshot).value_or(Error());
    if (m_explainsRights && std::exchange(m_shownRights, hidden.fix) != hidden.fix) {
        m_rights->showMessage(Tone::Accent, hidden.message, hidden.fix);
        m_rights->setVisible(!hidden.fix.isEmpty());
    }
    present(*latest);
}

bool MonitoredView::showEmpty(const QString &icon, const QString &title, const QString &text)
{
    if (m_states->stateText().startsWith(title))
        return false;
    m_states->showEmpty(icon, title, text);
    return true;
}

void MonitoredView::keepLayout(QSplitter *splitter, const QString &key)
{
    splitter->restoreState(QSettings().value(key).toByteArray());
    splitter->setHandleWidth(1);
    connect(splitter, &QSplitter::splitterMoved, splitter, [=] { QSettings().setValue(key, splitter->saveState()); });
}

void MonitoredView::showBadgeFor(Alert::Subject subject)
{
    connect(&m_monitor, &ServerMonitor::updated, this, [this, subject, shown = Badge()]() mutable {
        QList<Alert> alerts = m_monitor.alerts();
        alerts.removeIf([subject](const Alert &alert) { return alert.subject != subject; });
        const Tone tone = std::ranges::any_of(alerts, &Alert::isCritical) ? Tone::Danger : Tone::Warning;
        const Badge badge{alerts.isEmpty() ? QString() : QString::number(alerts.size()),
                          isStale() ? Tone::Muted : tone};
        if (badge.text != shown.text || badge.tone != shown.tone)
            Q_EMIT badgeChanged(shown = badge);
    });
}

QAction *MonitoredView::addTool(const char *name, const QString &icon, const QString &text,
                                const std::function<void()> &run)
{
    auto *action = new QAction(themedIcon(icon), text, this);
    action->setObjectName(name);
    connect(action, &QAction::triggered, this, run);
    m_tools->addButton(action);
    return action;
}

void MonitoredView::enableFrom(QAction *action, int major, bool isUsable) const
{
    const bool isNewEnough = m_monitor.latest() && m_monitor.latest()->snapshot.server.version / 10000 >= major;
    action->setEnabled(isNewEnough && isUsable);
    action->setToolTip(isNewEnough ? QString() : tr("Needs PostgreSQL %1").arg(major));
}

ChangeDialog *MonitoredView::openChange(const QString &title, const QString &verb, const QString &database)
{
    const ConnectionConfig &config = server().config();
    auto *dialog = new ChangeDialog(database.isEmpty() ? config : config.withDatabase(database), title, verb, this);
    connect(dialog, &QDialog::accepted, this, &MonitoredView::changed);
    QMetaObject::invokeMethod(dialog, &QDialog::open, Qt::QueuedConnection); // Once the caller has added its form.
    return dialog;
}

} // namespace Tusk
