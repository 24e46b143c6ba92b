#include "core/profiles/link_report.h"
#include "protocol/auth/certificate.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>
#include <QStatusBar>

namespace Tusk {
namespace {

void showLinkDetails(QWidget *parent, const ServerLink &server)
{
    const LinkSecurity &security = server.security();
    auto *dialog = new QDialog(parent);
    dialog->setObjectName("linkDetails");
    dialog->setWindowTitle(tr("Connection security"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setMinimumWidth(580);

    auto *form = new QFormLayout(dialog);
    form->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    form->setHorizontalSpacing(Space::Large);
    form->setVerticalSpacing(Space::Small);
    form->addRow(plainLabel(summarizeSecurity(security), "title"));
    QLabel *explanation = plainLabel(explainSecurity(security));
    explanation->setWordWrap(true);
    form->addRow(explanation);
    for (const auto &[label, text] : LinkFacts{{tr("Server"), server.config().label()}} + securityFacts(security)) {
        constexpr int HalfFingerprint = 48;
        QLabel *value = plainLabel(label == tr("SHA-256") ? QString(text).insert(HalfFingerprint, '\n') : text);
        value->setFont(Theme::monospace());
        value->setWordWrap(label != tr("SHA-256"));
        value->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
        QLabel *name = plainLabel(label, "muted");
        name->setAlignment(Qt::AlignLeft | Qt::AlignTop);
        form->addRow(name, value);
    }

    auto *buttons = new QDialogButtonBox;
    buttons->addButton(tr("Close"), QDialogButtonBox::RejectRole)->setDefault(true);
    if (!security.certificate.isEmpty()) {
        QObject::connect(buttons->addButton(tr("Copy certificate"), QDialogButtonBox::ActionRole),
                         &QPushButton::clicked, dialog,
                         [security] { QApplication::clipboard()->setText(Certificate(security.certificate).pem()); });
    }
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    form->addRow(buttons);
    buttons->setFocus();
    dialog->ensurePolished();
    dialog->resize(dialog->minimumWidth(), dialog->heightForWidth(dialog->minimumWidth())); // The hint wraps narrower.
    dialog->open();
}

/// The current server's colour and protection, in the status bar.
class LinkStatus : public QObject
{
public:
    explicit LinkStatus(MainWindow &window)
        : QObject(&window), m_window(window), m_profile(plainLabel()), m_button(new QToolButton),
          m_details(window.menu(MainWindow::Menu::Connection)->addAction(tr("&Security details…"))),
          m_retry(window.menu(MainWindow::Menu::Connection)->addAction(tr("&Try again")))
    {
        m_profile->setObjectName("profileChip");
        m_button->setObjectName("linkSecurity");
        m_button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        window.statusBar()->insertWidget(0, m_profile);
        window.statusBar()->insertWidget(2, m_button);
        connect(m_details, &QAction::triggered, this,
                [this] { showLinkDetails(&m_window, *m_window.currentServer()); });
        connect(m_retry, &QAction::triggered, this, [this] { m_window.currentServer()->retry(); });
        connect(m_button, &QToolButton::clicked, this,
                [this] { (m_details->isEnabled() ? m_details : m_retry)->trigger(); });
        connect(&window, &MainWindow::currentChanged, this, &LinkStatus::refresh);
        refresh();
    }

private:
    void refresh()
    {
        const ServerLink *server = m_window.currentServer();
        const ServerLink::State state = server ? server->state() : ServerLink::State::Connecting;
        m_details->setEnabled(state == ServerLink::State::Connected);
        m_retry->setEnabled(state == ServerLink::State::Lost);
        m_button->setVisible(state != ServerLink::State::Connecting);
        const QColor color(server ? server->profile().color : QString());
        m_profile->setVisible(color.isValid());
        if (!server)
            return;
        connect(server, &ServerLink::stateChanged, this, &LinkStatus::refresh, Qt::UniqueConnection);
        m_profile->setText(server->name());
        m_profile->setStyleSheet(QString("background: %1; color: white; font-weight: 600; border-radius: 4px; margin: "
                                         "3px 0 3px 4px; padding: 1px 4px;")
                                     .arg(color.darker(115).name()));

        const LinkSecurity &security = server->security();
        const bool isLost = state == ServerLink::State::Lost;
        const bool isSound =
            security.tls == LinkSecurity::Tls::Verified || security.route == LinkSecurity::Route::UnixSocket;
        const bool isOpen = security.tls == LinkSecurity::Tls::Off && security.route == LinkSecurity::Route::Tcp;
        m_button->setText(isLost ? tr("Try again") : summarizeSecurity(security));
        m_button->setAccessibleName(m_button->text());
        m_button->setToolTip(plainTooltip(isLost ? server->error().toString() : explainSecurity(security)));
        m_button->setIcon(themedIcon(isLost   ? "refresh"
                                     : isOpen ? "unlock"
                                              : "lock",
                                     isSound && !isLost ? Tone::Good : Tone::Warning));
    }

    MainWindow &m_window;
    QLabel *m_profile;
    QToolButton *m_button;
    QAction *m_details;
    QAction *m_retry;
};

const bool addsLinkStatus = MainWindow::addExtension([](MainWindow &window) { new LinkStatus(window); });

} // namespace
} // namespace Tusk
