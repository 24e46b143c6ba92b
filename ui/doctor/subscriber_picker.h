#pragma once

#include "protocol/client/connection_config.h"

#include <QComboBox>

namespace Tusk {

class ServerLink;

/// Chooses the subscriber: none, another server that is open in the window, or one typed into the connection form.
/// Until the user chooses, it takes the one open server that subscribes to the publisher.
class SubscriberPicker : public QComboBox
{
    Q_OBJECT

public:
    explicit SubscriberPicker(ServerLink &publisher);

    const std::optional<ConnectionConfig> &subscriber() const { return m_chosen; }
    /// Offers the open servers if there are others, and otherwise the form.
    void ask();

Q_SIGNALS:
    void chosen();

protected:
    void showEvent(QShowEvent *event) override;

private:
    QList<ServerLink *> openServers() const;
    void refill();
    void suggest();
    void choose(const QString &name, const std::optional<ConnectionConfig> &config);
    void take(int index);
    void askForOther();

    ServerLink &m_publisher;
    QList<std::pair<QString, ConnectionConfig>> m_choices;
    std::optional<ConnectionConfig> m_chosen;
    QString m_chosenName;
    bool m_isSettled = false;
};

} // namespace Tusk
