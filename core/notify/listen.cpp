#include "core/notify/listen.h"

#include "core/notify/listen_guard.h"
#include "core/notify/probe.h"
#include "core/notify/sending.h"
#include "core/text/units.h"
#include "protocol/base/quoting.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

/// What outlasts one connection.
struct ListenProgress
{
    bool hasListened = false;
    QDeadlineTimer endTime = QDeadlineTimer::Forever;
    Timestamp wholeUntil;
    QString lossReason; ///< Of the gap that is open.
};

Status closeGap(StreamSink &sink, ListenProgress &progress)
{
    return progress.lossReason.isEmpty() ? Status()
                                         : addGap(sink, std::exchange(progress.lossReason, {}), progress.wholeUntil);
}

/// Reads one connection. It never waits for an answer, since notifications may be queued in front of that.
class NotificationPump
{
public:
    NotificationPump(Connection &connection, const ListenOptions &options, StreamSink &sink, ListenProgress &progress)
        : m_connection(connection), m_options(options), m_sink(sink), m_progress(progress),
          m_guard(connection, options.patience)
    {}

    Status run(const Context &context)
    {
        Status status = pump(context);
        if (const std::optional<Error> verdict = m_guard.verdict();
            !status && verdict && status.error().isTransient()) {
            m_progress.wholeUntil = std::min(m_progress.wholeUntil, m_currentAt);
            return fail(*verdict);
        }
        return status;
    }

private:
    Status pump(const Context &context)
    {
        while (!m_sink.isFull() && !m_progress.endTime.hasExpired()) {
            if (!m_isAsking && (channelsChanged() || m_nextHeartbeat.hasExpired()))
                TUSK_CHECK(ask());

            const QDeadlineTimer wakeAt = m_isAsking ? QDeadlineTimer(m_options.patience) : m_nextHeartbeat;
            const Result<qsizetype> read = m_connection.transport().readMore(
                {context.token, std::min({wakeAt, m_progress.endTime, context.deadline})},
                [this] { return !m_isAsking && channelsChanged(); });
            if (!read && (read.error().kind != Error::Kind::TimedOut || !context.check()))
                return fail(read.error());
            if (!read && m_isAsking && wakeAt.hasExpired())
                return fail(Error::Kind::Connection,
                            tr("The server did not answer for %1.")
                                .arg(formatSeconds(double(m_options.patience.count()) / 1000)));
            if (read.value_or(0) > 0)
                TUSK_CHECK(takeFrames());
            if (m_isListening)
                TUSK_CHECK(m_sink.flush());
        }
        return {};
    }

    bool channelsChanged() const { return m_options.channels.revision() != m_revision; }

    /// Brings the channels up to date, or else asks for a sign of life.
    Status ask()
    {
        QStringList statements;
        m_isChanging = channelsChanged();
        if (m_isChanging) {
            m_revision = m_options.channels.revision();
            const QSet<QString> wanted = m_options.channels.names();
            for (const QString &name : m_channels - wanted)
                statements.append("UNLISTEN " + quoteIdentifier(name));
            for (const QString &name : wanted - m_channels) {
                TUSK_CHECK(checkChannel(name));
                statements.append("LISTEN " + quoteIdentifier(name));
            }
            m_channels = wanted;
        }
        if (statements.isEmpty()) // Sync runs no statement, so it fills no log.
            m_connection.transport().send(Frontend::sync());
        else
            m_connection.beginQuery(statements.join("; "));
        m_isAsking = true;
        m_askedAt = Timestamp::now();
        return {};
    }

    Status takeFrames()
    {
        m_guard.noteReading();
        Record record{.type = Record::Type::Notification, .time = Timestamp::now()};
        while (const std::optional<Frame> frame = m_connection.transport().nextFrame()) {
            if (m_sink.isFull())
                break;
            if (frame->tag != Backend::NotificationResponseTag) {
                TUSK_CHECK(takeAnswer(*frame));
                continue;
            }
            if (!m_isListening) // The first ones may come just before the answer to LISTEN.
                TUSK_CHECK(beginListening());
            record.payload = frame->body;
            m_progress.wholeUntil = record.time;
            TUSK_TRY(events, m_decoder.decode(record));
            TUSK_CHECK(m_sink.add(record, events));
        }
        return {};
    }

    Status takeAnswer(const Frame &frame)
    {
        if (frame.tag == Backend::ErrorResponseTag) {
            TUSK_TRY(message, Backend::parseServerMessage(frame.body));
            return fail(explainNotifyError(Error::fromServer(message)));
        }
        if (frame.tag != Backend::ReadyForQueryTag) {
            TUSK_TRY(handled, m_connection.handleAsynchronous(frame));
            if (!handled && frame.tag != Backend::CommandCompleteTag)
                return fail(Backend::unexpectedMessage(frame.tag, tr("listening")));
            return {};
        }

        if (!m_isListening)
            TUSK_CHECK(beginListening());
        m_isAsking = false;
        m_currentAt = m_askedAt;
        m_progress.wholeUntil = std::max(m_progress.wholeUntil, m_askedAt);
        m_nextHeartbeat = QDeadlineTimer(m_options.patience / 4);
        m_guard.noteCaughtUp();
        if (m_isChanging)
            m_sink.stateChanged(
                StreamState::Streaming,
                tr("listening on %1").arg(formatCount(m_channels.size(), tr("channel"), tr("channels"))));
        return {};
    }

    Status beginListening()
    {
        m_isListening = true;
        m_currentAt = m_askedAt;
        if (m_progress.hasListened)
            return closeGap(m_sink, m_progress);
        TUSK_CHECK(m_sink.begin(notificationSource(m_connection)));
        m_progress.hasListened = true;
        if (m_options.duration > 0ms)
            m_progress.endTime = QDeadlineTimer(m_options.duration);
        return {};
    }

    Connection &m_connection;
    const ListenOptions &m_options;
    StreamSink &m_sink;
    ListenProgress &m_progress;
    ListenGuard m_guard;
    Decoder m_decoder;

    QSet<QString> m_channels;
    int m_revision = -1;
    bool m_isListening = false;
    bool m_isAsking = false;
    bool m_isChanging = false;
    Timestamp m_askedAt;
    Timestamp m_currentAt; ///< All that was committed before this has been read.
    QDeadlineTimer m_nextHeartbeat;
};

Status listenOnce(const ConnectionConfig &config, const ListenOptions &options, StreamSink &sink,
                  ListenProgress &progress, const Context &context)
{
    const Context opening =
        Context{context.token, std::min(context.deadline, progress.endTime)}.within(options.patience);
    TUSK_TRY(connection, Connection::open(config, opening));
    TUSK_TRY(isShared, sharesBackend(*connection, opening));
    if (isShared)
        return Delivery{Delivery::Outcome::Pooled}.status();
    return NotificationPump(*connection, options, sink, progress).run(context);
}

bool mayListenAgain(const Error &error)
{
    // After a failover the address may lead to a standby for a while (25006); 57P05 is idle_session_timeout.
    return error.isTransient() || error.kind == Error::Kind::TimedOut || error.sqlState() == "25006" ||
           error.sqlState() == "57P05";
}

} // namespace

ChannelSet::ChannelSet(const QStringList &names)
{
    assign(names);
}

void ChannelSet::assign(const QStringList &names)
{
    const std::lock_guard lock(m_state->mutex);
    m_state->names = {names.begin(), names.end()};
    ++m_state->revision;
    m_state->listener.wake();
}

QSet<QString> ChannelSet::names() const
{
    const std::lock_guard lock(m_state->mutex);
    return m_state->names;
}

void ChannelSet::wakeOnChange(const CancelToken &token) const
{
    const std::lock_guard lock(m_state->mutex);
    m_state->listener = token;
}

Status addOwnRecord(StreamSink &sink, const Record &record)
{
    Decoder decoder;
    TUSK_TRY(events, decoder.decode(record));
    return sink.add(record, events);
}

Status addGap(StreamSink &sink, const QString &reason, Timestamp since)
{
    return addOwnRecord(
        sink, {.type = Record::Type::Gap, .time = Timestamp::now(), .payload = viewOf(gapPayload(reason, since))});
}

SourceInfo notificationSource(const Connection &connection)
{
    return {.mode = WatchMode::Listen,
            .server = connection.config().label(),
            .database = connection.config().database(),
            .plugin = {.databaseEncoding = connection.parameter("server_encoding"),
                       .serverVersion = connection.serverVersion()}};
}

Status listen(const ConnectionConfig &config, const ListenOptions &options, StreamSink &sink, const Context &context)
{
    constexpr auto FirstPause = 50ms;
    constexpr auto LongestPause = 2000ms;
    for (const QString &name : options.channels.names())
        TUSK_CHECK(checkChannel(name));
    options.channels.wakeOnChange(context.token);
    sink.stateChanged(StreamState::Connecting, {});

    ListenProgress progress;
    Status status;
    for (auto pause = FirstPause;; pause = std::min(pause * 2, LongestPause)) {
        status = listenOnce(config, options, sink, progress, context);
        if (status || !progress.hasListened || status.error().kind == Error::Kind::File || !context.check())
            break;
        if (progress.lossReason.isEmpty()) {
            progress.lossReason = status.error().message;
            pause = FirstPause;
        }
        if (!mayListenAgain(status.error()) || progress.endTime.hasExpired())
            break;
        sink.stateChanged(StreamState::Reconnecting, status.error().message);
        context.token.sleepFor(pause);
    }

    if (progress.hasListened && (status || status.error().kind != Error::Kind::File)) {
        TUSK_CHECK(closeGap(sink, progress));
        TUSK_CHECK(sink.flush());
    }
    return !status && status.error().kind == Error::Kind::Cancelled ? Status() : status;
}

} // namespace Tusk
