#include "core/demo/demo_workload.h"

namespace Tusk {
namespace {

struct DemoStep
{
    int every = 1;
    int at = 0;
    QStringList statements; ///< Each is sent alone.
};

const QList<DemoStep> &demoSteps()
{
    static const QString reprice = "UPDATE products SET price = price + 0.1, description = description || ''";
    static const QList<DemoStep> steps = {
        {3, 0, {"SELECT place_order('checkout')"}},
        {3, 1, {"SELECT move_order('new', 'paid', 'payments')"}},
        {3, 2, {"SELECT move_order('paid', 'shipped', 'dispatch')"}},
        // Unpublished, so it only makes WAL for the idle slot to retain.
        {1, 0, {"UPDATE page_views SET log = repeat(md5(random()::text), 600)"}},
        {10, 4, {"INSERT INTO carts VALUES (txid_current(), ARRAY['KET-1', 'TEA-3'])"}},
        {20, 8, {"DELETE FROM carts WHERE id = (SELECT min(id) FROM carts)"}},
        {24,
         12,
         {R"(SELECT move_order('new', 'cancelled', 'fraud_check'), pg_logical_emit_message(true, 'audit', '{"reason":"card declined"}'))"}},
        {100, 25, {"TRUNCATE carts"}},
        {100,
         32,
         {"SELECT pg_replication_origin_session_setup('marketplace')",
          "SELECT pg_replication_origin_xact_setup('0/1', now()), place_order('importer')",
          "SELECT pg_replication_origin_session_reset()"}},
        {100,
         41,
         {"BEGIN; UPDATE products SET price = 9.90 WHERE sku = 'TEA-1'; PREPARE TRANSACTION 'offer'",
          "COMMIT PREPARED 'offer'"}},
        // Large enough to be streamed. The server skips what is already rolled back when it reads it, hence the pauses.
        {100,
         60,
         {"BEGIN; " + reprice + "; SAVEPOINT again; " + reprice, "SELECT pg_sleep(0.5)", "ROLLBACK TO again; COMMIT"}},
        {100,
         80,
         {"BEGIN; " + reprice + "; PREPARE TRANSACTION 'sale'", "SELECT pg_sleep(0.3)", "ROLLBACK PREPARED 'sale'"}},
    };
    return steps;
}

} // namespace

Status runDemoTick(Connection &shop, qint64 tick, const Context &context)
{
    for (const DemoStep &step : demoSteps()) {
        for (const QString &statement : tick % step.every == step.at ? step.statements : QStringList())
            TUSK_CHECK(shop.execute(statement, context));
    }
    return {};
}

} // namespace Tusk
