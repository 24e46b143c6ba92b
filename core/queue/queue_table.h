#pragma once

#include "core/change/change_plan.h"

namespace Tusk {

constexpr auto DefaultQueueTable = "queue.message";

/// A table of messages, with at least the columns channel, data and created_at.
struct QueueTable
{
    struct Column
    {
        QString type;
        bool hasDefault = false;
    };

    /// The name is `schema.table` or `table`, quoted as in SQL or not. The table need not exist.
    static Result<QueueTable> describe(Connection &connection, const QString &name, const Context &context);
    /// The same, but fails unless it exists and can serve as a queue.
    static Result<QueueTable> open(Connection &connection, const QString &name, const Context &context);

    Status checkColumns() const;
    QString label() const { return schema + '.' + name; }
    QString quotedName() const;
    bool hasId() const { return columns.contains("id"); }
    bool hasZonedTime() const { return columns.value("created_at").type == "timestamptz"; }

    QString schema;
    QString name;
    bool schemaExists = false;
    bool exists = false;
    bool isPartitioned = false;
    bool hasIndex = false; ///< One that begins with channel and created_at.
    bool notifies = false; ///< An enabled insert trigger or rule of it does.
    QMap<QString, Column> columns;
};

constexpr int MostQueueChannels = 1000;
/// A queue table's channels, without scanning it: by its index or, with none, from its first 100,000 rows.
Result<QStringList> readQueueChannels(Connection &connection, const QueueTable &table, const Context &context);

/// Creates whichever of schema, table, index and trigger is missing.
Result<ChangePlan> planQueueInit(Connection &connection, const QString &table, const Context &context);
Result<ChangePlan> planPublish(Connection &connection, const QString &table, const QString &channel,
                               const QString &json, const Context &context);

} // namespace Tusk
