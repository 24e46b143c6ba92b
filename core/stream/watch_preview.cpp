#include "core/stream/watch_preview.h"

#include "core/stream/preflight.h"
#include "protocol/replication/replication_connection.h"

namespace Tusk {

Result<ChangePlan> previewWatch(const ConnectionConfig &config, WatchOptions options, const Context &context)
{
    options.mayTakeLastSlot = true; // That is asked when the watch starts.
    TUSK_TRY(connection, Connection::open(config, context));
    TUSK_TRY(plan, planWatch(connection, options, context));

    const bool consumes = options.mode == WatchMode::Consume;
    const QString slot = consumes ? options.slot : "tuskscope_xxxxxxxx";
    const PluginSetup &plugin = plan.source.plugin;
    ChangePlan preview{.title = plan.source.title(), .mode = ChangePlan::Mode::Plain, .name = options.slot};
    if (options.mode == WatchMode::Copy)
        preview.statements.append(ReplicationConnection::copySlotCommand(options.slot, slot, plugin.name));
    else if (!plan.slotExists)
        preview.statements.append(ReplicationConnection::createSlotCommand(slot, plugin.name, !consumes));
    preview.statements.append(
        ReplicationConnection::startCommand(slot, std::max(options.startLsn, plan.slotConfirmed), plugin.options));

    if (consumes)
        preview.loss =
            tr("Slot %1 moves past every change that is recorded, so no other consumer of it will get them.").arg(slot);
    if (consumes && !plan.slotExists)
        preview.notes.append(
            tr("The new slot is permanent: between runs it keeps WAL on the server, until it is dropped."));
    return preview;
}

} // namespace Tusk
