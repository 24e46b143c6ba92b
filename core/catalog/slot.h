#pragma once

#include "protocol/base/timestamp.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// A row of pg_stat_replication. Without pg_monitor, all but the pid, user and application is unknown.
struct Sender
{
    qint64 pid = 0;
    QString user;
    QString application;
    QString address;
    QString state;
    QString syncState;
    std::optional<Lsn> sent, written, flushed, replayed;
    std::optional<double> writeLag, flushLag, replayLag; ///< In seconds.
};

/// What is unknown, or beyond the server's version, is empty.
struct Slot
{
    static constexpr std::array CounterNames = {"spill_txns",   "spill_count",  "spill_bytes", "stream_txns",
                                                "stream_count", "stream_bytes", "total_txns",  "total_bytes"};

    QString name;
    bool isLogical = false;
    QString plugin;
    QString database;
    bool isTemporary = false;
    std::optional<qint64> activePid;
    QString holder; ///< The application, or else the role, of that process.
    std::optional<Sender> sender;
    std::optional<Lsn> restart, confirmed;
    QString walStatus;
    std::optional<qint64> safeWalSize;
    std::optional<qint64> xminAge, catalogXminAge;
    std::optional<double> inactiveSeconds;
    QString invalidationReason;
    std::optional<bool> twoPhase, failover, synced, conflicting;
    std::optional<Lsn> twoPhaseAt;
    QMap<QString, qint64> counters; ///< Of pg_stat_replication_slots, by column: spill_bytes and so on.

    // In bytes of WAL. The first two add up to the third.
    std::optional<qint64> unsent;
    std::optional<qint64> unconfirmed;
    std::optional<qint64> lag;
    std::optional<qint64> retained; ///< From restart_lsn on.

    /// How far its consumer has got. A physical slot has only a restart position.
    std::optional<Lsn> consumed() const { return isLogical ? confirmed : restart; }
    bool isActive() const { return activePid.has_value(); }
    bool isLost() const { return walStatus == u"lost" || !invalidationReason.isEmpty() || conflicting == true; }
    /// "lost", "inactive", or who holds it.
    QString stateText() const;
    /// A temporary slot of this or another Tuskscope.
    bool isOurs() const { return isTemporary && name.startsWith(u"tuskscope_"); }
};

QString sendersSql();
Sender senderOf(const Row &row);
QString slotsSql(int serverVersion);
Slot slotOf(const Row &row, const QList<Sender> &senders, Lsn position, Lsn walEnd);

} // namespace Tusk
