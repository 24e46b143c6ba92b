#include "core/stream/stream_queries.h"

#include "protocol/replication/plugins.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

constexpr auto CapacitySql = "current_setting('max_replication_slots') AS max_slots, "
                             "current_setting('max_wal_senders') AS max_senders, "
                             "(SELECT count(*) FROM pg_catalog.pg_replication_slots) AS used_slots, "
                             "(SELECT count(*) FROM pg_catalog.pg_stat_replication) AS used_senders";

} // namespace

StreamCapacity capacityOf(const Row &row)
{
    const auto number = [&row](const char *column) { return row.integer(column).value_or(0); };
    return {number("max_slots"), number("max_senders"), number("max_slots") - number("used_slots"),
            number("max_senders") - number("used_senders")};
}

Result<Row> readStreamSettings(Connection &connection, const Context &context)
{
    return connection.queryRow(QString(R"(SELECT %1, current_setting('wal_level') AS wal_level, current_user AS role,
  current_database() AS database, current_setting('synchronous_standby_names') AS standby_names,
  CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_insert_lsn() END AS insert_lsn,
  (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'wal_writer_delay') AS writer_delay_ms,
  (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'wal_sender_timeout') AS sender_timeout_ms,
  (SELECT setting FROM pg_catalog.pg_settings WHERE name = 'max_slot_wal_keep_size') AS keep_size_mb,
  EXISTS (SELECT FROM pg_catalog.pg_roles WHERE rolname = 'rds_replication') AS has_rds_role,
  (SELECT json_agg(pubname ORDER BY pubname) FROM pg_catalog.pg_publication) AS publications)")
                                   .arg(CapacitySql),
                               context);
}

Result<StreamPoll> pollStream(Connection &connection, const QString &ownSlot, const QString &nextSlot,
                              const QString &sourceSlot, const Context &context)
{
    static const QString sql =
        QString(R"(WITH living AS (SELECT * FROM pg_catalog.pg_replication_slots AS s WHERE NOT %3)
SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint AS micros,
  %1 AS lsn, %2, pg_is_in_recovery() AS is_standby,
  current_setting('synchronous_standby_names') AS standby_names,
  (SELECT restart_lsn FROM living WHERE slot_name IN ($1, $2) ORDER BY 1 LIMIT 1) AS own_restart,
  source.restart_lsn AS source_restart, source.confirmed_flush_lsn AS source_confirmed,
  (SELECT restart_lsn FROM living WHERE NOT temporary ORDER BY 1 LIMIT 1) AS others_restart
FROM (SELECT) AS one
LEFT JOIN living AS source ON source.slot_name = $3)")
            .arg(StreamableLsnSql, CapacitySql, IsLostSlotSql);
    TUSK_TRY(result, connection.query(sql, {ownSlot, nextSlot, sourceSlot}, context));
    if (result.rows.isEmpty())
        return fail(Error::Kind::Protocol, tr("The server returned no row where one was due."));
    const Row &row = result.rows.first();
    const auto lsn = [&row](const char *column) { return row.lsn(column).value_or(Lsn()); };
    return StreamPoll{.time = Timestamp::fromUnixMicros(row.integer("micros").value_or(0)),
                      .server = lsn("lsn"),
                      .ownRestart = lsn("own_restart"),
                      .othersRestart = lsn("others_restart"),
                      .sourceConfirmed = lsn("source_confirmed"),
                      .sourceKeepsWal = !row.isNull("source_restart"),
                      .isStandby = row.isTrue("is_standby"),
                      .standbyNames = row.text("standby_names"),
                      .capacity = capacityOf(row)};
}

Result<QStringList> readConsumerPublications(Connection &connection, const QString &slot, const Context &context)
{
    TUSK_TRY(result, connection.query(R"(SELECT
  (SELECT query FROM pg_catalog.pg_stat_activity JOIN pg_catalog.pg_replication_slots ON pid = active_pid
   WHERE slot_name = $1) AS command,
  (SELECT to_json(subpublications) FROM pg_catalog.pg_subscription WHERE subslotname = $1 LIMIT 1) AS subscribed)",
                                      {slot}, context));
    static const QRegularExpression option(R"(publication_names"?\s+'((?:[^']|'')*)'\s*[,)])");
    for (const Row &row : result.rows) {
        const QRegularExpressionMatch match = option.match(row.text("command"));
        return match.hasMatch() ? parsePublicationNames(match.captured(1).replace("''", "'"))
                                : row.textList("subscribed");
    }
    return QStringList();
}

Result<QString> describeBlockers(Connection &connection, qint32 pid, const Context &context)
{
    TUSK_TRY(result,
             connection.query(R"(SELECT waiting.transactionid AS xid, a.pid, a.usename, a.datname, a.application_name,
  to_char(coalesce(a.xact_start, p.prepared) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS') AS since, p.gid
FROM pg_catalog.pg_locks AS waiting
LEFT JOIN pg_catalog.pg_stat_activity AS a ON a.backend_xid = waiting.transactionid
LEFT JOIN pg_catalog.pg_prepared_xacts AS p ON p.transaction = waiting.transactionid
WHERE waiting.pid = $1 AND waiting.locktype = 'transactionid' AND NOT waiting.granted)",
                              {QString::number(pid)}, context));
    QStringList blockers;
    for (const Row &row : result.rows) {
        QStringList facts;
        const std::pair<const char *, QString> labels[] = {{"gid", tr("prepared as '%1'")},
                                                           {"pid", tr("pid %1")},
                                                           {"usename", tr("user %1")},
                                                           {"datname", tr("database %1")},
                                                           {"application_name", tr("application %1")},
                                                           {"since", tr("open since %1 UTC")}};
        for (const auto &[column, label] : labels) {
            if (!row.text(column).isEmpty())
                facts.append(label.arg(row.text(column)));
        }
        blockers.append(tr("transaction %1 (%2)").arg(row.text("xid"), facts.join(", ")));
    }
    return blockers.join(", ");
}

} // namespace Tusk
