#pragma once

#include "core/queue/queue_table.h"
#include "core/stream/watch.h"

namespace Tusk {

struct QueueQuery
{
    QString table = DefaultQueueTable;
    QString channel;
    std::optional<Timestamp> from;
    std::optional<Timestamp> to; ///< Included. By default the server's present time.
    /// KEY=VALUE, all of which must hold of `data`. Dots in a key go into objects; a repeated key takes any of its
    /// values.
    QStringList conditions;
};

/// Sends a channel's stored messages into the sink, oldest first. Each is a notification whose payload is the row as
/// JSON, and whose time is its created_at.
Status fetchQueue(Connection &connection, const QueueQuery &query, StreamSink &sink, const Context &context);

/// The queries on one channel of a queue table. Each gives its rows to a visitor as they come.
class QueueReader
{
public:
    using Visitor = std::function<Status(std::string_view json, Timestamp createdAt)>;

    /// A query fails once the server has been silent for `patience`; with none it waits.
    QueueReader(Connection &connection, const QueueTable &table, QString channel, Context context,
                std::chrono::milliseconds patience = {});

    Status readRange(const QueueQuery &query, const Visitor &visitor);
    /// The rows of these QueueRow::createdAt, in that order.
    Status readCreatedAt(const QList<Timestamp> &times, const Visitor &visitor);

    // These give only the columns that make up a QueueRow::key.
    Status readNewestKeys(qsizetype count, std::optional<Timestamp> before, const Visitor &visitor);
    Status readKeysAfter(std::optional<Timestamp> after, const Visitor &visitor);

private:
    QString keyColumns() const;
    QString orderWithinTransaction() const;
    Status select(const QString &json, const QString &join, const QString &rest, const Visitor &visitor);

    Connection &m_connection;
    const QueueTable &m_table;
    QString m_channel;
    Context m_context;
    std::chrono::milliseconds m_patience;
};

/// Hands a queue's row to a sink, as a record of type Notification or Recovered.
Status addQueueMessage(StreamSink &sink, Record::Type type, Timestamp time, qint32 pid, std::string_view channel,
                       std::string_view json);

} // namespace Tusk
