#pragma once

#include "protocol/base/timestamp.h"
#include "protocol/client/connection.h"

// What a watch reads from the catalogs.
namespace Tusk {

/// The newest position that a stream could have reached, on a primary or a standby.
inline constexpr auto StreamableLsnSql =
    "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END";

/// For a row of `pg_replication_slots AS s`, also where that has no wal_status. A lost slot keeps no WAL, whatever
/// its restart_lsn says.
inline constexpr auto IsLostSlotSql = R"(to_jsonb(s) @> '{"wal_status": "lost"}')";

struct StreamCapacity
{
    qint64 maxSlots = 0;
    qint64 maxSenders = 0;
    qint64 freeSlots = 0;
    qint64 freeSenders = 0;
};

/// What the guard of a running stream looks at. A position of zero is unknown.
struct StreamPoll
{
    Timestamp time;
    Lsn server;
    Lsn ownRestart;    ///< The oldest WAL that the stream's slot, or its next, keeps.
    Lsn othersRestart; ///< The oldest WAL that a permanent slot keeps.
    Lsn sourceConfirmed;
    bool sourceKeepsWal = false;
    bool isStandby = false;
    QString standbyNames;
    StreamCapacity capacity;
};

/// Settings and positions for planWatch(), with a StreamCapacity's columns.
Result<Row> readStreamSettings(Connection &connection, const Context &context);
StreamCapacity capacityOf(const Row &row);
Result<StreamPoll> pollStream(Connection &connection, const QString &ownSlot, const QString &nextSlot,
                              const QString &sourceSlot, const Context &context);

/// The publications that the slot's consumer asks for, if its subscription or its walsender's command can be seen.
Result<QStringList> readConsumerPublications(Connection &connection, const QString &slot, const Context &context);
/// The transactions that this backend waits for, in words; empty if none.
Result<QString> describeBlockers(Connection &connection, qint32 pid, const Context &context);

} // namespace Tusk
