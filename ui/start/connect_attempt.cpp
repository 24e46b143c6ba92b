#include "ui/start/connect_attempt.h"

#include "core/profiles/keychain.h"
#include "core/profiles/saved_profiles.h"
#include "protocol/client/password.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace Tusk {
namespace {

void rememberPassword(const QString &profileId, const QString &password)
{
    const Profile secrets{.id = profileId, .keywords = {{"password", password}}, .usesKeychain = true};
    whenDone(Keychain::store(secrets), qApp, [profileId](const Status &stored) {
        if (!stored) // The next attempt asks again, and says why.
            return;
        std::ignore = withProfiles([profileId](const ProfileStore &store) {
            return store.update(profileId, [](Profile &profile) { profile.usesKeychain = true; });
        });
    });
}

} // namespace

ConnectAttempt::ConnectAttempt(ConnectionRequest request, QWidget *parent)
    : QObject(parent), m_request(std::move(request)), m_window(parent), m_remembers(m_request.profile.usesKeychain)
{
    whenDone(Keychain::fillIn(m_request.profile), this, [this](const Result<Profile> &filled) {
        m_request.profile = filled.value_or(m_request.profile);
        m_keychainProblem = filled ? QString() : filled.error().message;
        const auto resolve = [request = m_request] { return resolveProfile(request.profile, request.overrides); };
        whenDone(m_worker.run(resolve), this, [this](const Result<ResolvedConnection> &resolved) {
            if (resolved)
                tryToConnect(resolved->config);
            else
                Q_EMIT failed(resolved.error());
        });
    });
}

void ConnectAttempt::tryToConnect(ConnectionConfig config)
{
    if (m_typedPassword)
        config.keywords["password"] = *m_typedPassword;
    const auto gather = [config, context = Context{m_worker.token()}] { return LinkReport::gather(config, context); };
    whenDone(m_worker.run(gather), this, [this, config](const Result<LinkReport> &report) {
        if (report && m_typedPassword && m_remembers && !config.profileId.isEmpty())
            rememberPassword(config.profileId, *m_typedPassword);
        if (report)
            Q_EMIT succeeded(config, *report);
        else if (wantsPassword(report.error()) && config.passwordCommand.isEmpty())
            askForPassword(config, report.error());
        else
            Q_EMIT failed(report.error());
    });
}

void ConnectAttempt::askForPassword(const ConnectionConfig &config, const Error &cause)
{
    auto *dialog = new QDialog(m_window);
    dialog->setObjectName("passwordDialog");
    dialog->setWindowTitle(tr("Password"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(460);

    QLabel *heading = plainLabel(tr("Password for %1 at %2").arg(config.user(), config.label()), "heading");
    QLabel *why = plainLabel((cause.toString() + '\n' + m_keychainProblem).trimmed(), "muted");
    why->setObjectName("why");
    auto *password = new QLineEdit;
    password->setEchoMode(QLineEdit::Password);
    password->setAccessibleName(tr("Password"));
    auto *remember = new QCheckBox(tr("&Keep it in the system keychain"));
    remember->setChecked(m_remembers);
    auto *buttons = new QDialogButtonBox;
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    setLook(buttons->addButton(tr("Connect"), QDialogButtonBox::AcceptRole), "primary");

    auto *column = new QVBoxLayout(dialog);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->setSpacing(Space::Medium);
    for (QLabel *label : {heading, why}) {
        label->setWordWrap(true);
        column->addWidget(label);
    }
    for (QWidget *widget : std::initializer_list<QWidget *>{password, remember, buttons})
        column->addWidget(widget);
    remember->setVisible(!config.profileId.isEmpty() && m_keychainProblem.isEmpty());

    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(this, &QObject::destroyed, dialog, &QObject::deleteLater);
    connect(dialog, &QDialog::rejected, this, [this, cause] { Q_EMIT failed(cause); });
    connect(dialog, &QDialog::accepted, this, [this, config, password, remember] {
        m_typedPassword = password->text();
        m_remembers = remember->isChecked();
        tryToConnect(config);
    });
    dialog->ensurePolished();
    dialog->resize(dialog->minimumWidth(), dialog->heightForWidth(dialog->minimumWidth())); // The hint wraps narrower.
    dialog->open();
}

} // namespace Tusk
