#include "core/compare/catch_up.h"

#include "core/schema/inspect.h"
#include "core/stream/stream_queries.h"
#include "protocol/base/quoting.h"

namespace Tusk {

Result<bool> waitForSubscriber(Connection &publisher, Connection &subscriber, const Subscription &subscription,
                               std::chrono::milliseconds limit, const Context &context)
{
    TUSK_TRY(settings, readStreamSettings(publisher, context));
    Lsn target = settings.lsn("insert_lsn").value_or(Lsn());
    // Any commit is flushed within three of the WAL writer's delays. What is left then holds none.
    const QDeadlineTimer flushed(3ms * settings.integer("writer_delay_ms").value_or(200));
    const QDeadlineTimer end(limit);

    const QString slotQuery = QString("SELECT %1 AS streamable, (SELECT confirmed_flush_lsn FROM pg_replication_slots "
                                      "WHERE slot_name = %2) AS confirmed")
                                  .arg(StreamableLsnSql, quoteLiteral(subscription.slotName));
    const QString workerQuery = QString("SELECT count(pid) AS workers, max(received_lsn::text) AS received, "
                                        "max(latest_end_lsn::text) AS reported FROM pg_stat_subscription "
                                        "WHERE subid = %1 AND relid IS NULL")
                                    .arg(subscription.oid);
    for (auto pause = 2ms;; pause = std::min(pause * 2, 100ms)) {
        const bool isFlushed = flushed.hasExpired();
        TUSK_TRY(both, inspectBoth(publisher, {slotQuery}, subscriber, {workerQuery}, context));
        const Row &slot = both.publisher.first().rows.first();
        const Row &worker = both.subscriber.first().rows.first();
        if (isFlushed)
            target = std::min(target, slot.lsn("streamable").value_or(target));
        // The worker notes a message's position before applying it, so only a later one proves anything.
        const bool hasPassed = worker.lsn("reported") >= target || worker.lsn("received") > target;
        if (slot.lsn("confirmed") >= target || (hasPassed && worker.integer("workers") == 1))
            return true;
        if (worker.integer("workers") == 0 || end.hasExpired())
            return false;
        context.token.sleepFor(pause);
    }
}

} // namespace Tusk
