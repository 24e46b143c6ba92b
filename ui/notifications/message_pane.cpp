#include "ui/notifications/message_pane.h"

#include "core/notify/sender_directory.h"
#include "core/settings/preferences.h"
#include "protocol/base/text.h"
#include "ui/events/detail_tabs.h"
#include "ui/filter/filter_bar.h"
#include "ui/notifications/difference_tab.h"
#include "ui/notifications/plot_tab.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

namespace Tusk {
namespace {

QList<EventColumn> messageColumns(const SenderDirectory &senders)
{
    QList<EventColumn> columns = notificationColumns();
    EventColumn &sender = *std::ranges::find(columns, QString("pid"), &EventColumn::name);
    sender.characters = 24;
    sender.text = [&senders](const EventRow &row) {
        return row.pid ? (QString::number(row.pid) + ' ' + senders.describe(row.pid, row.time)).trimmed() : QString();
    };
    return columns;
}

} // namespace

MessagePane::MessagePane(const QString &name, ServerLink &server)
    : CapturePane(name, messageColumns(server.service<SenderDirectory>())), m_server(server)
{
    setObjectName(name);
    removeFramingChoice();
    hideSidePanels(); // The channel tree has the totals, and the detail needs the room.
    filterBar()->setExample("payload.total > 100");
    setUpDetail();
    connect(&server.service<SenderDirectory>(), &SenderDirectory::updated, list()->table()->viewport(),
            qOverload<>(&QWidget::update));
    connect(this, &CapturePane::countChanged, this, [this] {
        if (hasEvents() && !m_isStarting)
            states()->showContent();
    });
    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &MessagePane::tally);
    tick->start(200ms);
}

void MessagePane::setUpDetail()
{
    auto *difference = new DifferenceTab;
    auto *plot = new PlotTab;
    DetailTabs *tabs = detailTabs();
    tabs->setTabText(0, tr("Payload"));
    for (int index = 1; index < tabs->count(); ++index) // The payload's own viewer has its bytes.
        tabs->setTabVisible(index, false);
    tabs->insertTab(1, difference, tr("Difference"));
    tabs->insertTab(2, plot, tr("Plot"));
    connect(this, &CapturePane::detailShown, this, [this, difference, plot](const EventDetail &detail) {
        const QString channel =
            toQString(Backend::parseNotification(viewOf(detail.payload)).value_or(Backend::Notification()).channel);
        difference->showMessage(capture(), detail, channel);
        plot->showMessage(capture(), detail, channel);
    });
}

void MessagePane::start(const LiveCapture::Producer &producer)
{
    m_run = std::make_unique<LiveCapture>(producer);
    connect(m_run.get(), &LiveCapture::began, this, &MessagePane::adopt);
    connect(m_run.get(), &LiveCapture::stateChanged, this, &MessagePane::showState);
    connect(m_run.get(), &LiveCapture::noticed, this,
            [this](const QString &text) { banner()->showMessage(Tone::Warning, text); });
    connect(m_run.get(), &LiveCapture::ended, this,
            [this, producer](const std::optional<Error> &error) { showEnd(error, producer); });
    m_isStarting = true;
    m_state = StreamState::Connecting;
    banner()->hide();
    states()->showLoading(tr("Waiting for the server"));
    states()->addButton(tr("Cancel"), [this] { stop(); });
    Q_EMIT runningChanged();
}

void MessagePane::stop()
{
    if (m_run)
        m_run->stop();
}

void MessagePane::adopt(const CapturePtr &capture)
{
    m_isStarting = false;
    m_tally = std::make_shared<ChannelTally>(capture);
    m_tallied = 0;
    setCapture(capture);
    setLive(true);
    Q_EMIT captureReplaced();
}

void MessagePane::showState(StreamState state, const QString &detail)
{
    const StreamState before = std::exchange(m_state, state);
    m_stateDetail = detail;
    if (state == StreamState::Reconnecting)
        banner()->showMessage(Tone::Warning, tr("Nothing can be heard until the connection is back. %1").arg(detail));
    else if (before == StreamState::Reconnecting)
        banner()->hide();
    if (state == StreamState::Streaming && !hasEvents())
        Q_EMIT ready();
    Q_EMIT runningChanged();
}

void MessagePane::showEnd(const std::optional<Error> &error, const LiveCapture::Producer &producer)
{
    if (isReconnecting())
        banner()->hide();
    m_run.release()->deleteLater();
    m_isStarting = false;
    setLive(false);
    const auto again = [this, producer] { start(producer); };
    if (hasEvents())
        states()->showContent();
    if (error && hasEvents()) {
        banner()->showError(*error);
    } else if (error) {
        states()->showError(tr("No messages can be shown"), *error);
        states()->addButton(tr("Try again"), again);
    }
    Q_EMIT ended(error.has_value()); // NOLINT(readability-misleading-indentation): Q_EMIT is empty.
    Q_EMIT runningChanged();
}

QString MessagePane::statusText() const
{
    QStringList parts = {!m_run                                 ? tr("stopped")
                         : m_state == StreamState::Streaming    ? m_stateDetail
                         : m_state == StreamState::Reconnecting ? tr("reconnecting")
                                                                : tr("reading")};
    if (!capture() || m_isStarting)
        return {};
    return (parts << countText()).join(" · ");
}

void MessagePane::tally()
{
    if (!m_tally || m_tallied == capture()->eventCount() || std::exchange(m_isTallying, true))
        return;
    whenDone(m_worker.run([tally = m_tally] { return tally->advance(); }), this,
             [this, tally = m_tally](const ChannelTally::News &news) {
                 m_isTallying = false;
                 if (tally != m_tally)
                     return;
                 m_tallied = news.position;
                 m_server.service<SenderDirectory>().lookUp(news.senders);
                 Q_EMIT activityRead(news.channels);
             });
}

} // namespace Tusk
