#include "core/catalog/slot.h"

namespace Tusk {

static void measureLag(Slot &slot, Lsn position, Lsn walEnd)
{
    if (slot.isLost())
        return;
    const auto distance = [](Lsn ahead, Lsn behind) { return std::max<qint64>(ahead - behind, 0); };
    if (slot.restart)
        slot.retained = distance(walEnd, *slot.restart);
    const std::optional<Lsn> confirmed = slot.consumed();
    if (!confirmed)
        return;
    const Lsn end = slot.isLogical ? position : walEnd;
    slot.lag = distance(end, *confirmed);
    const std::optional<Lsn> sent = !slot.isActive() ? confirmed : slot.sender ? slot.sender->sent : std::nullopt;
    if (!sent)
        return;
    // A sender that has just started reads from restart_lsn, and reports that as sent.
    slot.unsent = distance(end, std::max(*sent, *confirmed));
    slot.unconfirmed = *slot.lag - *slot.unsent;
}

QString Slot::stateText() const
{
    if (isLost())
        return tr("lost");
    if (isOurs())
        return tr("ours, temporary");
    if (!isActive())
        return synced == true ? tr("synced") : restart ? tr("inactive") : tr("never used");
    return holder.isEmpty() ? tr("active") : tr("active: %1").arg(holder);
}

QString sendersSql()
{
    return "SELECT pid, usename, application_name, host(client_addr) AS address, state, sync_state, sent_lsn, "
           "write_lsn, flush_lsn, replay_lsn, extract(epoch FROM write_lag) AS write_lag, "
           "extract(epoch FROM flush_lag) AS flush_lag, extract(epoch FROM replay_lag) AS replay_lag "
           "FROM pg_catalog.pg_stat_replication ORDER BY pid";
}

Sender senderOf(const Row &row)
{
    return {.pid = row.integer("pid").value_or(0),
            .user = row.text("usename"),
            .application = row.text("application_name"),
            .address = row.text("address"),
            .state = row.text("state"),
            .syncState = row.text("sync_state"),
            .sent = row.lsn("sent_lsn"),
            .written = row.lsn("write_lsn"),
            .flushed = row.lsn("flush_lsn"),
            .replayed = row.lsn("replay_lsn"),
            .writeLag = row.real("write_lag"),
            .flushLag = row.real("flush_lag"),
            .replayLag = row.real("replay_lag")};
}

QString slotsSql(int serverVersion)
{
    // A promoted standby leaves synced set on slots that nothing syncs any more.
    return QString("SELECT *, age(s.xmin) AS xmin_age, age(s.catalog_xmin) AS catalog_xmin_age%1, "
                   "(SELECT coalesce(nullif(application_name, ''), pg_get_userbyid(usesysid)) "
                   "FROM pg_catalog.pg_stat_get_activity(s.active_pid) WHERE pid = s.active_pid) AS holder "
                   "FROM pg_catalog.pg_replication_slots s%2 ORDER BY slot_name")
        .arg(serverVersion >= 170000 ? ", extract(epoch FROM clock_timestamp() - inactive_since) AS inactive_for, "
                                       "synced AND pg_is_in_recovery() AS is_synced"
                                     : "",
             serverVersion >= 140000 ? " LEFT JOIN pg_catalog.pg_stat_replication_slots USING (slot_name)" : "");
}

Slot slotOf(const Row &row, const QList<Sender> &senders, Lsn position, Lsn walEnd)
{
    const auto flag = [&](const char *column) {
        return row.isNull(column) ? std::nullopt : std::optional(row.isTrue(column));
    };
    Slot slot{.name = row.text("slot_name"),
              .isLogical = row.text("slot_type") == u"logical",
              .plugin = row.text("plugin"),
              .database = row.text("database"),
              .isTemporary = row.isTrue("temporary"),
              .activePid = row.integer("active_pid"),
              .holder = row.text("holder"),
              .restart = row.lsn("restart_lsn"),
              .confirmed = row.lsn("confirmed_flush_lsn"),
              .walStatus = row.text("wal_status"),
              .safeWalSize = row.integer("safe_wal_size"),
              .xminAge = row.integer("xmin_age"),
              .catalogXminAge = row.integer("catalog_xmin_age"),
              .inactiveSeconds = row.real("inactive_for"),
              .invalidationReason = row.text("invalidation_reason"),
              .twoPhase = flag("two_phase"),
              .failover = flag("failover"),
              .synced = flag("is_synced"),
              .conflicting = flag("conflicting"),
              .twoPhaseAt = row.lsn("two_phase_at")};
    for (const char *counter : Slot::CounterNames) {
        if (const std::optional<qint64> count = row.integer(counter))
            slot.counters.insert(counter, *count);
    }
    for (const Sender &sender : senders) {
        if (sender.pid == slot.activePid)
            slot.sender = sender;
    }
    measureLag(slot, position, walEnd);
    return slot;
}

} // namespace Tusk
