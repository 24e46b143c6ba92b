#pragma once

#include "core/notify/listen.h"
#include "core/server/server_link.h"

#include <QSplitter>

namespace Tusk {

class ChannelPanel;
class Composer;
class MessagePane;

/// Plain LISTEN: the channel tree and the composer, beside the messages.
class ChannelsPage : public QSplitter
{
    Q_OBJECT

public:
    explicit ChannelsPage(ServerLink &server);
    ~ChannelsPage() override;

    /// False, with the reason on show, if a name cannot be a channel's.
    bool listenTo(const QStringList &channels);
    MessagePane &pane() { return *m_pane; }
    Composer &composer() { return *m_composer; }

private:
    void connectPanel();
    void addSendAgain();
    void setChannels(const QStringList &channels);
    void showOnly(const QString &path, const QStringList &channels);
    void start();
    void findChannelsToAdd();
    void showIdle();
    void updateButton();

    ServerLink &m_server;
    ChannelSet m_listened;
    ChannelPanel *m_panel;
    Composer *m_composer;
    MessagePane *m_pane;
    QAction *m_startOrStop = nullptr;
    QStringList m_suggested;
    QString m_treeFilter;
};

} // namespace Tusk
