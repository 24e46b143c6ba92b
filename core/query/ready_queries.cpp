#include "core/query/ready_queries.h"

#include "core/stream/stream_queries.h"

namespace Tusk {

QList<ReadyQuery> readyQueries()
{
    return {
        {tr("Slots, and the WAL that each holds"), QString(R"(SELECT slot_name, plugin, active, active_pid, lost,
       (wal - restart_lsn)::bigint AS retained_bytes,
       (wal - confirmed_flush_lsn)::bigint AS behind_bytes
FROM pg_replication_slots AS s,
     LATERAL (SELECT %1) AS state (lost),
     LATERAL (SELECT CASE WHEN lost THEN NULL
                          WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                          ELSE pg_current_wal_lsn() END) AS now (wal)
ORDER BY retained_bytes DESC NULLS LAST;)")
                                                       .arg(IsLostSlotSql)},
        {tr("Senders, and how far behind they are"), R"(SELECT application_name, client_addr, state, sync_state,
       (sent_lsn - flush_lsn)::bigint AS unflushed_bytes, write_lag, flush_lag, replay_lag
FROM pg_stat_replication
ORDER BY flush_lag DESC NULLS LAST;)"},
        {tr("Transactions that hold slots back"), R"(SELECT pid, usename, application_name, state, backend_xid,
       now() - xact_start AS open_for, query
FROM pg_stat_activity
WHERE xact_start IS NOT NULL AND pid <> pg_backend_pid()
ORDER BY xact_start;)"},
        {tr("Prepared transactions"), R"(SELECT gid, owner, database, now() - prepared AS open_for
FROM pg_prepared_xacts
ORDER BY prepared;)"},
        {tr("Who is blocking whom"), R"(SELECT pid, pg_blocking_pids(pid) AS blocked_by, backend_type, wait_event,
       now() - query_start AS running_for, query
FROM pg_stat_activity
WHERE wait_event_type = 'Lock';)"},
        {tr("Published tables"), R"(SELECT * FROM pg_publication_tables ORDER BY 1, 2, 3;)"},
        {tr("Tables with no replica identity"), R"(SELECT c.oid::regclass AS "table", c.relreplident AS identity
FROM pg_class c
WHERE c.relkind = 'r' AND c.oid >= 16384 AND c.relreplident <> 'f'
  AND NOT EXISTS (SELECT FROM pg_index i
                  WHERE i.indrelid = c.oid AND i.indimmediate
                    AND (i.indisreplident OR i.indisprimary AND c.relreplident = 'd'))
ORDER BY 1;)"},
        {tr("Subscription workers"), R"(SELECT subname, pid, relid::regclass AS copying, received_lsn,
       now() - last_msg_receipt_time AS silent_for
FROM pg_stat_subscription;)"},
        {tr("Subscribed tables that are not ready"),
         R"(SELECT s.subname, r.srrelid::regclass AS "table", r.srsubstate AS state
FROM pg_subscription_rel r JOIN pg_subscription s ON s.oid = r.srsubid
WHERE r.srsubstate <> 'r';)"},
        {tr("Replication settings"), R"(SELECT name, setting, unit, pending_restart
FROM pg_settings
WHERE category LIKE 'Replication%' OR name IN ('wal_level', 'max_wal_size', 'logical_decoding_work_mem')
ORDER BY name;)"},
        {tr("Use of the NOTIFY queue"), R"(SELECT pg_notification_queue_usage() * 100 AS percent_used;)"},
    };
}

} // namespace Tusk
