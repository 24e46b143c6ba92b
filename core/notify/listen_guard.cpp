#include "core/notify/listen_guard.h"

#include "platform/socket_breaker.h"

namespace Tusk {

class ListenGuard::Watch
{
public:
    using Clock = std::chrono::steady_clock;

    Watch(Connection &listener, std::chrono::milliseconds patience)
        : m_config(listener.config()), m_pid(listener.backendPid()), m_patience(patience),
          m_socket(listener.transport().descriptor())
    {}

    void run(const Context &context)
    {
        ConnectionPtr connection;
        while (context.token.sleepFor(m_patience / 20)) {
            if (Clock::now() - caughtUpAt.load() < m_patience / 3) {
                connection.reset();
            } else if (doesHarm(connection, context.within(m_patience / 2))) {
                hasBroken = true;
                m_socket.breakConnection();
                return;
            }
        }
    }

    std::atomic<Clock::time_point> readAt = Clock::now();
    std::atomic<Clock::time_point> caughtUpAt = Clock::now();
    std::atomic<bool> hasBroken = false;

private:
    struct Pressure
    {
        std::optional<bool> isWaitingForUs; ///< Unknown behind a pooler, which hides our pid.
        double queueUsage = 0;
    };

    Result<Pressure> readPressure(ConnectionPtr &connection, const Context &context) const
    {
        if (!connection || !connection->isOpen()) {
            TUSK_TRY(opened, Connection::open(m_config, context));
            connection = std::move(opened);
        }
        TUSK_TRY(row,
                 connection->queryRow(
                     QString("SELECT pg_catalog.pg_notification_queue_usage() AS usage, (SELECT wait_event IS NOT "
                             "DISTINCT FROM 'ClientWrite' FROM pg_catalog.pg_stat_activity WHERE pid = %1) AS waits")
                         .arg(m_pid),
                     context));
        return Pressure{row.isNull("waits") ? std::nullopt : std::optional(row.isTrue("waits")),
                        row.real("usage").value_or(0)};
    }

    bool doesHarm(ConnectionPtr &connection, const Context &context) const
    {
        constexpr double MostQueueUsage = 0.1;
        const Result<Pressure> pressure = readPressure(connection, context);
        // Later than the listener itself gives up on a silent server, which it can name better.
        const bool isStuck = Clock::now() - readAt.load() > m_patience * 3 / 2;
        if (!pressure)
            return isStuck;
        return pressure->isWaitingForUs.value_or(true) && (isStuck || pressure->queueUsage >= MostQueueUsage);
    }

    const ConnectionConfig m_config;
    const qint32 m_pid;
    const std::chrono::milliseconds m_patience;
    const Platform::SocketBreaker m_socket;
};

ListenGuard::ListenGuard(Connection &listener, std::chrono::milliseconds patience)
    : m_watch(std::make_shared<Watch>(listener, patience))
{
    m_worker.post([watch = m_watch, context = Context{m_worker.token()}] { watch->run(context); });
}

void ListenGuard::noteReading()
{
    m_watch->readAt = Watch::Clock::now();
}

void ListenGuard::noteCaughtUp()
{
    m_watch->caughtUpAt = Watch::Clock::now();
}

std::optional<Error> ListenGuard::verdict() const
{
    if (!m_watch->hasBroken)
        return std::nullopt;
    return Error{.kind = Error::Kind::Connection,
                 .message = tr("Notifications came faster than they were taken, so Tuskscope disconnected before "
                               "they could fill the server's queue.")};
}

} // namespace Tusk
