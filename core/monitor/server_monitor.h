#pragma once

#include "core/monitor/alerts.h"
#include "core/monitor/history.h"
#include "core/server/server_link.h"

#include <QTimer>

namespace Tusk {

/// Polls a server, records its history and raises alerts. Views share one: `server.service<ServerMonitor>()`.
class ServerMonitor : public QObject
{
    Q_OBJECT

public:
    explicit ServerMonitor(ServerLink &server);
    ~ServerMonitor() override;

    /// These two take effect if set before the event loop next runs. The interval is otherwise the user's preference.
    void setInterval(std::chrono::milliseconds interval) { m_interval = interval; }
    void setHistoryPath(const QString &path) { m_history->path = path; }
    void setThresholds(const Thresholds &thresholds);
    /// Polls now, as after a change.
    void refresh();

    ServerLink &server() const { return m_server; }
    /// Null until the server first answers. It is stale while there is an error().
    const Observation *latest() const { return m_latest ? &*m_latest : nullptr; }
    const std::optional<Error> &error() const { return m_error; }
    const std::optional<Error> &historyError() const { return m_historyError; }
    const QList<Alert> &alerts() const { return m_alerts; }

    QFuture<Result<HistoryLines>> readHistory(TimeRange range, qint64 resolution);

Q_SIGNALS:
    void updated();
    /// Once for each new problem, however long it lasts.
    void alertsRaised(const QList<Tusk::Alert> &alerts);
    /// A slot was dropped, or the server restarted.
    void happened(const QString &text);

private:
    /// For the history's thread.
    struct HistoryFile
    {
        Result<History *> get();

        QString path = History::defaultPath();
        std::unique_ptr<History> history;
    };

    std::chrono::milliseconds interval() const;
    void take(const Observation &observation);

    ServerLink &m_server;
    std::shared_ptr<Tracker> m_tracker = std::make_shared<Tracker>();
    std::shared_ptr<HistoryFile> m_history = std::make_shared<HistoryFile>();
    Worker m_historyWorker;
    QTimer m_nextPoll;
    QTimer m_overdue;
    std::optional<std::chrono::milliseconds> m_interval;
    Thresholds m_thresholds = Thresholds::load();
    AlertGate m_gate;
    bool m_isPolling = false;
    bool m_pollsAgain = false;

    std::optional<Observation> m_latest;
    std::optional<Error> m_error;
    std::optional<Error> m_historyError;
    QList<Alert> m_alerts;
};

} // namespace Tusk
