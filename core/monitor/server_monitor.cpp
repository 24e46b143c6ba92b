#include "core/monitor/server_monitor.h"

#include "core/settings/preferences.h"

namespace Tusk {

Result<History *> ServerMonitor::HistoryFile::get()
{
    if (!history) {
        TUSK_TRY(opened, History::open(path));
        history = std::move(opened);
    }
    return history.get();
}

ServerMonitor::ServerMonitor(ServerLink &server) : m_server(server)
{
    m_nextPoll.setSingleShot(true);
    m_overdue.setSingleShot(true);
    connect(&m_nextPoll, &QTimer::timeout, this, &ServerMonitor::refresh);
    connect(&server, &ServerLink::stateChanged, this, [this] {
        if (m_error && m_server.state() == ServerLink::State::Connected)
            refresh();
    });
    connect(&m_overdue, &QTimer::timeout, this, [this] {
        m_error = Error{Error::Kind::TimedOut, tr("The server is not answering.")};
        Q_EMIT updated();
    });
    m_nextPoll.start(0);
}

ServerMonitor::~ServerMonitor()
{
    m_historyWorker.post([file = m_history] { file->history.reset(); });
}

std::chrono::milliseconds ServerMonitor::interval() const
{
    return m_interval.value_or(Preferences::current().pollInterval);
}

void ServerMonitor::setThresholds(const Thresholds &thresholds)
{
    m_thresholds = thresholds;
    refresh();
}

void ServerMonitor::refresh()
{
    m_pollsAgain = std::exchange(m_isPolling, true);
    if (m_pollsAgain)
        return;
    m_nextPoll.stop();
    m_overdue.start(8s);
    const Tracker::Options options{interval(), m_server.profile().walVolumeBytes};
    const auto poll = [tracker = m_tracker, options, failedBefore = m_error.has_value()](Connection &connection,
                                                                                         const Context &context) {
        if (failedBefore)
            tracker->interrupt();
        return tracker->poll(connection, options, context.within(15s));
    };
    whenDone(m_server.session().run(poll), this, [this](const Result<Observation> &observation) {
        m_isPolling = false;
        m_overdue.stop();
        m_error = observation ? std::nullopt : std::optional(observation.error());
        // Trying a wrong password every second would fill the server's log, or lock the account.
        const bool mayPass = !m_error || m_error->isTransient() || m_error->kind == Error::Kind::TimedOut;
        m_nextPoll.start(m_pollsAgain ? 0ms
                         : mayPass    ? interval()
                                      : std::max<std::chrono::milliseconds>(interval(), 1min));
        if (observation)
            take(*observation);
        Q_EMIT updated();
    });
}

void ServerMonitor::take(const Observation &observation)
{
    m_latest = observation;
    m_alerts = alertsOf(observation, m_thresholds);
    const auto record = [file = m_history, key = History::keyOf(m_server.config(), observation.snapshot.server),
                         sample = HistoryBucket::of(observation)]() -> Status {
        TUSK_TRY(history, file->get());
        return history->record(key, sample);
    };
    whenDone(m_historyWorker.run(record), this, [this](const Status &recorded) {
        m_historyError = recorded ? std::nullopt : std::optional(recorded.error());
    });

    const QString time = Preferences::current().display(observation.snapshot.time).toString("HH:mm:ss");
    QStringList news;
    if (observation.serverRestarted)
        news.append(tr("The server has restarted; it was back by %1.").arg(time));
    for (const QString &name : observation.droppedSlots)
        news.append(tr("Slot %1 was dropped; it was gone by %2.").arg(name, time));
    if (!news.isEmpty())
        Q_EMIT happened(news.join('\n'));
    if (const QList<Alert> fresh = m_gate.fresh(m_alerts, observation.time()); !fresh.isEmpty())
        Q_EMIT alertsRaised(fresh);
}

QFuture<Result<HistoryLines>> ServerMonitor::readHistory(TimeRange range, qint64 resolution)
{
    const QString key = History::keyOf(m_server.config(), m_latest ? m_latest->snapshot.server : ServerFacts());
    return m_historyWorker.run([file = m_history, key, range, resolution]() -> Result<HistoryLines> {
        TUSK_TRY(history, file->get());
        return history->read(key, range, resolution);
    });
}

} // namespace Tusk
