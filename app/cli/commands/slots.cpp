#include "app/cli/console.h"
#include "app/cli/object_command.h"
#include "core/change/slot_changes.h"
#include "core/monitor/alerts.h"
#include "core/profiles/profile_store.h"
#include "core/text/units.h"

namespace Tusk {
namespace {

class SlotsCommand : public ObjectCommand
{
    void declareSubcommands(Arguments &arguments) override
    {
        addListing(arguments, "list", tr("List slots and their lag"), std::bind_front(&SlotsCommand::list, this))
            .option("--sample", m_sampleFor, tr("Watch this long first, for a forecast"));

        Arguments create = addChange(arguments, "create", tr("Create a slot"), applying([this] {
                                         m_newSlot.name = name();
                                         return createSlot(m_newSlot);
                                     }));
        const auto physical = create.flag("--physical", m_newSlot.isPhysical, tr("A physical slot"));
        create.flag("--reserve", m_newSlot.reservesWal, tr("Keep WAL from now on")).needs(physical);
        create.option("--plugin", m_newSlot.plugin, tr("Output plugin (pgoutput)")).excludes(physical);
        create.flag("--two-phase", m_newSlot.twoPhase, tr("Decode prepared transactions")).excludes(physical);
        create.flag("--failover", m_newSlot.failover, tr("Synchronize it to standbys")).excludes(physical);

        Arguments copy = addChange(arguments, "copy", tr("Copy a slot"),
                                   inSlotsDatabase([this] { return copySlot(name(), m_target, m_plugin); }));
        copy.option("TO", m_target, tr("The copy's name")).required();
        copy.option("--plugin", m_plugin, tr("Another output plugin for the copy"));
        addChange(arguments, "advance", tr("Move a slot forward, discarding changes"),
                  inSlotsDatabase([this] { return advanceSlot(name(), m_target); }))
            .option("LSN", m_target, tr("X/Y, a decimal offset, or \"current\""))
            .required();
        addChange(arguments, "drop", tr("Drop a slot"), applying([this] { return dropSlot(name()); }));
        addChange(arguments, "disconnect", tr("End the connection of a slot's consumer"),
                  applying([this] { return disconnectConsumer(name()); }));
    }

    Action inSlotsDatabase(const std::function<Planner()> &planner)
    {
        return [this, planner](Connection &connection, const Context &context) -> Result<ExitStatus> {
            TUSK_TRY(snapshot, readSnapshot(connection, context));
            const Slot *slot = snapshot.slot(name());
            if (!slot || !slot->isLogical || slot->database == snapshot.server.database)
                return apply(connection, planner(), context);
            TUSK_TRY(there, Connection::open(connection.config().withDatabase(slot->database), context));
            return apply(*there, planner(), context);
        };
    }

    Result<ExitStatus> list(Connection &connection, const Context &context) const
    {
        Tracker tracker;
        const Tracker::Options options{1s, ProfileStore().findOrEmpty(connection.config().profileId).walVolumeBytes};
        Result<Observation> observation = tracker.poll(connection, options, context);
        for (auto left = m_sampleFor; observation && left > 0ms && context.token.sleepFor(1s); left -= 1s)
            observation = tracker.poll(connection, options, context);
        TUSK_CHECK(observation);

        QList<TextRow> rows;
        for (const Slot &slot : observation->snapshot.slots) {
            const SlotTrend trend = observation->slotTrends.value(slot.name);
            rows.append(isForPeople() ? summaryRow(slot, trend) : fullRow(slot, trend));
        }
        TUSK_CHECK(
            print(TableColumn::fromNames(QString(isForPeople() ? SummaryColumns : FullColumns).split(' ')), rows));
        for (const Alert &alert : alertsOf(*observation, Thresholds::load()))
            say(tr("warning: %1").arg(alert.text));
        if (const std::optional<Error> hidden = missingRights(observation->snapshot))
            say(tr("note: %1").arg(hidden->toString()));
        return ExitStatus::Done;
    }

    static constexpr auto SummaryColumns = "name plugin database state unsent unconfirmed retained lag_time forecast";
    static TextRow summaryRow(const Slot &slot, const SlotTrend &trend)
    {
        const auto size = [](std::optional<qint64> bytes) { return bytes ? formatBytes(double(*bytes)) : "?"; };
        return {slot.name,
                slot.isLogical ? slot.plugin : tr("(physical)"),
                slot.database,
                slot.stateText(),
                size(slot.unsent),
                size(slot.unconfirmed),
                size(slot.retained),
                trend.lagSeconds ? formatSeconds(*trend.lagSeconds) : "?",
                trend.forecast ? trend.forecast->text() : QString()};
    }

    static constexpr auto FullColumns =
        "name type plugin database temporary ours active active_pid holder wal_status lost invalidation_reason "
        "restart_lsn confirmed_flush_lsn sent_lsn unsent_bytes unconfirmed_bytes lag_bytes retained_bytes "
        "safe_wal_size lag_seconds write_lag_seconds flush_lag_seconds replay_lag_seconds inactive_seconds xmin_age "
        "catalog_xmin_age two_phase two_phase_at failover synced conflicting forecast spill_txns spill_count "
        "spill_bytes stream_txns stream_count stream_bytes total_txns total_bytes";
    static TextRow fullRow(const Slot &slot, const SlotTrend &trend)
    {
        const Sender sender = slot.sender.value_or(Sender());
        TextRow row{slot.name, slot.isLogical ? "logical" : "physical", cell(slot.plugin), cell(slot.database)};
        row << flagCell(slot.isTemporary) << flagCell(slot.isOurs()) << flagCell(slot.isActive())
            << cell(slot.activePid) << cell(slot.holder) << cell(slot.walStatus) << flagCell(slot.isLost())
            << cell(slot.invalidationReason) << cell(slot.restart) << cell(slot.confirmed) << cell(sender.sent)
            << cell(slot.unsent) << cell(slot.unconfirmed) << cell(slot.lag) << cell(slot.retained)
            << cell(slot.safeWalSize) << cell(trend.lagSeconds) << cell(sender.writeLag) << cell(sender.flushLag)
            << cell(sender.replayLag) << cell(slot.inactiveSeconds) << cell(slot.xminAge) << cell(slot.catalogXminAge)
            << flagCell(slot.twoPhase) << cell(slot.twoPhaseAt) << flagCell(slot.failover) << flagCell(slot.synced)
            << flagCell(slot.conflicting) << cell(trend.forecast ? trend.forecast->text() : QString());
        for (const char *counter : Slot::CounterNames)
            row << cell(slot.counters.contains(counter) ? std::optional(slot.counters[counter]) : std::nullopt);
        return row;
    }

    NewSlot m_newSlot;
    QString m_target;
    QString m_plugin;
    std::chrono::milliseconds m_sampleFor{0};
};

const CommandRegistration<SlotsCommand> slotsRegistration("slots", QT_TR_NOOP("List and manage replication slots"));

} // namespace
} // namespace Tusk
