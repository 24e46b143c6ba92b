#include "ui/doctor/subscriber_picker.h"

#include "ui/shell/main_window.h"
#include "ui/start/connect_attempt.h"
#include "ui/start/connection_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace Tusk {

SubscriberPicker::SubscriberPicker(const ServerLink &publisher) : m_publisher(publisher)
{
    setObjectName("subscriber");
    setAccessibleName(tr("Subscriber"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(16);
    connect(this, &QComboBox::activated, this, &SubscriberPicker::take);
    refill();
}

void SubscriberPicker::showEvent(QShowEvent *event)
{
    if (const auto *shell = qobject_cast<MainWindow *>(window()))
        connect(shell, &MainWindow::serversChanged, this, &SubscriberPicker::refill, Qt::UniqueConnection);
    refill();
    QComboBox::showEvent(event);
}

void SubscriberPicker::refill()
{
    m_choices.clear();
    if (m_chosen)
        m_choices.append({m_chosenName, *m_chosen});
    const auto *shell = qobject_cast<MainWindow *>(window());
    for (const ServerLink *server : shell ? shell->servers() : QList<ServerLink *>()) {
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
    m_chosen = index > 0 ? std::optional(m_choices[index - 1].second) : std::nullopt;
    m_chosenName = itemText(index);
    refill();
    Q_EMIT chosen();
}

void SubscriberPicker::askForOther()
{
    auto *dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Connect to the Subscriber"));
    dialog->setMinimumWidth(720);
    auto *form = new ConnectionForm;
    auto *problem = new Banner;
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    setLook(buttons->addButton(tr("Use as Subscriber"), QDialogButtonBox::AcceptRole), "primary");
    auto *column = new QVBoxLayout(dialog);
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
                    m_chosen = config;
                    m_chosenName = name.isEmpty() ? config.label() : name;
                    dialog->accept();
                    refill();
                    Q_EMIT chosen();
                });
    };
    connect(form, &ConnectionForm::submitted, dialog, submit);
    connect(buttons, &QDialogButtonBox::accepted, dialog, submit);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->open();
}

} // namespace Tusk
