#pragma once

#include "ui/shell/view.h"

class QLabel;
class QStackedWidget;

namespace Tusk {

class Banner;
class ChannelsPage;
class MessagePane;
class QueuePage;

/// A server's NOTIFY traffic, and its queue table. open() takes `channels`, a list of names to listen on.
class NotificationsView : public View
{
    Q_OBJECT

public:
    explicit NotificationsView(ServerLink &server);

    void open(const QVariantMap &arguments) override;
    QString lossOnClose() const override;

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *makeStrip();
    void followPane(const MessagePane &pane);
    void showPage(int page);
    MessagePane &currentPane() const;
    void probe(QAction *action);
    void shortenRepeatedError();
    void writeTrigger();
    void readCapacity();
    void showProgress();

    ServerLink &m_server;
    ChannelsPage *m_channels;
    QueuePage *m_queue = nullptr; ///< Made when it is first shown.
    QStackedWidget *m_pages;
    Banner *m_banner;
    QLabel *m_usage;
    bool m_isReadingCapacity = false;
    bool m_isDeaf = false;
    QString m_probeError;
    Worker m_prober;
};

} // namespace Tusk
