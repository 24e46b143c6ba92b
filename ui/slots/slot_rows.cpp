#include "ui/slots/slot_rows.h"

#include "core/text/units.h"

namespace Tusk {
namespace {

GridCell forecastCell(const std::optional<Forecast> &forecast)
{
    if (!forecast)
        return {};
    GridCell cell(forecast->text(), forecast->kind == Forecast::Kind::CatchesUp ? Tone::Good : Tone::Danger);
    if (forecast->basisSeconds > 0)
        cell.tooltip = tr("If it goes on at %1/s, as in the last %2.")
                           .arg(formatBytes(forecast->bytesPerSecond), formatSeconds(forecast->basisSeconds));
    return cell;
}

void addConsumerFacts(FactRows &facts, const Slot &slot, const SlotTrend &trend, Timestamp now)
{
    const Sender sender = slot.sender.value_or(Sender());
    facts.heading(tr("Consumer"));
    facts.add(tr("Held by"),
              slot.activePid ? tr("%1 (process %2)").arg(slot.holder, QString::number(*slot.activePid)) : tr("nobody"));
    if (slot.inactiveSeconds || trend.idleSeconds > 30)
        facts.add(tr("Inactive"), sinceText(now, trend.idleSeconds.value_or(0), !slot.inactiveSeconds));
    facts.add(tr("Role"), sender.user);
    facts.add(tr("Address"), sender.address);
    facts.add(tr("State"), sender.state.isEmpty() ? QString() : sender.state + ", " + sender.syncState);
    facts.add(tr("Write lag"), GridCell::seconds(sender.writeLag),
              tr("write_lag: how long recent WAL took until the consumer reported it received"));
    facts.add(tr("Flush lag"), GridCell::seconds(sender.flushLag),
              tr("flush_lag: how long recent WAL took until the consumer reported it durable"));
    facts.add(tr("Replay lag"), GridCell::seconds(sender.replayLag),
              tr("replay_lag: how long recent WAL took until the consumer reported it applied"));
    facts.heading(tr("Positions"));
    facts.add(tr("Sent"), GridCell::position(sender.sent), tr("sent_lsn: how far the server has sent"));
    facts.add(tr("Written"), GridCell::position(sender.written),
              tr("write_lsn: how far the consumer says it has received"));
    facts.add(tr("Flushed"), GridCell::position(sender.flushed),
              tr("flush_lsn: how far the consumer says it has stored durably"));
    facts.add(tr("Replayed"), GridCell::position(sender.replayed),
              tr("replay_lsn: how far the consumer says it has applied"));
    facts.add(tr("Confirmed"), GridCell::position(slot.confirmed),
              tr("confirmed_flush_lsn: transactions that committed before it are not sent again"));
    facts.add(tr("Restart"), GridCell::position(slot.restart),
              tr("restart_lsn: the oldest WAL that the slot may still need. The server keeps all WAL from there on."));
}

} // namespace

QList<Grid::Column> slotColumns()
{
    return {{tr("Slot"), 21},
            {tr("Plugin and database"), 19},
            {tr("State"), 20},
            {tr("Unsent"), 10, true, tr("WAL that the server has not yet sent")},
            {tr("Unconfirmed"), 13, true, tr("WAL that was sent, but that the consumer has not confirmed")},
            {tr("Retained"), 11, true, tr("WAL kept on disk, from restart_lsn on")},
            {tr("Last 10 min"), 12, false, tr("Retained WAL")},
            {tr("Lag time"), 9, true, tr("The least age of the first WAL that is not confirmed")},
            {tr("Forecast"), 10}};
}

GridRow slotRow(const Slot &slot, const SlotTrend &trend, const Alert *alert)
{
    const Tone alarm = alert && alert->isCritical ? Tone::Danger : Tone::Warning;
    GridCell name(slot.name, slot.isOurs() ? Tone::Muted : Tone::Text);
    name.icon = alert ? (alert->isCritical ? "error" : "warning") : slot.isActive() ? "dot" : "ring";
    name.iconTone = alert ? alarm : slot.isActive() && !slot.isOurs() ? Tone::Good : Tone::Muted;
    name.tooltip = alert ? alert->text : QString();
    GridCell retained = GridCell::bytes(slot.retained);
    retained.tone = alert ? alarm : retained.tone;
    return {slot.name,
            {name,
             {slot.isLogical ? slot.plugin + " · " + slot.database : tr("physical"), Tone::Muted},
             {slot.stateText(), slot.isLost() ? Tone::Danger : Tone::Text},
             GridCell::bytes(slot.unsent),
             GridCell::bytes(slot.unconfirmed),
             retained,
             {},
             GridCell::seconds(trend.lagSeconds),
             forecastCell(trend.forecast)}};
}

QList<GridRow> slotFacts(const Slot &slot, const SlotTrend &trend, Timestamp now)
{
    FactRows facts;
    facts.heading(tr("WAL"));
    facts.add(tr("Unsent"), GridCell::bytes(slot.unsent));
    facts.add(tr("Unconfirmed"), GridCell::bytes(slot.unconfirmed));
    if (!slot.unsent)
        facts.add(tr("Not confirmed"), GridCell::bytes(slot.lag));
    facts.add(tr("Retained"), GridCell::bytes(slot.retained), tr("WAL kept on disk, from restart_lsn on"));
    facts.add(tr("WAL status"), {slot.walStatus, slot.isLost() ? Tone::Danger : Tone::Text},
              tr("wal_status: reserved (within max_wal_size), extended (beyond it, but kept), unreserved (may go at "
                 "the next checkpoint) or lost"));
    facts.add(tr("Invalidated by"), {slot.invalidationReason, Tone::Danger});
    facts.add(tr("Safe WAL size"), GridCell::bytes(slot.safeWalSize),
              tr("safe_wal_size: how much more WAL can be written before the slot is in danger of being lost"));
    facts.add(tr("Forecast"), forecastCell(trend.forecast));
    addConsumerFacts(facts, slot, trend, now);

    facts.heading(tr("Slot"));
    facts.add(tr("Type"), slot.isLogical ? tr("logical") : tr("physical"));
    facts.add(tr("Plugin"), slot.plugin);
    facts.add(tr("Database"), slot.database);
    facts.addFlag(tr("Temporary"), slot.isTemporary, tr("It is dropped when its connection ends"));
    facts.addFlag(tr("Two-phase"), slot.twoPhase, tr("Prepared transactions are decoded before they commit"));
    facts.add(tr("Two-phase from"), GridCell::position(slot.twoPhaseAt));
    facts.addFlag(tr("Failover"), slot.failover, tr("Standbys may keep a copy of it, so that it outlives a failover"));
    facts.addFlag(tr("Synced from primary"), slot.synced);
    facts.addFlag(tr("Conflicting"), slot.conflicting, tr("Recovery on this standby has invalidated it"));
    facts.add(tr("xmin age"), GridCell::count(slot.xminAge),
              tr("Transactions since the oldest one whose rows the slot keeps vacuum from removing"));
    facts.add(tr("catalog_xmin age"), GridCell::count(slot.catalogXminAge),
              tr("Transactions since the oldest one whose catalog rows the slot keeps vacuum from removing"));

    facts.heading(tr("Decoding"));
    for (const auto &[title, prefix] : {std::pair(tr("Decoded"), QString("total_")),
                                        {tr("Spilled to disk"), "spill_"},
                                        {tr("Streamed"), "stream_"}}) {
        if (!slot.counters.contains(prefix + "bytes"))
            continue;
        QString text = tr("%1 in %2")
                           .arg(formatBytes(double(slot.counters[prefix + "bytes"])),
                                formatCount(slot.counters[prefix + "txns"], tr("txn"), tr("txns")));
        if (slot.counters.value(prefix + "count") > 0)
            text += ", " + formatCount(slot.counters[prefix + "count"], tr("time"), tr("times"));
        facts.add(title, text);
    }
    return facts.rows;
}

} // namespace Tusk
