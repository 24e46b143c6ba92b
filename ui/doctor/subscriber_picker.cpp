#include "ui/doctor/subscriber_picker.h"

#include "core/monitor/server_monitor.h"
#include "core/monitor/subscriber_match.h"
#include "ui/shell/main_window.h"
#include "ui/start/connect_attempt.h"
#include "ui/start/connection_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace Tusk {

SubscriberPicker::SubscriberPicker(ServerLink &publisher) : m_publisher(publisher)
{
    setObjectName("subscriber");
    setAccessibleName(tr("Subscriber"));
    setSizeAdjustPolicy(AdjustToContents);
    setMaximumWidth(320);
    setMinimumContentsLength(16);
    connect(this, &QComboBox::activated, this, &SubscriberPicker::take);
    refill();
}

void SubscriberPicker::showEvent(QShowEvent *event)
{
    if (const auto *shell = qobject_cast<MainWindow *>(window()))
        connect(shell, &MainWindow::serversChanged, this, &SubscriberPicker::refill, Qt::UniqueConnection);
    refill();
    suggest();
    QComboBox::showEvent(event);
}

QList<ServerLink *> SubscriberPicker::openServers() const
{
    const auto *shell = qobject_cast<MainWindow *>(window());
    return shell ? shell->servers() : QList<ServerLink *>();
}

void SubscriberPicker::suggest()
{
    const Observation *ours = m_publisher.service<ServerMonitor>().latest();
    if (m_isSettled || !ours || !isVisible() || view()->isVisible())
        return;
    QList<ServerLink *> subscribers = openServers();
    subscribers.removeIf([this, ours](ServerLink *server) {
        const Observation *theirs = server->service<ServerMonitor>().latest();
        return server == &m_publisher || !theirs || !subscribesTo(*theirs, *ours);
    });
    if (subscribers.size() == 1)
        choose(subscribers.first()->name(), subscribers.first()->config());
}

void SubscriberPicker::choose(const QString &name, const std::optional<ConnectionConfig> &config)
{
    m_isSettled = true;
    m_chosenName = name;
    m_chosen = config;
    refill();
    Q_EMIT chosen();
}

void SubscriberPicker::refill()
{
    m_choices.clear();
    if (m_chosen)
        m_choices.append({m_chosenName, *m_chosen});
    for (ServerLink *server : openServers()) {
        connect(&server->service<ServerMonitor>(), &ServerMonitor::updated, this, &SubscriberPicker::suggest,
                Qt::UniqueConnection);
        if (server != &m_publisher && (!m_chosen || server->name() != m_chosenName))
            m_choices.append({server->name(), server->config()});
    }
    clear();
    addItem(tr("None"));
    for (const auto &[name, config] : std::as_const(m_choices))
        addItem(themedIcon("server"), name);
    addItem(themedIcon("plus"), tr("Another server…"));
    setCurrentIndex(m_chosen ? 1 : 0);
}

void SubscriberPicker::ask()
{
    if (m_choices.isEmpty())
        askForOther();
    else
        showPopup();
}

void SubscriberPicker::take(int index)
{
    if (index > m_choices.size()) {
        refill();
        askForOther();
        return;
    }
    choose(itemText(index), index > 0 ? std::optional(m_choices[index - 1].second) : std::nullopt);
}

void SubscriberPicker::askForOther()
{
    auto *dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Connect to the subscriber"));
    dialog->setMinimumWidth(720);
    auto *form = new ConnectionForm;
    auto *problem = new Banner;
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    setLook(buttons->addButton(tr("Use as subscriber"), QDialogButtonBox::AcceptRole), "primary");
    auto *column = new QVBoxLayout(dialog);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->setSpacing(Space::Small);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{plainLabel(dialog->windowTitle(), "title"), form, problem, buttons})
        column->addWidget(widget);

    const auto submit = [this, dialog, form, problem] {
        const Result<Profile> profile = form->profile();
        if (!profile)
            return problem->showError(profile.error());
        delete dialog->findChild<ConnectAttempt *>();
        problem->showMessage(Tone::Accent, tr("Connecting…"));
        auto *attempt = new ConnectAttempt({.profile = *profile}, dialog);
        connect(attempt, &ConnectAttempt::failed, problem, &Banner::showError);
        connect(attempt, &ConnectAttempt::succeeded, this,
                [this, dialog, name = profile->name](const ConnectionConfig &config) {
                    dialog->accept();
                    choose(name.isEmpty() ? config.label() : name, config);
                });
    };
    connect(form, &ConnectionForm::submitted, dialog, submit);
    connect(buttons, &QDialogButtonBox::accepted, dialog, submit);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->open();
}

} // namespace Tusk
