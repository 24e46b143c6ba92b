#include "core/catalog/subscription.h"

#include "core/catalog/snapshot.h"

namespace Tusk {

const SubscriptionWorker *Subscription::applyWorker() const
{
    const auto found = std::ranges::find(workers, SubscriptionWorker::Kind::Apply, &SubscriptionWorker::kind);
    return found == workers.end() ? nullptr : &*found;
}

std::optional<qint64> Subscription::errors() const
{
    return applyErrors ? std::optional(*applyErrors + syncErrors.value_or(0)) : std::nullopt;
}

std::optional<qint64> Subscription::conflictCount() const
{
    return conflicts.isEmpty() ? std::nullopt : std::optional(std::accumulate(conflicts.begin(), conflicts.end(), 0LL));
}

QString Subscription::stateText() const
{
    if (!isEnabled)
        return tr("disabled");
    if (!applyWorker())
        return tr("not running");
    return tablesSyncing > 0 ? tr("copying %1 of %2").arg(tablesSyncing.value_or(0)).arg(tables.value_or(0))
                             : tr("running");
}

QString SubscriptionTable::stateText() const
{
    switch (state.toLatin1()) {
    case 'i': return tr("waiting to copy");
    case 'd': return tr("copying");
    case 'f': return tr("copied, catching up");
    case 's': return tr("synchronized");
    case 'r': return tr("ready");
    default: return state;
    }
}

QString subscriptionsSql(int serverVersion, const CatalogRights &rights)
{
    // Columns are named, since subconninfo holds a password. Before 14 only a superuser may read the oid.
    QStringList columns{serverVersion >= 140000 || rights.subscriptionSources
                            ? "oid"
                            : "(SELECT min(subid) FROM pg_catalog.pg_stat_subscription w WHERE w.subname = "
                              "p.subname HAVING count(DISTINCT subid) = 1) AS oid",
                        "subname, subdbid, subowner, subenabled, subslotname, subpublications"};
    const std::pair<int, const char *> newer[] = {
        {140000, "subbinary AS opt_binary, substream AS opt_streaming"},
        {150000, "subskiplsn, subtwophasestate AS opt_two_phase, subdisableonerr AS opt_disable_on_error"},
        {160000, "subrunasowner AS opt_run_as_owner, suborigin AS opt_origin"},
        {170000, "subfailover AS opt_failover"}};
    for (const auto &[version, names] : newer) {
        if (serverVersion >= version)
            columns.append(names);
    }
    QString joins;
    if (serverVersion >= 150000)
        joins += " LEFT JOIN pg_catalog.pg_stat_subscription_stats e ON e.subid = s.oid";
    if (rights.origins)
        joins += " LEFT JOIN pg_catalog.pg_replication_origin_status o ON o.external_id = 'pg_' || s.oid";
    return QString("SELECT *, s.subname AS name, to_json(subpublications) AS publications, "
                   "pg_get_userbyid(subowner) AS owner "
                   "FROM (SELECT %1 FROM pg_catalog.pg_subscription p) s "
                   "JOIN (SELECT oid AS subdbid, datname FROM pg_catalog.pg_database) d USING (subdbid) "
                   "LEFT JOIN LATERAL (SELECT count(*) AS tables, count(*) FILTER (WHERE srsubstate NOT IN ('r', 's')) "
                   "AS syncing FROM pg_catalog.pg_subscription_rel WHERE srsubid = s.oid) t "
                   "ON datname = current_database()%2 ORDER BY s.subname, datname")
        .arg(columns.join(", "), joins);
}

QString subscriptionWorkersSql()
{
    return "SELECT *, relid::regclass AS table_name, extract(epoch FROM clock_timestamp() - last_msg_receipt_time) "
           "AS silent_for FROM pg_catalog.pg_stat_subscription WHERE pid IS NOT NULL ORDER BY relid NULLS FIRST, pid";
}

Subscription subscriptionOf(const Row &row, const QList<Row> &workers)
{
    const auto position = [&](const char *column) { return row.lsn(column) == Lsn() ? std::nullopt : row.lsn(column); };
    Subscription subscription{.oid = row.integer("oid").value_or(0),
                              .name = row.text("name"),
                              .database = row.text("datname"),
                              .owner = row.text("owner"),
                              .isEnabled = row.isTrue("subenabled"),
                              .slotName = row.text("subslotname"),
                              .publications = row.textList("publications"),
                              .skipLsn = position("subskiplsn"),
                              .origin = position("remote_lsn"),
                              .applyErrors = row.integer("apply_error_count"),
                              .syncErrors = row.integer("sync_error_count"),
                              .tables = row.integer("tables"),
                              .tablesSyncing = row.integer("syncing")};
    for (const QString option :
         {"binary", "streaming", "two_phase", "disable_on_error", "run_as_owner", "origin", "failover"}) {
        const QMap<QString, QString> words{{"t", "on"},
                                           {"e", "on"},
                                           {"f", "off"},
                                           {"d", "off"},
                                           {"p", option == u"streaming" ? "parallel" : "pending"}};
        if (const std::optional<QString> value = row.value("opt_" + option))
            subscription.options.insert(option, words.value(*value, *value));
    }
    for (const QString kind : {"insert_exists", "update_origin_differs", "update_exists", "update_missing",
                               "delete_origin_differs", "delete_missing", "multiple_unique_conflicts"}) {
        if (const std::optional<qint64> count = row.integer("confl_" + kind))
            subscription.conflicts.insert(kind, *count);
    }
    for (const Row &worker : workers) {
        using Kind = SubscriptionWorker::Kind;
        if (worker.integer("subid") != subscription.oid)
            continue;
        subscription.workers.append({.pid = worker.integer("pid").value_or(0),
                                     .kind = !worker.isNull("relid")        ? Kind::TableSync
                                             : !worker.isNull("leader_pid") ? Kind::ParallelApply
                                                                            : Kind::Apply,
                                     .table = subscription.tables ? worker.text("table_name") : QString(),
                                     .received = worker.lsn("received_lsn"),
                                     .reported = worker.lsn("latest_end_lsn"),
                                     .secondsSinceMessage = worker.real("silent_for")});
    }
    return subscription;
}

Result<QList<SubscriptionTable>> readSubscriptionTables(Connection &connection, qint64 subscription,
                                                        const Context &context)
{
    const bool hasProgress = connection.serverVersion() >= 140000;
    const QString sql =
        QString("SELECT srrelid, nspname, relname, srsubstate, srsublsn%1 FROM pg_catalog.pg_subscription_rel "
                "JOIN pg_catalog.pg_class c ON c.oid = srrelid JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace"
                "%2 WHERE srsubid = %3 ORDER BY srsubstate = 'r', nspname, relname")
            .arg(hasProgress ? ", tuples_processed, bytes_processed" : "",
                 hasProgress ? " LEFT JOIN (pg_catalog.pg_stat_progress_copy p JOIN pg_catalog.pg_stat_subscription w "
                               "USING (pid)) ON w.subid = srsubid AND w.relid = srrelid"
                             : "",
                 QString::number(subscription));
    TUSK_TRY(result, connection.query(sql, context));
    QList<SubscriptionTable> tables;
    for (const Row &row : result.rows)
        tables.append({.oid = row.integer("srrelid").value_or(0),
                       .schema = row.text("nspname"),
                       .name = row.text("relname"),
                       .state = row.text("srsubstate").leftJustified(1).front(),
                       .lsn = row.lsn("srsublsn"),
                       .copiedRows = row.integer("tuples_processed"),
                       .copiedBytes = row.integer("bytes_processed")});
    return tables;
}

} // namespace Tusk
