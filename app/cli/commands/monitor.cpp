#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "core/monitor/metrics_server.h"
#include "core/monitor/prometheus.h"
#include "core/monitor/server_monitor.h"
#include "core/profiles/profile_store.h"

namespace Tusk {
namespace {

/// Says each change for the worse or the better once.
void narrateMonitor(ServerMonitor &monitor)
{
    const auto tell = [name = monitor.server().name()](const QString &text) { say(name + ": " + text); };
    QObject::connect(&monitor, &ServerMonitor::happened, &monitor, tell);
    QObject::connect(&monitor, &ServerMonitor::alertsRaised, &monitor, [tell](const QList<Alert> &alerts) {
        for (const Alert &alert : alerts)
            tell(alert.text);
    });
    QObject::connect(&monitor, &ServerMonitor::updated, &monitor, [&monitor, tell, told = QString()]() mutable {
        std::optional<Error> trouble = monitor.error() ? monitor.error() : monitor.historyError();
        if (!trouble)
            trouble = missingRights(monitor.latest()->snapshot);
        const QString state = trouble ? trouble->toString() : tr("recording");
        if (std::exchange(told, state) != state)
            tell(state);
    });
}

class MonitorCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        arguments.option("--interval", m_interval, tr("Time between polls (1s)"));
        arguments.parsed("--listen", m_listen, ListenAddress::parse, tr("Where to serve /metrics (127.0.0.1:9187)"))
            .valueName("ADDRESS:PORT");
        arguments.option("--history", m_historyPath, tr("The history's file (the window's)")).valueName("FILE");
        arguments.option("--duration", m_duration, tr("End after this long"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_interval < 100ms || m_interval > 1h)
            return wrongUsage(tr("--interval must be from 100ms to 1h."));
        TUSK_TRY(configs, m_connection.resolveEach());
        TUSK_CHECK(History::open(m_historyPath));

        QObject owner;
        QList<ServerMonitor *> monitors;
        for (const auto &[name, config] : configs) {
            auto *server = new ServerLink(name, config, ProfileStore().findOrEmpty(config.profileId), &owner);
            ServerMonitor &monitor = server->service<ServerMonitor>();
            monitor.setInterval(m_interval);
            monitor.setHistoryPath(m_historyPath);
            narrateMonitor(monitor);
            monitors.append(&monitor);
        }
        const auto hasAnswered = [](const ServerMonitor *monitor) { return monitor->latest() || monitor->error(); };
        const auto metrics = [&] {
            QMap<QString, const Observation *> servers;
            for (const ServerMonitor *monitor : std::as_const(monitors)) {
                if (hasAnswered(monitor))
                    servers.insert(monitor->server().name(), monitor->error() ? nullptr : monitor->latest());
            }
            return prometheusText(servers);
        };
        MetricsServer http(metrics);
        TUSK_TRY(url, http.listen(m_listen));

        for (const ServerMonitor *monitor : std::as_const(monitors))
            QObject::connect(monitor, &ServerMonitor::updated, &http, [&, url = url] {
                if (std::ranges::all_of(monitors, hasAnswered) && !std::exchange(m_isReady, true))
                    say(tr("ready: metrics at %1, history in %2").arg(url, m_historyPath));
            });
        std::ignore = waitUntil([] { return false; }, m_duration > 0ms ? context.within(m_duration) : context);
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    std::chrono::milliseconds m_interval = 1s;
    std::chrono::milliseconds m_duration{0};
    ListenAddress m_listen;
    QString m_historyPath = History::defaultPath();
    bool m_isReady = false;
};

const CommandRegistration<MonitorCommand> monitorRegistration("monitor",
                                                              QT_TR_NOOP("Record lag, and serve Prometheus metrics"));

} // namespace
} // namespace Tusk
