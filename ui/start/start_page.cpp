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
        if (m_list->current().id.isEmpty())
            m_form->setFocus();
        else
            connectEdited();
    });
    connect(m_form, &ConnectionForm::submitted, this, &StartPage::connectEdited);
    enableForSaved(false);
    reload([this] {
        m_isListed = true;
        takeFirstFocus();
    });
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
        save([this](const Profile &saved) { m_banner->showMessage(Tone::Good, tr("Saved \"%1\".").arg(saved.name)); });
    })->setObjectName("save");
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
    if (!event->spontaneous())
        takeFirstFocus();
}

void StartPage::takeFirstFocus()
{
    if (m_isListed && isVisible() && !focusWidget())
        (m_list->count() > 1 ? static_cast<QWidget *>(m_list) : m_form)->setFocus();
}

void StartPage::showNewConnection()
{
    m_window.showPage(this);
    m_list->setCurrentId({});
    showSelected();
    m_form->setFocus();
}

void StartPage::reload(const std::function<void()> &then)
{
    whenDone(withProfiles(listProfiles), this, [this, then](const Result<QList<ListedProfile>> &profiles) {
        if (!profiles)
            m_banner->showError(profiles.error());
        m_list->setProfiles(profiles.value_or(QList<ListedProfile>()));
        then();
        enableForSaved(!m_list->current().id.isEmpty());
    });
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
    const Profile listed = m_list->current();
    m_form->setProfile(listed);
    enableForSaved(!listed.id.isEmpty());
    reload([this, listed] { // Another program may have changed it.
        if (const Profile stored = m_list->current(); stored.id == listed.id && stored != listed)
            m_form->setProfile(stored);
    });
}

void StartPage::showSaved(const Profile &profile, const std::function<void()> &then)
{
    reload([this, profile, then] {
        m_list->setCurrentId(profile.id);
        m_form->setProfile(profile);
        if (then)
            then();
    });
}

void StartPage::save(const std::function<void(const Profile &)> &then)
{
    Result<Profile> edited = m_form->profile();
    if (!edited)
        return m_banner->showError(edited.error());
    const bool isNew = edited->id.isEmpty();
    if (isNew) // Now, so that a second click saves the same one.
        m_form->setId(edited->id = ProfileStore::newId());
    const auto write = [edited = *edited](const ProfileStore &store) { return saveEditedProfile(store, edited); };
    whenDone(withProfiles(write), this, [this, then, isNew](const Result<EditedProfile> &saved) {
        if (!saved && isNew && m_list->current().id.isEmpty())
            m_form->setId({});
        if (!saved)
            return m_banner->showError(saved.error());
        const auto report = [this](const Status &status) {
            if (!status)
                m_banner->showMessage(Tone::Warning, status.error().toString());
        };
        showSaved(saved->after, [this, then, report, before = saved->before, after = saved->after] {
            if (after.usesKeychain && std::ranges::any_of(after.keywords.keys(), Keyword::isSecret))
                whenDone(Keychain::store(after), this, report);
            else if (before.usesKeychain && !after.usesKeychain)
                whenDone(Keychain::forget(after.id), this, report);
            then(after);
        });
    });
}

void StartPage::connectEdited()
{
    const Result<Profile> profile = m_form->profile();
    if (!profile)
        m_banner->showError(profile.error());
    else if (!profile->name.isEmpty() || profile->usesKeychain)
        save([this](const Profile &saved) { connectTo({saved}); });
    else
        connectTo({*profile});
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
    attempt(request, [this, profile = request.profile, opened](const ConnectionConfig &config, const LinkReport &) {
        ServerLink &server =
            m_window.addServer(profile.name.isEmpty() ? config.label() : profile.name, config, profile);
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
    endAttempt();
    const auto copy = [id = m_list->current().id](const ProfileStore &store) { return duplicateProfile(store, id); };
    whenDone(withProfiles(copy), this, [this](const Result<Profile> &saved) {
        if (saved)
            showSaved(*saved);
        else
            m_banner->showError(saved.error());
    });
}

void StartPage::confirmDelete()
{
    endAttempt();
    const Profile profile = m_list->current();
    m_banner->showMessage(Tone::Warning,
                          tr("Delete \"%1\" and its stored password? The server is not touched.").arg(profile.name));
    QPushButton *confirm = m_banner->addButton(tr("Delete it"), [this, id = profile.id] {
        const auto remove = [id](const ProfileStore &store) {
            const Profile stored = store.findOrEmpty(id);
            return store.remove(id).transform([&] { return stored; });
        };
        whenDone(withProfiles(remove), this, [this](const Result<Profile> &removed) {
            if (!removed)
                return m_banner->showError(removed.error());
            if (removed->usesKeychain)
                Keychain::forget(removed->id);
            showNewConnection();
        });
    });
    setLook(confirm, "danger");
    confirm->setFocus();
}

} // namespace Tusk
