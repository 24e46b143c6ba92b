#include "core/doctor/server_health.h"

#include "core/notify/notify_source.h"
#include "core/text/units.h"

namespace Tusk::Doctor {
namespace {

constexpr auto SettingsSql = R"(SELECT name, CASE WHEN unit IN ('kB', '8kB', 'MB', '16MB') AND setting <> '-1'
  THEN pg_size_bytes(current_setting(name))::text ELSE setting END AS value FROM pg_settings
WHERE name IN ('max_wal_size', 'wal_keep_size', 'wal_keep_segments', 'wal_segment_size', 'logical_decoding_work_mem',
  'archive_mode', 'autovacuum_freeze_max_age', 'vacuum_freeze_min_age', 'synchronized_standby_slots',
  'max_notify_queue_pages', 'max_logical_replication_workers', 'max_sync_workers_per_subscription', 'archive_library'))";

constexpr auto ActivitySql = R"(SELECT pid, usename, application_name, datname, backend_type, state, wait_event,
  backend_xid, age(backend_xid) AS xid_age, xact_start, extract(epoch FROM now() - xact_start) AS seconds,
  CASE WHEN query ~* 'listen' THEN query END AS listening, mode, relation, transactionid,
  CASE WHEN mode IS NOT NULL THEN to_json(pg_blocking_pids(pid)) END AS blockers
FROM pg_stat_activity LEFT JOIN (SELECT * FROM pg_locks WHERE NOT granted) AS wanted USING (pid)
WHERE pid <> pg_backend_pid() ORDER BY xact_start, pid)";

constexpr auto PreparedSql = R"(SELECT gid, transaction, age(transaction) AS xid_age, owner, database,
  extract(epoch FROM now() - prepared) AS seconds,
  (SELECT json_agg(held.relation) FROM pg_locks AS own JOIN pg_locks AS held USING (virtualtransaction)
   WHERE own.transactionid = transaction AND own.pid IS NULL AND held.relation IS NOT NULL
     AND held.database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS tables
FROM pg_prepared_xacts ORDER BY prepared)";

// The command itself may hold a secret.
constexpr auto ArchiverSql = R"(SELECT failed_count, last_failed_wal,
  last_failed_time > coalesce(last_archived_time, '-infinity') AS is_failing,
  extract(epoch FROM now() - last_archived_time) AS seconds,
  (SELECT bool_and(setting = '') FROM pg_settings WHERE name IN ('archive_command', 'archive_library')) AS has_none
FROM pg_stat_archiver)";

Activity activityIn(const Row &row)
{
    Activity activity{.pid = row.integer("pid").value_or(0),
                      .user = row.text("usename"),
                      .application = row.text("application_name"),
                      .database = row.text("datname"),
                      .type = row.text("backend_type"),
                      .state = row.text("state"),
                      .waitEvent = row.text("wait_event"),
                      .xid = row.text("backend_xid"),
                      .xidAge = row.integer("xid_age"),
                      .transactionStart = row.text("xact_start"),
                      .transactionSeconds = row.real("seconds"),
                      .channels = listenedChannels(row.text("listening")),
                      .wantedMode = row.text("mode"),
                      .wantedTable = row.text("relation").toUInt(),
                      .wantedXid = row.text("transactionid")};
    for (const QString &pid : row.textList("blockers"))
        activity.blockers.append(qint64(pid.toDouble()));
    return activity;
}

} // namespace

QString Activity::describe() const
{
    QStringList facts;
    const std::pair<QString, QString> parts[] = {
        {application, tr("application %1")},
        {user, tr("role %1")},
        {database, tr("database %1")},
        {state, "%1"},
        {transactionSeconds ? formatSeconds(std::max(*transactionSeconds, 0.0)) : "", tr("transaction open for %1")}};
    for (const auto &[value, text] : parts) {
        if (!value.isEmpty())
            facts.append(text.arg(value));
    }
    return tr("pid %1 (%2)").arg(QString::number(pid), facts.join(", "));
}

QString Activity::label() const
{
    return application.isEmpty() ? tr("pid %1").arg(pid) : tr("%1 (pid %2)").arg(application, QString::number(pid));
}

QString PreparedTransaction::describe() const
{
    return tr("Transaction %1 was prepared as '%2' %3 ago, by role %4 in database %5.")
        .arg(xid, gid, formatSeconds(seconds), owner, database);
}

std::optional<qint64> ServerHealth::number(const QString &setting) const
{
    return settings.contains(setting) ? std::optional(settings[setting].toLongLong()) : std::nullopt;
}

const Activity *ServerHealth::activityOf(std::optional<qint64> pid) const
{
    const auto found = std::ranges::find(activity, pid.value_or(-1), &Activity::pid);
    return found == activity.end() ? nullptr : &*found;
}

Result<ServerHealth> ServerHealth::read(Connection &connection, const Snapshot &state, const Context &context)
{
    const QString walSql =
        state.server.rights.walFolder ? "SELECT sum(size) AS size FROM pg_ls_waldir()" : "SELECT NULL AS size";
    TUSK_TRY(results, inspectAll(connection, {SettingsSql, ActivitySql, PreparedSql, ArchiverSql, walSql}, context));
    ServerHealth health;
    for (const Row &row : results[0].rows)
        health.settings.insert(row.text("name"), row.text("value"));
    std::ranges::transform(results[1].rows, std::back_inserter(health.activity), activityIn);
    for (const Row &row : results[2].rows)
        health.prepared.append({.gid = row.text("gid"),
                                .xid = row.text("transaction"),
                                .xidAge = row.integer("xid_age").value_or(0),
                                .seconds = row.real("seconds").value_or(0),
                                .owner = row.text("owner"),
                                .database = row.text("database"),
                                .lockedTables = row.textList("tables")});
    for (const Row &row : results[3].rows) {
        health.isArchiverFailing = row.isTrue("is_failing");
        health.hasArchiveCommand = !row.isTrue("has_none");
        health.archiveFailures = row.integer("failed_count").value_or(0);
        health.failedWal = row.text("last_failed_wal");
        health.secondsSinceArchived = row.real("seconds");
    }
    for (const Row &row : results[4].rows)
        health.walFolderSize = row.integer("size");
    return health;
}

} // namespace Tusk::Doctor
