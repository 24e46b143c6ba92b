#include "core/catalog/snapshot.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr auto RightsColumns =
    "pg_has_role('pg_read_all_stats', 'USAGE') AS may_statistics, "
    "(current_setting('server_version_num')::int >= 140000 OR current_setting('is_superuser')::bool) AND "
    "has_table_privilege('pg_catalog.pg_replication_origin_status', 'SELECT') AND "
    "has_function_privilege('pg_catalog.pg_show_replication_origin_status()', 'EXECUTE') AS may_origins, "
    "has_table_privilege('pg_catalog.pg_subscription', 'SELECT') AS may_sources, "
    "has_function_privilege('pg_catalog.pg_ls_waldir()', 'EXECUTE') AS may_wal, "
    "has_function_privilege('pg_catalog.pg_control_system()', 'EXECUTE') AS may_control";

CatalogRights rightsOf(const Row &row)
{
    return {.statistics = row.isTrue("may_statistics"),
            .origins = row.isTrue("may_origins"),
            .subscriptionSources = row.isTrue("may_sources"),
            .walFolder = row.isTrue("may_wal"),
            .controlFile = row.isTrue("may_control")};
}

QString serverFactsSql(const CatalogRights &rights)
{
    return QString(
               "SELECT current_user AS role, current_database() AS database, pg_is_in_recovery() AS standby, "
               "extract(epoch FROM pg_postmaster_start_time()) AS started, "
               "current_setting('wal_level') AS wal_level, current_setting('max_replication_slots') AS max_slots, "
               "current_setting('max_wal_senders') AS max_senders, "
               "pg_size_bytes(current_setting('max_slot_wal_keep_size', true)) AS keep_size, "
               "extract(epoch FROM current_setting('idle_replication_slot_timeout', true)::interval) AS idle_limit, "
               "pg_notification_queue_usage() AS queue_usage, "
               "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END AS lsn, "
               "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_receive_lsn() END AS received, %1%2")
        .arg(RightsColumns, rights.controlFile ? ", (pg_control_system()).system_identifier" : "");
}

ServerFacts serverFactsOf(const Row &row, int version)
{
    const Lsn position = row.lsn("lsn").value_or(Lsn());
    const std::optional<qint64> keepSize = row.integer("keep_size");
    return {.version = version,
            .user = row.text("role"),
            .database = row.text("database"),
            .systemId = row.text("system_identifier"),
            .startedAt = row.text("started"),
            .isStandby = row.isTrue("standby"),
            .walLevel = row.text("wal_level"),
            .maxSlots = row.integer("max_slots").value_or(0),
            .maxSenders = row.integer("max_senders").value_or(0),
            .maxSlotWalKeepSize = keepSize >= 0 ? keepSize : std::nullopt,
            .notifyQueueUsage = row.real("queue_usage").value_or(0),
            .position = position,
            .walEnd = std::max(position, row.lsn("received").value_or(Lsn())),
            .rights = rightsOf(row),
            .idleSlotTimeout = row.real("idle_limit").value_or(0)};
}

} // namespace

const Slot *Snapshot::slot(const QString &name) const
{
    const auto found = std::ranges::find(slots, name, &Slot::name);
    return found == slots.end() ? nullptr : &*found;
}

const Subscription *Snapshot::subscription(const QString &name) const
{
    const auto found = std::ranges::find_if(
        subscriptions, [&](const Subscription &each) { return each.name == name && each.database == server.database; });
    return found == subscriptions.end() ? nullptr : &*found;
}

Result<Snapshot> readSnapshot(Connection &connection, const Context &context, std::optional<CatalogRights> rights)
{
    const bool rightsAreOld = rights.has_value();
    bool mayHaveSubscriptions = true;
    if (!rights) {
        TUSK_TRY(
            row,
            connection.queryRow(
                QString("SELECT %1, EXISTS (SELECT FROM pg_catalog.pg_subscription) AS subscribes").arg(RightsColumns),
                context));
        rights = rightsOf(row);
        mayHaveSubscriptions = row.isTrue("subscribes");
    }
    const int version = connection.serverVersion();
    QStringList script{slotsSql(version), sendersSql()};
    if (mayHaveSubscriptions) // A new backend is slow to plan these.
        script << subscriptionsSql(version, *rights) << subscriptionWorkersSql();
    script << serverFactsSql(*rights); // Last, so that no slot is ahead of the server's position.
    const auto results = connection.queryAll(script.join(";\n"), context);
    if (!results && rightsAreOld && results.error().sqlState() == u"42501")
        return readSnapshot(connection, context);
    TUSK_CHECK(results);
    if (results->size() != script.size() || results->last().rows.isEmpty())
        return fail(Error::Kind::Protocol, tr("The server did not answer every query."));

    Snapshot snapshot{.time = Timestamp::now(), .server = serverFactsOf(results->last().rows.first(), version)};
    for (const Row &row : results->at(1).rows)
        snapshot.senders.append(senderOf(row));
    for (const Row &row : results->at(0).rows)
        snapshot.slots.append(slotOf(row, snapshot.senders, snapshot.server.position, snapshot.server.walEnd));
    for (const Row &row : mayHaveSubscriptions ? results->at(2).rows : QList<Row>())
        snapshot.subscriptions.append(subscriptionOf(row, results->at(3).rows));
    return snapshot;
}

std::optional<Error> missingRights(const Snapshot &snapshot)
{
    const QString role = quoteIdentifier(snapshot.server.user);
    QStringList hidden;
    QStringList grants;
    if (!snapshot.server.rights.statistics) {
        hidden.append(tr("what has been sent to consumers, or their lag times"));
        grants.append(QString("GRANT pg_monitor TO %1;").arg(role));
    }
    // Before PostgreSQL 14 no grant shows origins: only a superuser sees them.
    if (!snapshot.server.rights.origins && !snapshot.subscriptions.isEmpty() && snapshot.server.version >= 140000) {
        hidden.append(tr("the origin positions of subscriptions"));
        grants.append(QString("GRANT SELECT ON pg_replication_origin_status TO %1;").arg(role));
        grants.append(QString("GRANT EXECUTE ON FUNCTION pg_show_replication_origin_status() TO %1;").arg(role));
    }
    if (hidden.isEmpty())
        return std::nullopt;
    return Error{.kind = Error::Kind::Refused,
                 .message = tr("The role %1 cannot see %2.").arg(role, hidden.join(tr(", nor "))),
                 .fix = grants.join('\n')};
}

} // namespace Tusk
