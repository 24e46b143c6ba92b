#include "ui/notifications/channels_page.h"

#include "core/filter/filter_text.h"
#include "core/notify/discovery.h"
#include "core/notify/sending.h"
#include "core/text/units.h"
#include "ui/files/export_actions.h"
#include "ui/filter/filter_bar.h"
#include "ui/notifications/channel_model.h"
#include "ui/notifications/channel_panel.h"
#include "ui/notifications/composer.h"
#include "ui/notifications/message_pane.h"
#include "ui/notifications/suggestions_dialog.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QMenu>
#include <QSettings>

#include <re2/re2.h>

namespace Tusk {

constexpr auto ChannelsLayoutKey = "notifications/columns";

ChannelsPage::ChannelsPage(ServerLink &server)
    : m_server(server), m_panel(new ChannelPanel), m_composer(new Composer(server)),
      m_pane(new MessagePane("notifications", server))
{
    auto *side = new QSplitter(Qt::Vertical);
    side->addWidget(m_panel);
    side->addWidget(m_composer);
    side->setStretchFactor(0, 1);
    side->setSizes({500, 220});
    side->setHandleWidth(1);
    addWidget(side);
    addWidget(m_pane);
    setStretchFactor(1, 1);
    setSizes({400, 700});
    restoreState(QSettings().value(ChannelsLayoutKey).toByteArray());
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setFocusProxy(m_panel);

    m_startOrStop = addAction(QString(), QKeySequence(tr("Ctrl+E")), this,
                              [this] { m_pane->isRunning() ? m_pane->stop() : start(); });
    m_startOrStop->setObjectName("startOrStop");
    m_pane->ownerStrip()->addButton(m_startOrStop)->setMinimumWidth(72);
    connect(m_pane, &MessagePane::runningChanged, this, &ChannelsPage::updateButton);
    connect(m_pane, &MessagePane::ready, this, &ChannelsPage::showIdle);
    connect(m_pane, &MessagePane::ended, this, [this](bool failed) {
        if (!failed)
            showIdle();
    });
    connectPanel();
    addSendAgain();

    showIdle();
    listenTo(server.profile().channels);
    if (!m_pane->isRunning()) {
        whenDone(server.pool().run(findChannels), this, [this](const Result<ChannelSuggestions> &found) {
            m_suggested = found ? found->places.keys() : QStringList();
            if (m_listened.names().isEmpty() && !m_pane->isRunning())
                showIdle();
        });
    }
    updateButton();
}

ChannelsPage::~ChannelsPage()
{
    QSettings().setValue(ChannelsLayoutKey, saveState());
}

void ChannelsPage::connectPanel()
{
    connect(m_pane, &MessagePane::captureReplaced, &m_panel->model(), &ChannelModel::clearActivity);
    connect(m_pane, &MessagePane::activityRead, &m_panel->model(), &ChannelModel::addActivity);
    connect(m_panel, &ChannelPanel::findRequested, this, &ChannelsPage::findChannelsToAdd);
    connect(m_panel, &ChannelPanel::addRequested, this, [this](const QString &channel) {
        if (listenTo({channel}))
            m_panel->clearEntry();
    });
    connect(m_panel, &ChannelPanel::removeRequested, this, [this](const QStringList &channels) {
        setChannels((m_listened.names() - QSet(channels.begin(), channels.end())).values());
    });
    connect(m_panel, &ChannelPanel::picked, this, [this](const QString &path, const QStringList &channels) {
        if (channels.contains(path))
            m_composer->suggestChannel(path);
        showOnly(path, channels);
    });
}

void ChannelsPage::addSendAgain()
{
    QAction *again = addAction(tr("&Send again…"), QKeySequence(tr("Ctrl+Shift+R")), this, [this] {
        whenDone(m_pane->list()->listing().readDetail(m_pane->list()->currentEvent()), this,
                 [this](const Result<EventDetail> &message) {
                     if (message && message->kind == EventKind::Notify)
                         m_composer->prepare(message->name, QString::fromUtf8(message->content));
                 });
    });
    again->setObjectName("sendAgain");
    again->setEnabled(false);
    connect(m_pane->list(), &EventList::currentEventChanged, again,
            [this, again] { again->setEnabled(m_pane->list()->currentEvent() >= 0); });
    connect(m_pane, &MessagePane::eventMenuOpening, again, [again](QMenu *menu) { menu->addAction(again); });
}

void ChannelsPage::showOnly(const QString &path, const QStringList &channels)
{
    FilterBar *bar = m_pane->filterBar();
    if (channels.isEmpty() && bar->filter().text() != m_treeFilter) // The user has typed another since.
        return;
    if (channels.isEmpty())
        m_treeFilter.clear();
    else if (channels == QStringList{path})
        m_treeFilter = "channel = " + filterValue(path);
    else // A branch takes in the channels that are added to it later.
        m_treeFilter =
            "channel ~ " + filterValue('^' + QString::fromStdString(RE2::QuoteMeta(path.toStdString())) + "([.:/]|$)");
    bar->apply(m_treeFilter);
}

bool ChannelsPage::listenTo(const QStringList &channels)
{
    if (channels.isEmpty())
        return true;
    for (const QString &channel : channels) {
        if (const Status usable = checkChannel(channel); !usable) {
            m_pane->banner()->showError(usable.error());
            return false;
        }
    }
    if (!m_pane->isReconnecting())
        m_pane->banner()->hide();
    setChannels(m_listened.names().values() + channels);
    m_composer->suggestChannel(channels.first());
    if (!m_pane->isRunning() && !m_pane->hasEvents()) // Starting would replace the messages on show.
        start();
    return true;
}

void ChannelsPage::setChannels(const QStringList &channels)
{
    QStringList names = channels;
    names.sort();
    names.removeDuplicates();
    m_listened.assign(names);
    m_panel->model().setListened(names);
    updateButton();
    if (names == m_server.profile().channels)
        return;
    const auto remember = [names](Profile &profile) { profile.channels = names; };
    whenDone(m_server.updateProfile(remember), this, [this](const Status &saved) {
        if (!saved)
            m_pane->banner()->showError(saved.error());
    });
}

void ChannelsPage::start()
{
    m_pane->exports()->confirmReplacing([this] {
        m_pane->start([config = m_server.config(), channels = m_listened](StreamSink &sink, const Context &context) {
            return listen(config, {channels}, sink, context);
        });
    });
}

void ChannelsPage::findChannelsToAdd()
{
    auto *dialog = new SuggestionsDialog(m_server, this);
    connect(dialog, &SuggestionsDialog::chosen, this, &ChannelsPage::listenTo);
    dialog->open();
}

void ChannelsPage::showIdle()
{
    StateStack *states = m_pane->states();
    if (m_pane->hasEvents())
        return;
    if (m_listened.names().isEmpty()) {
        states->showEmpty("notifications", tr("Hear what is being notified"),
                          tr("PostgreSQL has no wildcard. Type a channel's name exactly as pg_notify is given it, or "
                             "take those that the database mentions."));
        if (!m_suggested.isEmpty())
            states->addButton(m_suggested.size() == 1
                                  ? tr("Listen to the one found")
                                  : tr("Listen to all %1 found").arg(formatCount(m_suggested.size())),
                              [this] { listenTo(m_suggested); });
        states->addButton(tr("Find channels…"), [this] { findChannelsToAdd(); });
    } else if (m_pane->isRunning()) {
        states->showEmpty("notifications", tr("Waiting for notifications"),
                          tr("Each appears here when its sender commits. Letter case matters in a channel's name."));
    } else {
        states->showEmpty("notifications", tr("Not listening"));
        states->addButton(tr("Start listening"), [this] { start(); });
    }
}

void ChannelsPage::updateButton()
{
    const bool isRunning = m_pane->isRunning();
    m_startOrStop->setText(isRunning ? tr("Stop") : tr("Start"));
    m_startOrStop->setIcon(isRunning ? themedIcon("stop", Tone::Danger) : themedIcon("play", Tone::Good));
    m_startOrStop->setToolTip(isRunning ? tr("Stop listening (Ctrl+E)") : tr("Listen, beginning a new list (Ctrl+E)"));
    m_startOrStop->setEnabled(isRunning || !m_listened.names().isEmpty());
}

} // namespace Tusk
