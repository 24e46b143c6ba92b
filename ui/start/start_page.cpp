#include "ui/start/start_page.h"

#include "core/profiles/keychain.h"
#include "protocol/client/keywords.h"
#include "ui/shell/main_window.h"
#include "ui/start/connect_attempt.h"
#include "ui/start/connection_form.h"
#include "ui/start/profile_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QMenu>
#include <QPushButton>
#include <QScrollArea>

namespace Tusk {
namespace {

QVBoxLayout *cardColumn(QFrame *card, int margin)
{
    setLook(card, "card");
    auto *column = new QVBoxLayout(card);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(Space::Medium);
    return column;
}

const bool addsStartPage = MainWindow::addExtension([](MainWindow &window) {
    auto *page = new StartPage(window);
    window.addPage(tr("Start"), "home", page, false);
    QMenu *menu = window.menu(MainWindow::Menu::Connection);
    auto *action = new QAction(themedIcon("plus"), tr("&New connection"), menu);
    action->setShortcut(QKeySequence::New);
    QObject::connect(action, &QAction::triggered, page, &StartPage::showNewConnection);
    menu->insertAction(menu->actions().value(0), action);
});

} // namespace

StartPage::StartPage(MainWindow &window)
    : m_window(window), m_list(new ProfileList), m_form(new ConnectionForm), m_banner(new Banner)
{
    auto *cards = new QHBoxLayout;
    cards->setSpacing(Space::Large);
    cards->addWidget(makeListCard());
    cards->addWidget(makeFormCard(), 1);

    auto *content = new QWidget;
    content->setMaximumWidth(1040);
    auto *column = flushColumn(content);
    column->setSpacing(Space::Huge);
    column->addStretch(1);
    column->addLayout(makeHeading());
    column->addLayout(cards);
    column->addStretch(3);

    auto *page = new QWidget;
    auto *centred = new QHBoxLayout(page);
    centred->setContentsMargins(Space::Huge, Space::Huge, Space::Huge, Space::Huge);
    centred->addWidget(content);
    auto *scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setWidget(page);
    auto *whole = flushColumn(this);
    whole->addWidget(m_banner);
    whole->addWidget(scroll, 1);

    connect(m_list, &ProfileList::currentRowChanged, this, &StartPage::showSelected);
    connect(m_list, &ProfileList::itemActivated, this, [this] {
        if (m_list->currentId().isEmpty())
            m_form->setFocus();
        else
            connectEdited();
    });
    connect(m_form, &ConnectionForm::submitted, this, &StartPage::connectEdited);
    reload({});
}

QLayout *StartPage::makeHeading()
{
    QLabel *logo = plainLabel();
    logo->setPixmap(themedIcon("tuskscope", Tone::Accent).pixmap(QSize(44, 44), devicePixelRatio()));
    auto *words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(plainLabel(tr("Connect to PostgreSQL"), "title"));
    words->addWidget(
        plainLabel(tr("See what logical replication and LISTEN/NOTIFY are doing. Looking changes nothing."), "muted"));

    auto *demo = new QPushButton(themedIcon("play", Tone::Good), tr("Try the de&mo"));
    demo->setToolTip(tr("Starts a throwaway server on this machine, with a small shop at work on it"));
    connect(demo, &QPushButton::clicked, this, [this] { m_window.findChild<QAction *>("startDemo")->trigger(); });

    auto *row = new QHBoxLayout;
    row->setSpacing(Space::Medium);
    row->addWidget(logo);
    row->addLayout(words, 1);
    row->addWidget(demo);
    return row;
}

QWidget *StartPage::makeListCard()
{
    auto *card = new QFrame;
    card->setFixedWidth(280);
    cardColumn(card, Space::Small)->addWidget(m_list);
    m_list->addAction(tr("Connect"), this, &StartPage::connectEdited);
    m_list->addAction(tr("Duplicate"), this, &StartPage::duplicate);
    m_list->addAction(tr("Delete…"), this, &StartPage::confirmDelete);
    offerActionsAsMenu(m_list);
    return card;
}

QWidget *StartPage::makeFormCard()
{
    auto *buttons = new QHBoxLayout;
    buttons->setSpacing(Space::Small);
    const auto addButton = [&](const QString &text, auto clicked) {
        auto *button = new QPushButton(text);
        connect(button, &QPushButton::clicked, this, clicked);
        buttons->addWidget(button);
        return button;
    };
    m_savedOnlyButtons = {addButton(tr("D&uplicate"), &StartPage::duplicate),
                          addButton(tr("&Delete"), &StartPage::confirmDelete)};
    buttons->addStretch();
    addButton(tr("&Test"), &StartPage::test);
    addButton(tr("&Save"), [this] {
        if (const Result<Profile> saved = save())
            m_banner->showMessage(Tone::Good, tr("Saved \"%1\".").arg(saved->name));
        else
            m_banner->showError(saved.error());
    });
    setLook(addButton(tr("Conn&ect"), &StartPage::connectEdited), "primary");

    auto *card = new QFrame;
    QVBoxLayout *column = cardColumn(card, Space::Large);
    column->addWidget(m_form, 1);
    column->addLayout(buttons);
    return card;
}

void StartPage::showEvent(QShowEvent *event)
{
    View::showEvent(event);
    if (!event->spontaneous() && !focusWidget())
        (m_list->count() > 1 ? static_cast<QWidget *>(m_list) : m_form)->setFocus();
}

void StartPage::showNewConnection()
{
    m_window.showPage(this);
    reload({});
    showSelected();
    m_form->setFocus();
}

void StartPage::reload(const QString &currentId)
{
    const Result<QList<Profile>> profiles = m_store.all();
    if (!profiles)
        m_banner->showError(profiles.error());
    m_list->setProfiles(profiles.value_or(QList<Profile>()), currentId);
    enableForSaved(!m_list->currentId().isEmpty());
}

void StartPage::enableForSaved(bool isSaved)
{
    for (QPushButton *button : std::as_const(m_savedOnlyButtons))
        button->setEnabled(isSaved);
    for (QAction *action : m_list->actions())
        action->setEnabled(isSaved);
}

void StartPage::showSelected()
{
    endAttempt();
    const Result<Profile> profile = m_list->currentId().isEmpty() ? Profile() : m_store.findById(m_list->currentId());
    if (!profile)
        m_banner->showError(profile.error());
    m_form->setProfile(profile.value_or(Profile()));
    enableForSaved(profile && !profile->id.isEmpty());
}

Result<Profile> StartPage::save()
{
    TUSK_TRY(edited, m_form->profile());
    TUSK_TRY(resolved, resolveProfile(edited));
    const Profile before = m_store.findById(edited.id).value_or(Profile());
    edited.channels = before.channels; // A view may have changed them since the form was filled.
    if (edited.name.isEmpty())
        edited.name = resolved.config.label();
    TUSK_TRY(saved, m_store.save(edited));

    const auto report = [this](const Status &status) {
        if (!status)
            m_banner->showMessage(Tone::Warning, status.error().toString());
    };
    if (saved.usesKeychain && std::ranges::any_of(saved.keywords.keys(), Keyword::isSecret))
        whenDone(Keychain::store(saved), this, report);
    else if (before.usesKeychain && !saved.usesKeychain)
        whenDone(Keychain::forget(saved.id), this, report);
    reload(saved.id);
    m_form->setProfile(saved);
    return saved;
}

void StartPage::connectEdited()
{
    Result<Profile> profile = m_form->profile();
    if (profile && (!profile->name.isEmpty() || profile->usesKeychain))
        profile = save();
    if (profile)
        connectTo({*profile});
    else
        m_banner->showError(profile.error());
}

void StartPage::connectTo(const ConnectionRequest &request, const std::function<void(ServerLink &)> &opened)
{
    if (!request.overrides.isEmpty()) { // From the command line; it can be mended here if it fails.
        Profile shown = request.merged();
        shown.id.clear();
        shown.name.clear();
        shown.usesKeychain = false;
        m_form->setProfile(shown);
    }
    attempt(request, [this, name = request.profile.name, opened](const ConnectionConfig &config, const LinkReport &) {
        ServerLink &server = m_window.addServer(name.isEmpty() ? config.label() : name, config);
        if (opened)
            opened(server);
        else
            m_window.openView(server);
    });
}

void StartPage::test()
{
    const Result<Profile> profile = m_form->profile();
    if (!profile) {
        m_banner->showError(profile.error());
        return;
    }
    attempt({*profile}, [this](const ConnectionConfig &, const LinkReport &report) {
        m_banner->showMessage(Tone::Good, report.summary());
    });
}

void StartPage::attempt(const ConnectionRequest &request,
                        const std::function<void(const ConnectionConfig &, const LinkReport &)> &succeeded)
{
    endAttempt();
    m_banner->showMessage(Tone::Accent, tr("Connecting…"));
    m_banner->addButton(tr("Cancel"), [this] { endAttempt(); })->setShortcut(Qt::Key_Escape);
    m_attempt = new ConnectAttempt(request, this);
    connect(m_attempt, &ConnectAttempt::succeeded, this,
            [this, succeeded](const ConnectionConfig &config, const LinkReport &report) {
                if (Result<Profile> shown = m_form->profile();
                    shown && shown->id == config.profileId && m_attempt->keepsPassword()) {
                    shown->usesKeychain = true; // Or the next save would forget it.
                    m_form->setProfile(*shown);
                }
                endAttempt();
                succeeded(config, report);
            });
    connect(m_attempt, &ConnectAttempt::failed, this, [this](const Error &error) {
        endAttempt();
        m_banner->showError(error);
    });
}

void StartPage::endAttempt()
{
    m_banner->hide();
    if (!m_attempt)
        return;
    m_attempt->disconnect(this);
    std::exchange(m_attempt, nullptr)->deleteLater();
}

void StartPage::duplicate()
{
    const Result<Profile> original = m_store.findById(m_list->currentId());
    if (!original) {
        m_banner->showError(original.error());
        return;
    }
    // The copy is most often pointed at another server, which must not get this one's password.
    Profile copy = *original;
    copy.id.clear();
    copy.usesKeychain = false;
    copy.name = tr("%1 copy").arg(original->name);
    for (int number = 2; m_store.findByName(copy.name); ++number)
        copy.name = tr("%1 copy %2").arg(original->name, QString::number(number));
    const Result<Profile> saved = m_store.save(copy);
    reload(saved ? saved->id : original->id);
    showSelected();
    if (!saved)
        m_banner->showError(saved.error());
}

void StartPage::confirmDelete()
{
    endAttempt();
    const Profile profile = m_store.findById(m_list->currentId()).value_or(Profile());
    m_banner->showMessage(Tone::Warning,
                          tr("Delete \"%1\" and its stored password? The server is not touched.").arg(profile.name));
    QPushButton *confirm = m_banner->addButton(tr("Delete it"), [this, profile] {
        const Status removed = m_store.remove(profile.id);
        if (removed && profile.usesKeychain)
            Keychain::forget(profile.id);
        showNewConnection();
        if (!removed)
            m_banner->showError(removed.error());
    });
    setLook(confirm, "danger");
    confirm->setFocus();
}

} // namespace Tusk
