#include "core/stream/stream_guard.h"

#include "core/stream/stream_queries.h"
#include "core/text/units.h"
#include "platform/socket_breaker.h"

namespace Tusk {

constexpr auto PollInterval = 500ms;
constexpr auto PollTimeout = 20s;
/// A shutdown waits until we have read the whole backlog, so leave soon after the server stops answering.
constexpr auto BlindLimit = 2s;
constexpr auto ReleaseLimit = 3s;

static QString explainSlotWait(const QString &blockers, bool isStandby)
{
    if (isStandby) {
        return tr("A standby makes the slot only once its primary has logged which transactions are open, and those "
                  "have ended. On an idle primary, run SELECT pg_log_standby_snapshot().");
    }
    return blockers.isEmpty() ? QString() : tr("The server makes the slot only once %1 has ended.").arg(blockers);
}

StreamGuard::StreamGuard(const WatchPlan &plan, const WatchOptions &options, StreamSink &sink, CancelToken streamToken)
    : m_plan(plan), m_mayTakeLastSlot(options.mayTakeLastSlot), m_sink(sink), m_streamToken(std::move(streamToken))
{
    m_running = m_worker.run([this] {
        run();
        return true;
    });
}

StreamGuard::~StreamGuard()
{
    m_context.token.cancel();
    m_running.waitForFinished();
}

void StreamGuard::guard(const QString &slot, qintptr socket)
{
    const std::lock_guard lock(m_mutex);
    m_slot = slot;
    m_socket = std::make_unique<Platform::SocketBreaker>(socket);
    m_next = {};
    m_findings.wantsHandOver = false;
    m_findings.isUrgent = false;
    m_releaseDeadline = QDeadlineTimer::Forever;
}

void StreamGuard::guardNext(const QString &slot, Connection &connection)
{
    const std::lock_guard lock(m_mutex);
    m_next = {slot, std::make_unique<Platform::SocketBreaker>(connection.transport().descriptor()),
              connection.canceller()};
}

void StreamGuard::progress(Lsn received, qint64 events, std::optional<double> commitLag)
{
    const std::lock_guard lock(m_mutex);
    m_sample.received = received;
    m_sample.events = events;
    if (commitLag)
        m_sample.lagSeconds = commitLag;
}

void StreamGuard::proposeAcknowledgement(Lsn position)
{
    {
        const std::lock_guard lock(m_mutex);
        m_proposed = position;
    }
    m_context.token.wake();
}

StreamGuard::Findings StreamGuard::findings() const
{
    const std::lock_guard lock(m_mutex);
    return m_findings;
}

void StreamGuard::run()
{
    ConnectionPtr connection;
    QDeadlineTimer blindLimit = QDeadlineTimer::Forever;
    while (!m_context.token.isCancelled()) {
        const Status polled = poll(connection);
        {
            const std::lock_guard lock(m_mutex);
            m_findings.isBlind = !polled;
            blindLimit = polled ? QDeadlineTimer::Forever : std::min(blindLimit, QDeadlineTimer(BlindLimit));
            if (!polled && (blindLimit.hasExpired() || polled.error().kind == Error::Kind::TimedOut))
                condemn({.kind = Error::Kind::Connection, .message = polled.error().message});
        }
        releaseNext();
        ++m_pollCount;
        m_streamToken.wake();
        std::ignore = waitUntil(
            [&] {
                const std::lock_guard lock(m_mutex);
                return polled && !m_findings.verdict && m_proposed > m_findings.approved;
            },
            m_context.within(PollInterval));
    }
}

void StreamGuard::releaseNext()
{
    std::unique_lock lock(m_mutex);
    if (!m_findings.verdict || !m_next.socket)
        return;
    const NextSlot next = std::exchange(m_next, {});
    lock.unlock();
    next.creation.send(Context().within(next.creation.patience()));
    next.socket->breakConnection();
}

Status StreamGuard::poll(ConnectionPtr &connection)
{
    const Context context = m_context.within(PollTimeout);
    if (!connection || !connection->isOpen()) {
        TUSK_TRY(opened, Connection::open(m_plan.config, context));
        connection = std::move(opened);
    }

    std::unique_lock lock(m_mutex);
    const QString slot = m_slot;
    const Lsn proposed = m_proposed;
    const QString nextSlot = m_next.name;
    const qint32 waitingPid = slot.isEmpty() ? m_next.creation.key.pid : 0;
    lock.unlock();

    const auto startedAt = std::chrono::steady_clock::now();
    TUSK_TRY(found, pollStream(*connection, slot, nextSlot, m_plan.source.slot, context));
    TUSK_TRY(blockers, waitingPid ? describeBlockers(*connection, waitingPid, context) : QString());

    lock.lock();
    if (slot != m_slot || (slot.isEmpty() && nextSlot.isEmpty()))
        return {};
    judge(found, connection->parameter("application_name"));
    if (slot.isEmpty()) {
        const QString wait = explainSlotWait(blockers, found.isStandby);
        if (!wait.isEmpty() && std::exchange(m_lastWait, wait) != wait)
            m_sink.stateChanged(StreamState::WaitingForSlot, wait);
        return {};
    }
    if (!m_findings.verdict)
        m_findings.approved = proposed;

    StreamSample sample = m_sample;
    m_sample.lagSeconds.reset();
    if (!sample.lagSeconds && m_findings.server && sample.received >= m_findings.server)
        sample.lagSeconds = 0;
    sample.time = found.time;
    sample.server = std::max(found.server, sample.received);
    sample.confirmed = found.sourceConfirmed;
    const bool isFirst = !std::exchange(m_findings.server, found.server);
    m_findings.polledAt = startedAt;
    lock.unlock();
    if (isFirst)
        m_sink.sampled({.time = {sample.time.micros - 1000}, .events = sample.events});
    m_sink.sampled(sample);
    return {};
}

void StreamGuard::judge(const StreamPoll &poll, const QString &applicationName)
{
    if (m_plan.source.mode == WatchMode::Consume) {
        if (matchesStandbyNames(poll.standbyNames, applicationName))
            condemn(wouldBeSynchronous(poll.standbyNames));
        return;
    }

    const Lsn keptAnyway = poll.othersRestart ? std::min(poll.othersRestart, poll.server) : poll.server;
    const qint64 retained = poll.ownRestart ? keptAnyway - poll.ownRestart : 0;
    const qint64 spare = std::min(poll.capacity.freeSlots, poll.capacity.freeSenders);
    const bool hasRoom = spare > (m_mayTakeLastSlot ? 0 : 1);

    if (m_plan.source.mode == WatchMode::Copy && !poll.sourceKeepsWal && !std::exchange(m_findings.isSourceGone, true))
        m_releaseDeadline = QDeadlineTimer(ReleaseLimit);
    m_findings.isUrgent = !m_releaseDeadline.isForever() || retained > m_plan.walBudget / 2;
    m_findings.wantsHandOver = hasRoom && (m_findings.isUrgent || retained > m_plan.walBudget / 4);

    if (m_releaseDeadline.hasExpired()) {
        condemn({.kind = Error::Kind::Refused,
                 .message = tr("Stopped, so that the server can free its WAL: slot %1 was dropped or lost before we "
                               "had read its backlog.")
                                .arg(m_plan.source.slot)});
    } else if (retained > m_plan.walBudget) {
        condemn({.kind = Error::Kind::Refused,
                 .message = tr("Stopped to protect the server: watching alone kept %1 of WAL, over the budget of %2.")
                                .arg(formatBytes(double(retained)), formatBytes(double(m_plan.walBudget))),
                 .hint = hasRoom ? tr("A long transaction, or changes coming faster than they were read, kept us from "
                                      "freeing it. A larger budget allows more.")
                                 : tr("Freeing it takes a spare replication slot and WAL sender for a moment, and the "
                                      "server has too few.")});
    }
}

void StreamGuard::condemn(Error verdict)
{
    if ((!m_socket && !m_next.socket) || m_findings.verdict)
        return;
    m_findings.verdict = std::move(verdict);
    if (m_socket)
        m_socket->breakConnection();
}

} // namespace Tusk
