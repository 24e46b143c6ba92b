#include "ui/notifications/notifications_view.h"

#include "core/notify/probe.h"
#include "core/notify/sending.h"
#include "core/settings/preferences.h"
#include "ui/notifications/channels_page.h"
#include "ui/notifications/composer.h"
#include "ui/notifications/message_pane.h"
#include "ui/notifications/queue_page.h"
#include "ui/notifications/trigger_dialog.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QActionGroup>
#include <QStackedWidget>

namespace Tusk {

const bool notificationsViewRegistered =
    ViewType::add<NotificationsView>({"notifications", QT_TR_NOOP("Notifications"), 30});

NotificationsView::NotificationsView(ServerLink &server)
    : m_server(server), m_channels(new ChannelsPage(server)), m_pages(new QStackedWidget), m_banner(new Banner),
      m_usage(plainLabel({}, "muted"))
{
    m_banner->setObjectName("probeBanner");
    m_usage->setObjectName("queueUsage");
    m_pages->addWidget(m_channels);
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(makeStrip());
    column->addWidget(m_banner);
    column->addWidget(m_pages, 1);
    setFocusProxy(m_channels);

    connect(m_pages, &QStackedWidget::currentChanged, this, &NotificationsView::showProgress);
    followPane(m_channels->pane());
    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &NotificationsView::readCapacity);
    tick->start(Preferences::current().pollInterval);
}

void NotificationsView::followPane(const MessagePane &pane)
{
    connect(&pane, &MessagePane::countChanged, this, &NotificationsView::showProgress);
    connect(&pane, &MessagePane::runningChanged, this, &NotificationsView::showProgress);
    connect(&pane, &MessagePane::ended, this, &NotificationsView::shortenRepeatedError);
}

void NotificationsView::showPage(int page)
{
    if (page == m_pages->count()) {
        m_pages->addWidget(m_queue = new QueuePage(m_server));
        followPane(m_queue->pane());
    }
    m_pages->setCurrentIndex(page);
}

QWidget *NotificationsView::makeStrip()
{
    auto *strip = new ToolStrip;
    auto *pages = new QActionGroup(this);
    for (const QString &title : {tr("Channels"), tr("Queue table")}) {
        const int page = int(pages->actions().size());
        QAction *action = pages->addAction(title);
        action->setCheckable(true);
        action->setChecked(page == 0);
        strip->addButton(action, Qt::ToolButtonTextOnly);
        connect(action, &QAction::triggered, this, [this, page] { showPage(page); });
        connect(m_pages, &QStackedWidget::currentChanged, action,
                [action, page](int shown) { action->setChecked(shown == page); });
    }
    strip->row()->addStretch();
    strip->row()->addWidget(m_usage);

    QAction *test = addAction(themedIcon("clock"), tr("Test delivery"));
    test->setToolTip(tr("Send a probe from a second connection, on a channel of our own"));
    connect(test, &QAction::triggered, this, [this, test] { probe(test); });
    strip->addButton(test);
    strip->addButton(addAction(themedIcon("edit"), tr("Make a table notify…"), this, &NotificationsView::writeTrigger));
    return strip;
}

void NotificationsView::open(const QVariantMap &arguments)
{
    if (!arguments.contains("channels"))
        return;
    m_pages->setCurrentWidget(m_channels);
    m_channels->listenTo(arguments.value("channels").toStringList());
}

QString NotificationsView::lossOnClose() const
{
    const QString loss = m_channels->pane().lossOnClose();
    return loss.isEmpty() && m_queue ? m_queue->pane().lossOnClose() : loss;
}

void NotificationsView::showEvent(QShowEvent *event)
{
    View::showEvent(event);
    readCapacity();
}

void NotificationsView::probe(QAction *action)
{
    action->setEnabled(false);
    m_banner->showMessage(Tone::Accent, tr("Sending a probe…"));
    const auto send = [config = m_server.config(), context = Context{m_prober.token()}]() -> Result<QString> {
        TUSK_TRY(delivery, probeDelivery(config, context));
        TUSK_CHECK(delivery.status());
        return delivery.summary();
    };
    whenDone(m_prober.run(send), this, [this, action](const Result<QString> &summary) {
        action->setEnabled(true);
        if (summary)
            m_banner->showMessage(Tone::Good, *summary);
        else
            m_banner->showError(summary.error());
        m_probeError = summary ? QString() : summary.error().message;
        shortenRepeatedError();
    });
}

void NotificationsView::shortenRepeatedError()
{
    const MessagePane &pane = currentPane();
    if (!m_probeError.isEmpty() && m_banner->text().contains(m_probeError) &&
        (pane.states()->stateText() + pane.banner()->text()).contains(m_probeError))
        m_banner->showMessage(Tone::Danger, tr("The probe did not arrive either, for the same reason."));
}

MessagePane &NotificationsView::currentPane() const
{
    return m_queue && m_pages->currentWidget() == m_queue ? m_queue->pane() : m_channels->pane();
}

void NotificationsView::writeTrigger()
{
    auto *dialog = new TriggerDialog(m_server.config(), this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { open({{"channels", QStringList{dialog->channel()}}}); });
    dialog->open();
}

void NotificationsView::readCapacity()
{
    if (!isVisible() || std::exchange(m_isReadingCapacity, true))
        return;
    const auto read = [](Connection &connection, const Context &context) {
        return readNotifyCapacity(connection, context.within(10s));
    };
    whenDone(m_server.pool().run(read), this, [this](const Result<NotifyCapacity> &capacity) {
        constexpr double WorryingUsage = 0.1;
        m_isReadingCapacity = false;
        m_usage->setText(capacity ? tr("Server's queue: %1 full").arg(capacity->usageText())
                                  : tr("Server's queue: unknown"));
        m_usage->setToolTip(plainTooltip(capacity ? tr("Notifications that some listener has yet to read. Once it is "
                                                       "full, every NOTIFY on the server fails.")
                                                  : capacity.error().message));
        setLook(m_usage, capacity && capacity->queueUsage >= WorryingUsage ? "danger" : "muted");
        if (capacity)
            m_channels->composer().setPayloadLimit(capacity->longestPayload);
    });
}

void NotificationsView::showProgress()
{
    setStatus(currentPane().statusText());
    const bool isDeaf = m_channels->pane().isReconnecting() || (m_queue && m_queue->pane().isReconnecting());
    if (std::exchange(m_isDeaf, isDeaf) != isDeaf)
        Q_EMIT badgeChanged({isDeaf ? "!" : ""});
}

} // namespace Tusk
