#include "core/stream/watch.h"

#include "core/stream/stream_pump.h"
#include "core/stream/table_catalog.h"

namespace Tusk {
namespace {

/// Opens a stream, and opens it again when the connection is lost.
class Watcher
{
public:
    Watcher(ConnectionConfig config, WatchOptions options, StreamSink &sink, Context context)
        : m_config(std::move(config)), m_options(std::move(options)), m_sink(sink), m_context(std::move(context))
    {}

    Status run()
    {
        constexpr auto LongestPause = 5000ms;
        m_sink.stateChanged(StreamState::Connecting, {});
        for (;;) {
            Status status = attempt();
            if (status || m_context.token.isCancelled())
                return status || status.error().kind == Error::Kind::File ? status : Status();
            if (dropUnusablePublication(status.error()))
                continue;
            if (!mayRetry(status.error()) || m_progress.endTime.hasExpired())
                return fail(explainStreamError(status.error(), m_plan));
            if (m_lossReason.isEmpty())
                m_lossReason = status.error().message;
            m_sink.stateChanged(StreamState::Reconnecting, status.error().message);
            m_context.token.sleepFor(m_pause);
            m_pause = std::min(m_pause * 2, LongestPause);
        }
    }

private:
    static constexpr auto FirstPause = 100ms;

    Status attempt()
    {
        TUSK_CHECK(plan());
        StreamGuard guard(m_plan, m_options, m_sink, m_context.token);
        TUSK_TRY(stream, SlotStream::connect(m_plan, m_context));
        TUSK_CHECK(identify(*stream.connection));
        TUSK_CHECK(acquireSlot(stream, guard));

        StreamPump pump(m_plan, m_options, m_sink, guard, m_progress);
        TUSK_CHECK(settleStart(stream.start, pump));
        TUSK_CHECK(pump.start(std::move(stream), m_context));
        if (!std::exchange(m_hasStreamed, true) && m_options.duration > 0ms)
            m_progress.endTime = QDeadlineTimer(m_options.duration);
        m_sink.stateChanged(StreamState::Streaming, m_plan.source.title());

        const QDeadlineTimer steady(1s);
        const qint64 eventsBefore = m_progress.events;
        Status status = pump.run(m_context);
        if (steady.hasExpired() || m_progress.events > eventsBefore)
            m_pause = FirstPause;
        return status;
    }

    Status plan()
    {
        TUSK_TRY(connection, Connection::open(m_config, m_context));
        if (m_hasBegun) { // Only the slot's state may have changed; the stream must stay what it was.
            WatchOptions again = m_options;
            again.createSlot = false;
            again.plugin = m_plan.source.plugin.name;
            again.publications.clear();
            again.pluginOptions = m_plan.source.plugin.options;
            TUSK_TRY(current, planWatch(connection, again, m_context.within(60s)));
            m_plan.config = current.config;
            m_plan.slotExists = current.slotExists;
            m_plan.slotConfirmed = current.slotConfirmed;
            return {};
        }
        TUSK_TRY(first, planWatch(connection, m_options, m_context.within(60s)));
        TUSK_TRY(tables, readTableCatalog(*connection, first.source.plugin.name, m_context.within(60s)));
        first.source.plugin.tables = tables;
        m_plan = first;
        m_config = m_config.withDatabase(first.source.database); // It keeps every host, for a failover.
        m_progress.caughtUpAt = first.insertLsn;
        m_progress.flushedBy = std::chrono::steady_clock::now() + first.flushDelay;
        for (const QString &note : first.notes)
            m_sink.notice(note);
        return {};
    }

    Status identify(ReplicationConnection &connection)
    {
        TUSK_TRY(identity, connection.identifySystem(m_context.within(60s)));
        const SystemIdentity known{std::exchange(m_plan.source.systemId, identity.systemId),
                                   std::exchange(m_plan.source.timeline, identity.timeline)};
        if (!m_hasBegun || identity == known)
            return {};
        if (m_options.mode == WatchMode::Consume)
            return fail(
                Error::Kind::Refused,
                tr("The server is now another one, or on another timeline, so the capture's position no longer holds."),
                tr("Consume into a new capture."));
        m_lossReason += ' ' + tr("The server is now another one, or on another timeline.");
        m_progress.point = {};
        m_options.startLsn = {};
        return {};
    }

    Status beginSink()
    {
        if (std::exchange(m_hasBegun, true))
            return {};
        TUSK_TRY(point, m_sink.begin(m_plan.source));
        m_progress.point = point;
        return {};
    }

    Status acquireSlot(SlotStream &stream, StreamGuard &guard)
    {
        ReplicationConnection &connection = *stream.connection;
        const QString &plugin = m_plan.source.plugin.name;
        const bool consumes = m_options.mode == WatchMode::Consume;
        if (consumes) // A capture that cannot be written must stop us before a permanent slot exists.
            TUSK_CHECK(beginSink());

        Result<Lsn> start = m_plan.slotConfirmed;
        if (m_options.mode == WatchMode::Copy) {
            start = connection.copySlot(m_options.slot, stream.slot, plugin, m_context.within(60s));
        } else if (!m_plan.slotExists) {
            guard.guardNext(stream.slot, connection.connection());
            connection.beginCreateSlot(stream.slot, plugin, !consumes, m_context.within(60s));
            start = connection.finishCreateSlot(m_context);
        }
        if (const std::optional<Error> verdict = guard.findings().verdict)
            return fail(*verdict);
        TUSK_CHECK(start);
        stream.start = *start;
        return beginSink();
    }

    /// Decides where the stream starts, and records a gap unless nothing can be missing.
    Status settleStart(Lsn slotStart, StreamPump &pump)
    {
        ResumePoint &point = m_progress.point;
        if (!m_hasStreamed && m_options.startLsn && m_options.startLsn < slotStart)
            m_sink.notice(tr("The slot has already passed %1, so the stream starts at %2.")
                              .arg(m_options.startLsn.toString(), slotStart.toString()));

        const Lsn start = std::max({slotStart, point.boundary, m_options.startLsn});
        QString reason = std::exchange(m_lossReason, {});
        if (m_options.mode == WatchMode::Consume)
            reason = point.boundary && start > point.boundary ? tr("The slot was moved past what this capture holds.")
                                                              : QString();
        if (!reason.isEmpty())
            TUSK_CHECK(pump.insert(Record::Type::Gap, start, gapPayload(reason, m_progress.lastHeard, point.boundary)));
        point.boundary = start;
        return {};
    }

    bool mayRetry(const Error &error) const
    {
        // Our own lost walsender may hold its slot (55006) or our place (refused as the last) a while longer.
        const bool mayPass = error.isTransient() || error.kind == Error::Kind::TimedOut ||
                             error.sqlState() == "55006" || needsLastSlot(error);
        return m_hasStreamed && m_options.reconnects && mayPass && m_context.check();
    }

    /// The server looks publications up as of each change, and fails on one that is newer than the backlog.
    bool dropUnusablePublication(const Error &error)
    {
        QStringList names = m_plan.source.publications();
        const auto isNamed = [&](const QString &name) { return error.message.contains('"' + name + '"'); };
        if (!m_plan.publicationsAreGuessed || error.sqlState() != "42704" || names.size() < 2 ||
            names.removeIf(isNamed) == 0)
            return false;
        m_plan.source.plugin.options.insert("publication_names", publicationNamesOption(names));
        m_sink.notice(
            tr("A publication is newer than the slot's backlog, so it is left out. Using: %1.").arg(names.join(", ")));
        return true;
    }

    ConnectionConfig m_config;
    WatchOptions m_options;
    StreamSink &m_sink;
    const Context m_context;
    WatchPlan m_plan;
    WatchProgress m_progress;
    bool m_hasBegun = false;
    bool m_hasStreamed = false;
    QString m_lossReason;
    std::chrono::milliseconds m_pause = FirstPause;
};

} // namespace

Status StreamSink::makeDurable(Lsn)
{
    return fail(Error::Kind::Refused,
                tr("Consuming needs a capture file, so that nothing is acknowledged before it is on disk."));
}

Status watch(const ConnectionConfig &config, const WatchOptions &options, StreamSink &sink, const Context &context)
{
    return Watcher(config, options, sink, context).run();
}

} // namespace Tusk
