#include "core/queue/follow_queue.h"

#include "core/notify/sending.h"
#include "core/queue/message_ledger.h"
#include "core/queue/queue_row.h"
#include "protocol/base/text.h"

#include <QRegularExpression>
#include <QScopeGuard>
#include <QTimeZone>

#include <deque>

namespace Tusk {
namespace {

/// to_jsonb() rewrites the data; it and json_build_object() put a space after each colon.
bool isFromRowToJson(std::string_view object)
{
    return object.substr(object.find(':') + 1, 1) != " ";
}

/// Stands between listen() and the user's sink. A transaction may commit long after its created_at, so no time can
/// say where to resume: it remembers the messages themselves, and compares the table with those.
/// An error from the table's connection makes listen() reconnect, and so leads to a recovery too.
class QueueFollower : public StreamSink
{
public:
    QueueFollower(ConnectionPtr connection, QueueTable table, const QueueFollowOptions &options, StreamSink &sink,
                  Context context)
        : m_config(connection->config()), m_connection(std::move(connection)), m_table(std::move(table)),
          m_options(options), m_channel(options.channel.toStdString()), m_sink(sink), m_context(std::move(context)),
          m_ledger(options.remembered)
    {}

    Result<ResumePoint> begin(const SourceInfo &source) override { return m_sink.begin(source); }
    bool isFull() const override { return m_sink.isFull(); }

    void stateChanged(StreamState state, const QString &detail) override
    {
        if (state == StreamState::Streaming)
            m_mustSayReady = true;
        else
            m_sink.stateChanged(state, detail);
    }

    Status add(const Record &, Events events) override
    {
        const Event &event = events.front();
        if (event.kind == EventKind::Gap) {
            m_connection.reset(); // It may be half open.
            m_mustRecover = m_hasBaseline;
            return !m_hasBaseline ? Status()
                                  : addGap(m_sink,
                                           toQString(event.content).remove(QRegularExpression("\\.$")) + "; " +
                                               tr("missed messages are recovered if they are still in the table."),
                                           event.since);
        }
        std::optional<QueueRow> row = QueueRow::parse(event.content);
        if (row && !row->hasId && (m_table.hasId() || !isFromRowToJson(event.content)))
            row->key = 0; // It would not be the key of its row in the table.
        if (row)
            m_heard.push_back({*row, std::string(event.content), qint32(event.id), event.time});
        else if (!std::exchange(m_hasHeardStranger, true))
            m_sink.notice(tr("This channel also has notifications that are no rows of %1. They are left out here; "
                             "plain listening shows them.")
                              .arg(m_table.label()));
        return {};
    }

    Status flush() override
    {
        const Status caughtUp = m_sink.isFull() ? Status() : catchUp();
        TUSK_CHECK(m_sink.flush());
        return !caughtUp && caughtUp.error().kind == Error::Kind::Cancelled ? Status() : caughtUp;
    }

private:
    struct Heard
    {
        QueueRow row;
        std::string payload;
        qint32 pid = 0;
        Timestamp arrival;
    };

    /// Counts alike rows during one query, in which those of one created_at come together.
    class Tally
    {
    public:
        bool isNew(const QueueRow &row, MessageLedger &ledger)
        {
            if (std::exchange(m_createdAt, row.createdAt) != row.createdAt)
                m_counts.clear();
            return ++m_counts[row.key] > ledger.count(row.key);
        }

    private:
        Timestamp m_createdAt;
        QHash<size_t, quint32> m_counts;
    };

    using RowVisitor = std::function<Status(const QueueRow &, std::string_view json, Timestamp createdAt)>;

    static QueueReader::Visitor parsing(RowVisitor visitor)
    {
        return [visitor = std::move(visitor)](std::string_view json, Timestamp createdAt) -> Status {
            const std::optional<QueueRow> row = QueueRow::parse(json);
            if (!row)
                return fail(Error::Kind::Protocol, tr("A row of the queue table cannot be read as JSON in UTF-8."));
            return visitor(*row, json, createdAt);
        };
    }

    Result<QueueReader> reader(bool scansTable)
    {
        const std::chrono::milliseconds patience = m_options.listening.patience;
        if (!m_connection || !m_connection->isOpen()) {
            TUSK_TRY(opened, Connection::open(m_config, m_context.within(patience)));
            m_connection = std::move(opened);
        }
        return QueueReader(*m_connection, m_table, m_options.channel, m_context, scansTable ? 15 * patience : patience);
    }

    Status catchUp()
    {
        if (!m_hasBaseline)
            TUSK_CHECK(takeBaseline());
        if (std::exchange(m_mustSayReady, false))
            m_sink.stateChanged(StreamState::Streaming,
                                tr("following %1 in %2").arg(m_options.channel, m_table.label()));
        if (m_options.from && !m_hasHistory)
            TUSK_CHECK(showHistory());
        if (m_mustRecover)
            TUSK_CHECK(recover());
        while (!m_heard.empty())
            TUSK_CHECK(needsTable(m_heard.front()) ? showFromTable() : showFirstHeard());
        return {};
    }

    /// Notes the messages from before our start, so that no recovery takes them for missed ones.
    Status takeBaseline()
    {
        TUSK_TRY(table, reader(true));
        m_ledger = MessageLedger(m_options.remembered);
        qsizetype left = m_options.remembered;
        TUSK_CHECK(table.readNewestKeys(left, m_options.from,
                                        parsing([&](const QueueRow &row, std::string_view, Timestamp createdAt) {
                                            m_ledger.add(row.key, createdAt);
                                            if (--left == 0)
                                                m_ledger.raiseHorizon(createdAt);
                                            return Status();
                                        })));
        m_hasBaseline = true;
        return {};
    }

    QueueReader::Visitor showingNewRows(Record::Type type, bool areAwaited)
    {
        return parsing([this, type, areAwaited, tally = Tally()](const QueueRow &row, std::string_view json,
                                                                 Timestamp createdAt) mutable -> Status {
            if (!tally.isNew(row, m_ledger))
                return {};
            m_ledger.add(row.key, createdAt).isAwaited = areAwaited;
            return addQueueMessage(m_sink, type, createdAt, m_senders.value(row.createdAt.micros), m_channel, json);
        });
    }

    Status showHistory()
    {
        TUSK_TRY(table, reader(true));
        const Timestamp farFuture = Timestamp::fromDateTime(QDate(9999, 1, 1).startOfDay(QTimeZone::utc()));
        const Timestamp from = std::max(*m_options.from, m_historyReached);
        const QueueReader::Visitor show = showingNewRows(Record::Type::Notification, false);
        TUSK_CHECK(table.readRange({.from = from, .to = farFuture}, [&](std::string_view json, Timestamp createdAt) {
            m_historyReached = createdAt;
            return show(json, createdAt);
        }));
        m_hasHistory = true;
        return {};
    }

    Status recover()
    {
        TUSK_TRY(table, reader(true));
        QList<Timestamp> missed;
        Tally tally;
        TUSK_CHECK(
            table.readKeysAfter(m_ledger.horizon(), parsing([&](const QueueRow &row, std::string_view, Timestamp) {
                                    if (tally.isNew(row, m_ledger) && !missed.endsWith(row.createdAt))
                                        missed.append(row.createdAt);
                                    return Status();
                                })));
        constexpr qsizetype TimesPerQuery = 10'000;
        for (qsizetype first = 0; first < missed.size(); first += TimesPerQuery)
            TUSK_CHECK(
                table.readCreatedAt(missed.mid(first, TimesPerQuery), showingNewRows(Record::Type::Recovered, false)));
        m_mustRecover = false;
        return {};
    }

    /// With no id, only the table knows how many alike rows a notification stands for: NOTIFY drops repeats.
    bool needsTable(const Heard &heard)
    {
        const MessageLedger::Entry *entry = m_ledger.find(heard.row.key);
        if (!heard.row.hasId)
            return !entry || !entry->isAwaited;
        return !entry && (!heard.row.hasData || !m_table.hasZonedTime());
    }

    /// Reads the rows behind the first run of notifications that are not enough by themselves.
    Status showFromTable()
    {
        QList<Timestamp> times;
        for (auto heard = m_heard.begin(); heard != m_heard.end() && needsTable(*heard); ++heard) {
            times.append(heard->row.createdAt);
            m_senders.insert(heard->row.createdAt.micros, heard->pid);
        }
        const auto forgetSenders = qScopeGuard([this] { m_senders.clear(); });

        TUSK_TRY(table, reader(false));
        QSet<qint64> found;
        const QueueReader::Visitor show = showingNewRows(Record::Type::Notification, true);
        TUSK_CHECK(
            table.readCreatedAt(times, parsing([&](const QueueRow &row, std::string_view json, Timestamp createdAt) {
                                    found.insert(row.createdAt.micros);
                                    return show(json, createdAt);
                                })));
        for (const Timestamp time : times) {
            if (m_heard.front().row.key == 0 && found.contains(time.micros))
                m_heard.pop_front();
            else
                TUSK_CHECK(showFirstHeard());
        }
        return {};
    }

    /// Shows the notification itself, unless its row has been shown.
    Status showFirstHeard()
    {
        const Heard heard = std::move(m_heard.front());
        m_heard.pop_front();
        if (MessageLedger::Entry *entry = m_ledger.find(heard.row.key)) {
            entry->isAwaited = false;
            return {};
        }
        const Timestamp time = m_table.hasZonedTime() ? heard.row.createdAt : heard.arrival;
        if (heard.row.key != 0)
            m_ledger.add(heard.row.key, time);
        if (!heard.row.hasData)
            return addGap(
                m_sink,
                tr("A message was gone from the table before its data could be read: %1").arg(toQString(heard.payload)),
                heard.arrival);
        return addQueueMessage(m_sink, Record::Type::Notification, time, heard.pid, m_channel, heard.payload);
    }

    const ConnectionConfig m_config;
    ConnectionPtr m_connection;
    const QueueTable m_table;
    const QueueFollowOptions &m_options;
    const std::string m_channel;
    StreamSink &m_sink;
    const Context m_context;

    MessageLedger m_ledger;
    std::deque<Heard> m_heard;
    QHash<qint64, qint32> m_senders; ///< By created_at, while rows are read for notifications.
    Timestamp m_historyReached{INT64_MIN};
    bool m_hasBaseline = false;
    bool m_hasHistory = false;
    bool m_mustRecover = false;
    bool m_mustSayReady = false;
    bool m_hasHeardStranger = false;
};

} // namespace

Status followQueue(const ConnectionConfig &config, const QueueFollowOptions &options, StreamSink &sink,
                   const Context &context)
{
    TUSK_CHECK(checkChannel(options.channel));
    TUSK_TRY(connection, Connection::open(config, context));
    TUSK_TRY(table, QueueTable::open(*connection, options.table, context.within(options.listening.patience)));
    if (!table.notifies)
        sink.notice(tr("No trigger of %1 notifies, so new messages will not be heard unless their sender does. "
                       "\"queue init\" adds one.")
                        .arg(table.label()));

    ListenOptions listening = options.listening;
    listening.channels = ChannelSet({options.channel});
    QueueFollower follower(std::move(connection), table, options, sink, context);
    return listen(config, listening, follower, context);
}

} // namespace Tusk
