#pragma once

#include "core/notify/channel_activity.h"
#include "core/server/server_link.h"
#include "core/stream/live_capture.h"
#include "ui/events/capture_pane.h"

namespace Tusk {

/// A CapturePane for notifications: their columns, their detail tabs, and the running of whatever fills it.
class MessagePane : public CapturePane
{
    Q_OBJECT

public:
    MessagePane(const QString &name, ServerLink &server);

    /// Replaces the messages on show, once the producer has begun.
    void start(const LiveCapture::Producer &producer);
    void stop();
    bool isRunning() const { return m_run != nullptr; }
    bool isReconnecting() const { return m_run && m_state == StreamState::Reconnecting; }
    bool hasEvents() const { return capture() && capture()->eventCount() > 0; }
    /// For the status bar.
    QString statusText() const;

Q_SIGNALS:
    void runningChanged();
    /// It is receiving, and the empty state may say so.
    void ready();
    /// The run is over; an error is on show already.
    void ended(bool failed);
    void captureReplaced();
    void activityRead(const QHash<QString, Tusk::ChannelActivity> &news);

private:
    void setUpDetail();
    void adopt(const CapturePtr &capture);
    void showState(StreamState state, const QString &detail);
    void showEnd(const std::optional<Error> &error, const LiveCapture::Producer &producer);
    void tally();

    ServerLink &m_server;
    std::unique_ptr<LiveCapture> m_run;
    StreamState m_state = StreamState::Connecting;
    QString m_stateDetail;
    bool m_isStarting = false;
    std::shared_ptr<ChannelTally> m_tally;
    qint64 m_tallied = 0;
    bool m_isTallying = false;
    Worker m_worker;
};

} // namespace Tusk
