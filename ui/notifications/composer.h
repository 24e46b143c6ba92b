#pragma once

#include "core/server/server_link.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace Tusk {

class Banner;
class PayloadEditor;

/// Writes and sends a notification. What was sent is kept for resending, in memory only: a payload may hold a secret.
class Composer : public QWidget
{
    Q_OBJECT

public:
    explicit Composer(ServerLink &server);

    /// Fills in the channel, unless the user has typed one.
    void suggestChannel(const QString &channel);
    /// Fills in a message, and waits for the user to send it.
    void prepare(const QString &channel, const QString &payload);
    void setPayloadLimit(qsizetype bytes);

private:
    void send(const QString &channel, const QString &payload);
    void remember(const QString &channel, const QString &payload);
    void updateButtons();

    ServerLink &m_server;
    QLineEdit *m_channel;
    PayloadEditor *m_payload;
    QComboBox *m_history;
    QPushButton *m_resend;
    QPushButton *m_send;
    Banner *m_problem;
    bool m_isSending = false;
};

} // namespace Tusk
