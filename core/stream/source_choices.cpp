#include "core/stream/source_choices.h"

#include "core/stream/stream_queries.h"

namespace Tusk {

Result<SourceChoices> SourceChoices::read(Connection &connection, const Context &context)
{
    TUSK_TRY(results, connection.queryAll(QString(R"(SELECT pubname FROM pg_catalog.pg_publication ORDER BY 1;
SELECT slot_name, plugin, %1 - confirmed_flush_lsn AS pending, %2 AS lost FROM pg_catalog.pg_replication_slots AS s
WHERE slot_type = 'logical' AND NOT temporary ORDER BY 1)")
                                              .arg(StreamableLsnSql, IsLostSlotSql),
                                          context));
    SourceChoices choices{connection.serverVersion()};
    for (const Row &row : results.value(0).rows)
        choices.publications.append(row.text("pubname"));
    for (const Row &row : results.value(1).rows)
        choices.logicalSlots.append(
            {row.text("slot_name"), row.text("plugin"), row.integer("pending"), row.isTrue("lost")});
    return choices;
}

QString sourceTitle(const WatchOptions &options)
{
    const QString names = publicationNamesOption(options.publications);
    return SourceInfo{.mode = options.mode, .slot = options.slot, .plugin = {.options = {{"publication_names", names}}}}
        .title();
}

} // namespace Tusk
