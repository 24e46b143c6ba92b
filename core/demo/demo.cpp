#include "core/demo/demo.h"

#include "core/demo/demo_workload.h"
#include "core/sandbox/sandbox.h"
#include "protocol/base/quoting.h"

#include <QFile>

namespace Tusk {
namespace {

Status runDemoScript(Connection &connection, const QString &name, const Context &context)
{
    QFile script(":/demo/" + name);
    if (!script.open(QFile::ReadOnly))
        return fail(Error::Kind::File, script.errorString());
    return connection.execute(QString::fromUtf8(script.readAll()), context);
}

Result<Demo::Servers> furnish(Sandbox &sandbox, const Context &context)
{
    Demo::Servers servers{sandbox.config(), sandbox.config().withDatabase("warehouse"), {.publications = {"shop"}}};
    TUSK_TRY(shop, Connection::open(servers.shop, context));
    TUSK_CHECK(runDemoScript(*shop, "tables.sql", context));
    TUSK_CHECK(runDemoScript(*shop, "shop.sql", context));

    QStringList statements = {"CREATE DATABASE warehouse", "SELECT pg_replication_origin_create('marketplace')",
                              "SELECT pg_create_logical_replication_slot('analytics_cdc', 'pgoutput')",
                              "SELECT pg_create_logical_replication_slot('warehouse', 'pgoutput')"};
    const int major = shop->serverVersion() / 10000;
    if (major >= 13)
        statements += {"ALTER DATABASE shop SET logical_decoding_work_mem = '64kB'",
                       "ALTER SYSTEM SET max_slot_wal_keep_size = '1GB'", "SELECT pg_reload_conf()"};
    if (major >= 14)
        servers.watch.pluginOptions.insert("streaming", "on");
    if (major >= 15)
        servers.watch.pluginOptions.insert("two_phase", "on");
    for (const QString &statement : statements)
        TUSK_CHECK(shop->execute(statement, context));

    // On one server a subscription cannot make its own slot: that would wait for its own transaction.
    TUSK_TRY(warehouse, Connection::open(servers.warehouse, context));
    TUSK_CHECK(runDemoScript(*warehouse, "tables.sql", context));
    TUSK_CHECK(warehouse->execute(
        QString("CREATE SUBSCRIPTION warehouse CONNECTION %1 PUBLICATION shop WITH (create_slot = false%2)")
            .arg(quoteLiteral(sandbox.uri()), major >= 14 ? ", streaming = on" : ""),
        context));
    return servers;
}

/// An error, as from a fault that the user caused, only skips a tick.
void keepShopBusy(ConnectionConfig config, std::chrono::milliseconds pause, const Context &context)
{
    config.keywords.insert("application_name", "shop");
    ConnectionPtr shop;
    for (qint64 tick = 0; context.token.sleepFor(pause); ++tick) {
        if (!shop)
            shop = Connection::open(config, context).value_or(nullptr);
        if (shop && !runDemoTick(*shop, tick, context))
            shop.reset();
    }
}

} // namespace

QList<Demo::Fault> Demo::faults()
{
    return {
        {tr("Put a conflicting row on the subscriber"),
         {},
         "INSERT INTO orders SELECT max(id) + 3, 'new', 0, 'manual_fix' FROM orders"},
        {tr("Add a column that the subscriber lacks"),
         "ALTER TABLE orders ADD COLUMN IF NOT EXISTS priority integer DEFAULT 0",
         {}},
        {tr("Publish a table without refreshing"),
         "CREATE TABLE returns (id bigint PRIMARY KEY); ALTER PUBLICATION shop ADD TABLE returns; INSERT INTO returns "
         "VALUES (1)",
         "CREATE TABLE returns (id bigint PRIMARY KEY)"},
        {tr("Publish a table that has no key"),
         "CREATE TABLE labels (code text); ALTER PUBLICATION shop ADD TABLE labels", "CREATE TABLE labels (code text)"},
        {tr("Leave a transaction open"), "BEGIN; INSERT INTO page_views VALUES ('2000-01-01', 'forgotten')", {}},
    };
}

QFuture<Result<Demo::Servers>> Demo::start(std::chrono::milliseconds tick)
{
    auto sandbox = std::make_shared<std::unique_ptr<Sandbox>>();
    const Context context{m_workload.token()};
    QFuture<Result<Servers>> started = m_workload.run([sandbox, context]() -> Result<Servers> {
        TUSK_TRY(made, Sandbox::create({.database = "shop"}, context));
        TUSK_TRY(servers, furnish(*made, context));
        *sandbox = std::move(made);
        return servers;
    });
    m_workload.post([sandbox, tick, context] {
        if (const std::unique_ptr<Sandbox> running = std::move(*sandbox))
            keepShopBusy(running->config(), tick, context);
    });
    return started;
}

QFuture<Status> Demo::cause(const Fault &fault, const Servers &servers)
{
    Session &culprit = *m_culprits.emplace_back(std::make_unique<Session>(servers.shop));
    return culprit.run([fault, config = servers.warehouse](Connection &shop, const Context &context) -> Status {
        TUSK_TRY(warehouse, Connection::open(config, context));
        TUSK_CHECK(warehouse->execute(fault.warehouseSql, context));
        return shop.execute(fault.shopSql, context);
    });
}

} // namespace Tusk
