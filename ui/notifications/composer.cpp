#include "ui/notifications/composer.h"

#include "core/notify/sending.h"
#include "core/settings/preferences.h"
#include "ui/notifications/payload_editor.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace Tusk {

Composer::Composer(ServerLink &server)
    : m_server(server), m_channel(new QLineEdit), m_payload(new PayloadEditor), m_history(new QComboBox),
      m_resend(new QPushButton(tr("Resend"))), m_send(new QPushButton), m_problem(new Banner)
{
    m_channel->setObjectName("sendChannel");
    m_channel->setPlaceholderText(tr("Channel to send on"));
    m_channel->setAccessibleName(m_channel->placeholderText());
    m_history->setObjectName("sentHistory");
    m_history->setPlaceholderText(tr("Nothing sent yet"));
    m_history->setAccessibleName(tr("Sent earlier"));
    m_history->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_problem->setObjectName("sendProblem");
    m_send->setObjectName("send");
    setLook(m_send, "primary");
    m_payload->setLimit(LongestPayload);

    auto *top = new QHBoxLayout;
    top->addWidget(m_channel, 1);
    top->addWidget(m_send);
    auto *bottom = new QHBoxLayout;
    bottom->addWidget(m_history, 1);
    bottom->addWidget(m_resend);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Medium, Space::Medium, Space::Medium, Space::Medium);
    column->setSpacing(Space::Small);
    column->addLayout(top);
    column->addWidget(m_payload, 1);
    column->addWidget(m_problem);
    column->addLayout(bottom);

    connect(m_channel, &QLineEdit::textChanged, this, &Composer::updateButtons);
    connect(m_payload, &PayloadEditor::changed, this, &Composer::updateButtons);
    connect(m_send, &QPushButton::clicked, this, [this] { send(m_channel->text(), m_payload->text()); });
    connect(m_resend, &QPushButton::clicked, this, [this] {
        const QStringList sent = m_history->currentData().toStringList();
        send(sent[0], sent[1]);
    });
    connect(m_history, &QComboBox::activated, this, [this] {
        const QStringList sent = m_history->currentData().toStringList();
        m_channel->setText(sent[0]);
        m_payload->setText(sent[1]);
    });
    if (server.config().readOnly)
        m_history->setPlaceholderText(tr("Read-only: nothing can be sent"));
    updateButtons();
}

void Composer::suggestChannel(const QString &channel)
{
    if (!m_channel->isModified() || m_channel->text().isEmpty())
        m_channel->setText(channel);
}

void Composer::prepare(const QString &channel, const QString &payload)
{
    m_channel->setText(channel);
    m_channel->setModified(true); // So that no suggestion replaces it.
    m_payload->setText(payload);
    m_payload->setFocus();
}

void Composer::setPayloadLimit(qsizetype bytes)
{
    m_payload->setLimit(bytes);
}

void Composer::updateButtons()
{
    const bool maySend = !m_server.config().readOnly;
    const Result<QString> sql = notifySql(m_channel->text(), m_payload->text());
    m_send->setText(m_payload->isBrokenJson() ? tr("Send as text") : tr("Send"));
    m_send->setShortcut(tr("Ctrl+Return")); // setText() clears it.
    m_send->setEnabled(maySend && !m_channel->text().isEmpty() && !m_payload->isTooLong());
    m_send->setToolTip(plainTooltip(sql ? sql->left(500) + "\n(Ctrl+Enter)" : sql.error().message));
    m_resend->setEnabled(maySend && m_history->count() > 0);
    m_history->setEnabled(m_history->count() > 0);
}

void Composer::send(const QString &channel, const QString &payload)
{
    if (std::exchange(m_isSending, true))
        return;
    const auto notify = [channel, payload](Connection &connection, const Context &context) {
        return sendNotification(connection, channel, payload, context.within(30s));
    };
    whenDone(m_server.pool().run(notify), this, [this, channel, payload](const Status &sent) {
        m_isSending = false;
        if (sent)
            remember(channel, payload);
        else
            m_problem->showError(sent.error());
        updateButtons();
    });
    m_problem->hide();
}

void Composer::remember(const QString &channel, const QString &payload)
{
    constexpr int MostRemembered = 100;
    const QStringList sent = {channel, payload};
    m_history->removeItem(m_history->findData(sent));
    m_history->insertItem(0,
                          QString("%1  %2  %3")
                              .arg(Preferences::current().display(Timestamp::now()).toString("HH:mm:ss"), channel,
                                   payload.left(80).simplified()),
                          sent);
    m_history->removeItem(MostRemembered);
    m_history->setCurrentIndex(0);
}

} // namespace Tusk
