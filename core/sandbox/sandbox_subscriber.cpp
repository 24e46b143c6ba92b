#include "core/sandbox/sandbox_subscriber.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

Status copyDefinitions(const SandboxOptions &publisher, const SandboxOptions &subscriber, const Cluster &cluster,
                       const Context &context)
{
    const auto withoutPassword = [](SandboxOptions options) {
        options.password.clear();
        return "--dbname=" + options.uri();
    };
    const QString dump = cluster.folder + "/schema.sql";
    const QString failed = tr("The tables could not be copied to the subscriber.");
    TUSK_CHECK(cluster.run("pg_dump",
                           {withoutPassword(publisher), "--schema-only", "--no-publications", "--no-subscriptions",
                            "--no-owner", "--no-privileges", "--file", dump},
                           failed, context, publisher.password));
    // psql goes on past the objects that are already there.
    return cluster.run("psql", {withoutPassword(subscriber), "--no-psqlrc", "--quiet", "--file", dump}, failed, context,
                       subscriber.password);
}

Status publishTables(const SandboxOptions &publisher, const Context &context)
{
    TUSK_TRY(connection, Connection::open(publisher.config(), context));
    TUSK_TRY(existing, connection->query("SELECT FROM pg_publication WHERE pubname = 'sandbox'", context));
    if (existing.rows.isEmpty())
        TUSK_CHECK(connection->execute("CREATE PUBLICATION sandbox", context));
    TUSK_TRY(tables, connection->queryRow(R"(
        SELECT string_agg('ONLY ' || c.oid::regclass, ', ') AS names FROM pg_class c
        WHERE c.relkind = 'r' AND c.relpersistence = 'p' AND c.oid >= 16384 AND c.relname <> 'databasechangeloglock'
          AND NOT EXISTS (SELECT FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid
                          WHERE r.prrelid = c.oid AND p.pubname = 'sandbox')
          AND (c.relreplident = 'f' OR EXISTS (
                SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indimmediate
                   AND (i.indisreplident OR i.indisprimary AND c.relreplident = 'd'))))",
                                          context));
    if (tables.isNull("names"))
        return {};
    return connection->execute("ALTER PUBLICATION sandbox ADD TABLE " + tables.text("names"), context);
}

} // namespace

Status replicateTables(const SandboxOptions &publisher, const SandboxOptions &subscriber,
                       const Cluster &subscriberCluster, const Context &context)
{
    TUSK_CHECK(copyDefinitions(publisher, subscriber, subscriberCluster, context));
    TUSK_CHECK(publishTables(publisher, context));

    TUSK_TRY(connection, Connection::open(subscriber.config(), context));
    // The server would log a failed statement, and with it the password.
    TUSK_CHECK(connection->execute("SET log_min_error_statement = panic; SET log_statement = none", context));
    const QString source = "CONNECTION " + quoteLiteral(publisher.uri());
    TUSK_TRY(existing, connection->query("SELECT subenabled FROM pg_subscription WHERE subname = 'sandbox'", context));
    if (existing.rows.isEmpty())
        return connection->execute("CREATE SUBSCRIPTION sandbox " + source + " PUBLICATION sandbox", context);
    TUSK_CHECK(connection->execute("ALTER SUBSCRIPTION sandbox " + source, context));
    if (!existing.rows.first().isTrue("subenabled"))
        return {};
    return connection->execute("ALTER SUBSCRIPTION sandbox REFRESH PUBLICATION", context);
}

} // namespace Tusk
