#include "core/stream/stream_pump.h"

#include "protocol/base/text.h"
#include "protocol/wire/byte_writer.h"

namespace Tusk {

constexpr auto SyncInterval = 1s;
constexpr auto StopLimit = 5s;

StreamPump::StreamPump(const WatchPlan &plan, const WatchOptions &options, StreamSink &sink, StreamGuard &guard,
                       WatchProgress &progress)
    : m_plan(plan), m_options(options), m_sink(sink), m_guard(guard), m_progress(progress),
      m_consumes(plan.source.mode == WatchMode::Consume), m_decoder(makeDecoder(plan.source.plugin))
{}

Status StreamPump::start(SlotStream stream, const Context &context)
{
    ResumePoint &point = m_progress.point;
    // A new connection streams open transactions again from their start.
    for (const quint32 xid : QSet(point.streamed))
        TUSK_CHECK(insert(Record::Type::Superseded, point.boundary, ByteWriter().int32(xid).body()));
    m_repeats.restart(point);

    m_stream = std::move(stream);
    Connection &connection = m_stream.connection->connection();
    connection.onNotice = [this, last = QString()](const ServerMessage &message) mutable {
        if (message.severity() == "WARNING" && std::exchange(last, message.message()) != message.message())
            m_sink.serverWarned(explainStreamError(Error::fromServer(message), m_plan));
    };
    m_guard.progress(point.boundary, m_progress.events, std::nullopt);
    m_guard.guard(m_stream.slot, connection.transport().descriptor());
    m_findings = m_guard.findings();
    return m_stream.connection->start(m_stream.slot, point.boundary, m_plan.source.plugin.options, context.within(60s));
}

Status StreamPump::run(const Context &context)
{
    const Status pumped = pump(context);
    const Status flushed = m_sink.flush();
    if (pumped || pumped.error().kind == Error::Kind::Cancelled)
        return flushed ? finish() : flushed;
    const std::optional<Error> verdict = m_guard.findings().verdict;
    return verdict ? fail(*verdict) : pumped;
}

Status StreamPump::pump(const Context &context)
{
    const std::function<bool()> hasNews = [this] { return m_guard.pollCount() != m_pollsSeen; };
    for (;;) {
        TUSK_CHECK(drain());
        TUSK_CHECK(m_sink.flush());
        TUSK_CHECK(attend(context));
        if (isFinished())
            return {};
        if (canSwitch()) {
            TUSK_CHECK(start(m_handOver.take(), context));
            continue;
        }
        TUSK_CHECK(context.check());
        const Context until{context.token, std::min({m_nextReport, m_progress.endTime, context.deadline})};
        TUSK_CHECK(
            m_stream.connection->readMore(m_handOver.isWaitingForServer() ? until.within(20ms) : until, hasNews));
    }
}

Status StreamPump::drain()
{
    StreamMessage message;
    while (!isFinished() && !canSwitch()) {
        TUSK_TRY(received, m_stream.connection->next(message));
        if (!received)
            break;
        m_progress.lastHeard = message.record.time;
        if (!message.isKeepalive) {
            TUSK_CHECK(deliver(message.record));
            continue;
        }
        m_keepalive = std::max(m_keepalive, message.record.lsn);
        m_progress.point.reach(message.record.lsn);
        if (message.wantsReply)
            report();
    }
    return {};
}

Status StreamPump::deliver(const Record &record)
{
    TUSK_TRY(events, m_decoder->decode(record));
    if (events.empty())
        return {};
    if (record.type == Record::Type::Plugin) {
        TUSK_TRY(isRepeat, m_repeats.isRepeat(events, m_progress.point));
        m_passedEnd = !isRepeat && isPastEnd(events.front());
        if (isRepeat || m_passedEnd)
            return {};
    }
    TUSK_CHECK(m_sink.add(record, events));
    for (const Event &event : events)
        m_progress.point.advance(event);
    m_progress.events += qint64(events.size());
    if (const std::optional<double> lag = commitLag(record, events.back()))
        m_commitLag = lag;
    return {};
}

Status StreamPump::insert(Record::Type type, Lsn lsn, const QByteArray &payload)
{
    return deliver({type, lsn, Timestamp::now(), viewOf(payload)});
}

bool StreamPump::isPastEnd(const Event &event) const
{
    return m_options.endLsn && (event.is(OpeningKinds) || !event.inTransaction) &&
           std::max(event.finalLsn, event.lsn) > m_options.endLsn;
}

bool StreamPump::isFinished() const
{
    const Lsn boundary = m_progress.point.boundary;
    return m_passedEnd || m_sink.isFull() || (m_options.endLsn && boundary >= m_options.endLsn) ||
           (m_options.untilCaughtUp && boundary >= m_progress.caughtUpAt);
}

bool StreamPump::canSwitch() const
{
    const ResumePoint &point = m_progress.point;
    return m_handOver.isReadyAt(point.boundary) && !point.isInsideTransaction() &&
           (point.streamed.isEmpty() || m_findings.isUrgent);
}

Status StreamPump::attend(const Context &context)
{
    m_guard.progress(std::max(m_keepalive, m_progress.point.boundary), m_progress.events,
                     std::exchange(m_commitLag, std::nullopt));
    if (const qint64 polls = m_guard.pollCount(); std::exchange(m_pollsSeen, polls) != polls) {
        const bool hadSource = !std::exchange(m_findings, m_guard.findings()).isSourceGone;
        if (hadSource && m_findings.isSourceGone)
            m_sink.notice(
                tr("Slot %1 was dropped or lost, so our copy lets go of its WAL too.").arg(m_plan.source.slot));
        if (m_findings.verdict)
            return fail(*m_findings.verdict);
        // WAL that holds no commit may stay unflushed for long, and need not be waited for.
        if (m_findings.polledAt > m_progress.flushedBy)
            m_progress.caughtUpAt = std::min(m_progress.caughtUpAt, m_findings.server);
    }
    m_passedEnd = m_passedEnd || m_progress.endTime.hasExpired();
    m_handOver.advance(m_plan, m_findings.wantsHandOver, m_guard, context);

    if (m_consumes && m_progress.point.boundary > m_durable &&
        (m_progress.events > m_durableEvents ? m_nextSync : m_nextIdleSync).hasExpired())
        TUSK_CHECK(secure());
    if (m_nextReport.hasExpired() || m_findings.approved > m_acknowledged)
        report();
    return {};
}

Status StreamPump::secure()
{
    TUSK_CHECK(m_sink.makeDurable(m_progress.point.boundary));
    m_durable = m_progress.point.boundary;
    m_durableEvents = m_progress.events;
    m_nextSync = QDeadlineTimer(SyncInterval);
    m_nextIdleSync = QDeadlineTimer(m_options.statusInterval);
    m_guard.proposeAcknowledgement(m_durable);
    return {};
}

void StreamPump::report()
{
    m_acknowledged = m_findings.approved;
    // A shutdown waits until we have confirmed all that was sent; with no flush position, "written" counts.
    if (m_acknowledged && !m_findings.isBlind)
        m_stream.connection->report({.written = m_acknowledged, .flushed = m_acknowledged});
    else
        m_stream.connection->report({.written = std::max(m_keepalive, m_progress.point.boundary)});

    // Behind a backlog the server's own request for a reply would reach us too late.
    const auto interval = m_plan.senderTimeout > 0ms ? std::min(m_options.statusInterval, m_plan.senderTimeout / 2)
                                                     : m_options.statusInterval;
    m_nextReport = QDeadlineTimer(std::max(interval, 10ms));
}

Status StreamPump::finish()
{
    const Context context = Context().within(StopLimit);
    if (m_consumes) {
        TUSK_CHECK(secure());
        while (m_findings.approved < m_durable && !m_findings.verdict && context.token.sleepFor(1ms) && context.check())
            m_findings = m_guard.findings();
        report();
    }
    // The server sends the rest of its transaction first; if that is long, hanging up frees a temporary slot as well.
    const Status stopped = m_stream.connection->stop(m_consumes ? context : context.within(1s));
    if (stopped && !m_consumes)
        std::ignore = m_stream.connection->dropSlot(m_stream.slot, context);
    if (m_consumes && (!stopped || m_acknowledged < m_durable))
        m_sink.notice(
            tr("The server may not have taken the last acknowledgement. Resuming the same capture repeats nothing."));
    return {};
}

} // namespace Tusk
