#include "core/queue/queue_reader.h"

#include "core/notify/listen.h"
#include "core/notify/sending.h"
#include "core/queue/queue_row.h"
#include "protocol/base/quoting.h"
#include "protocol/base/text.h"
#include "protocol/wire/byte_writer.h"

namespace Tusk {
namespace {

constexpr auto WholeRow = "pg_catalog.row_to_json(m.*)";

class QueueRowHandler : public ResultHandler
{
public:
    QueueRowHandler(const QueueReader::Visitor &visitor, std::function<void()> heard)
        : m_visitor(visitor), m_heard(std::move(heard))
    {}

    Status row(std::span<const Backend::RawValue> values) override
    {
        Status visited =
            m_visitor(values[0].value_or(""), parseJsonTimestamp(values[1].value_or("")).value_or(Timestamp()));
        m_heard();
        return visited;
    }

private:
    const QueueReader::Visitor &m_visitor;
    std::function<void()> m_heard;
};

QString createdAtSql(const char *comparison, std::optional<Timestamp> time)
{
    return time ? QString(" AND m.created_at %1 timestamptz '%2'").arg(comparison, time->toString()) : QString();
}

Result<QString> conditionsSql(const QStringList &conditions)
{
    QMap<QString, QStringList> wanted;
    for (const QString &condition : conditions) {
        if (condition.indexOf('=') < 1)
            return fail(Error::Kind::Input, tr("Write the condition \"%1\" as KEY=VALUE.").arg(condition));
        wanted[condition.section('=', 0, 0).trimmed()].append(quoteLiteral(condition.section('=', 1)));
    }
    QString sql;
    for (const auto &[key, values] : wanted.asKeyValueRange()) {
        QStringList path;
        for (const QString &step : key.split('.'))
            path.append(quoteLiteral(step));
        // The last turns a JSON null into the word.
        sql +=
            QString(" AND coalesce(m.data::json ->> %1, m.data::json #>> ARRAY[%2], (m.data::json #> ARRAY[%2])::text) "
                    "IN (%3)")
                .arg(quoteLiteral(key), path.join(", "), values.join(", "));
    }
    return sql;
}

} // namespace

QueueReader::QueueReader(Connection &connection, const QueueTable &table, QString channel, Context context,
                         std::chrono::milliseconds patience)
    : m_connection(connection), m_table(table), m_channel(std::move(channel)), m_context(std::move(context)),
      m_patience(patience)
{}

Status QueueReader::select(const QString &json, const QString &join, const QString &rest, const Visitor &visitor)
{
    Context limited = m_context;
    const auto renew = [&] {
        if (m_patience > 0ms)
            limited.deadline = m_context.within(m_patience).deadline;
    };
    renew();
    QueueRowHandler handler(visitor, renew);
    return m_connection.run(QString("SELECT %1, pg_catalog.to_json(m.created_at::timestamptz) #>> '{}' FROM %2 m%3 "
                                    "WHERE m.channel = %4 AND isfinite(m.created_at)%5")
                                .arg(json, m_table.quotedName(), join, quoteLiteral(m_channel), rest),
                            handler, limited);
}

QString QueueReader::keyColumns() const
{
    return QString("(SELECT pg_catalog.row_to_json(k.*) FROM (SELECT m.created_at, %1) k)")
        .arg(m_table.hasId() ? "m.id, CASE WHEN m.id IS NULL THEN m.data END AS data" : "m.data");
}

QString QueueReader::orderWithinTransaction() const
{
    return m_table.columns.value("id").type.startsWith("int") ? "m.id" : "m.ctid";
}

Status QueueReader::readRange(const QueueQuery &query, const Visitor &visitor)
{
    TUSK_TRY(conditions, conditionsSql(query.conditions));
    return select(WholeRow, {},
                  createdAtSql(">=", query.from) +
                      (query.to ? createdAtSql("<=", query.to) : " AND m.created_at <= now()") + conditions +
                      " ORDER BY m.created_at, " + orderWithinTransaction(),
                  visitor);
}

Status QueueReader::readCreatedAt(const QList<Timestamp> &times, const Visitor &visitor)
{
    QStringList texts;
    for (const Timestamp time : times)
        texts.append(time.toString());
    texts.removeDuplicates();
    // A cast to timestamp drops the Z, which gives the clock time back.
    return select(WholeRow,
                  QString(" JOIN unnest('{%1}'::%2[]) WITH ORDINALITY wanted(at, place) ON wanted.at = m.created_at")
                      .arg(texts.join(','), m_table.columns["created_at"].type),
                  " ORDER BY wanted.place, " + orderWithinTransaction(), visitor);
}

Status QueueReader::readNewestKeys(qsizetype count, std::optional<Timestamp> before, const Visitor &visitor)
{
    return select(keyColumns(), {},
                  createdAtSql("<", before) + QString(" ORDER BY m.created_at DESC LIMIT %1").arg(count), visitor);
}

Status QueueReader::readKeysAfter(std::optional<Timestamp> after, const Visitor &visitor)
{
    return select(keyColumns(), {}, createdAtSql(">", after) + " ORDER BY m.created_at", visitor);
}

Status addQueueMessage(StreamSink &sink, Record::Type type, Timestamp time, qint32 pid, std::string_view channel,
                       std::string_view json)
{
    if (sink.isFull())
        return fail(Error::Kind::Cancelled, tr("Cancelled.")); // Ends the query that is running.
    const QByteArray body = ByteWriter().int32(pid).cString(channel).cString(json).body();
    return addOwnRecord(sink, {.type = type, .time = time, .payload = viewOf(body)});
}

Status fetchQueue(Connection &connection, const QueueQuery &query, StreamSink &sink, const Context &context)
{
    TUSK_CHECK(checkChannel(query.channel));
    if (query.from && query.to && *query.to < *query.from)
        return fail(Error::Kind::Input,
                    tr("The end, %1, is before the start, %2.").arg(query.to->toString(), query.from->toString()));
    TUSK_TRY(table, QueueTable::open(connection, query.table, context));
    TUSK_CHECK(sink.begin(notificationSource(connection)));

    const std::string channel = query.channel.toStdString();
    const Status read = QueueReader(connection, table, query.channel, context)
                            .readRange(query, [&](std::string_view json, Timestamp time) {
                                return addQueueMessage(sink, Record::Type::Notification, time, 0, channel, json);
                            });
    TUSK_CHECK(sink.flush());
    return sink.isFull() ? Status() : read;
}

} // namespace Tusk
