#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// Moves the slot to the present, but only if that passes no change.
Fix advanceIdleSlot(const Facts &facts, const Slot &slot, const Backlog &backlog)
{
    const QString name = quoteLiteral(slot.name);
    // pgoutput sends an empty transaction as just B and C, up to PostgreSQL 14.
    const QString nothingPending =
        QString("NOT EXISTS (SELECT FROM pg_logical_slot_peek_binary_changes(%1, upto, NULL, 'proto_version', '1', "
                "'publication_names', %2%3) WHERE chr(get_byte(data, 0)) NOT IN ('B', 'C'))")
            .arg(name, quoteLiteral(publicationNamesOption(backlog.publications)),
                 facts.publisher.schema.version >= 14 ? ", 'messages', 'true'" : "");
    const Step advance = onPublisher(
        QString("SELECT pg_replication_slot_advance(%1, upto) FROM pg_current_wal_flush_lsn() AS upto WHERE %2;")
            .arg(name, nothingPending));
    const Step checkpoint = onPublisher("CHECKPOINT;");
    // Each advance takes restart_lsn only as far as the first checkpoint that it passes.
    return {.title = tr("Move the slot past WAL that holds nothing for it"),
            .steps = releaseSlotSteps(slot, facts.publisher.schema.version)
                     << advance << checkpoint << advance << checkpoint,
            .note = tr(
                "It does nothing if a change has come meanwhile. It frees the WAL once; the lasting cure is a consumer "
                "that confirms the position in keepalive messages, or a regular write to a published table.")};
}

bool canAdvance(const Facts &facts, const Slot &slot, const Backlog *backlog)
{
    // A standby refuses pg_current_wal_flush_lsn().
    return !facts.publisher.state.server.isStandby && backlog && backlog->isEmpty() && slot.plugin == "pgoutput" &&
           !backlog->publications.isEmpty();
}

void describeAbsent(Finding &finding, const Facts &facts, const Slot &slot, const Backlog *backlog)
{
    finding.id = "inactive-slot-retains-wal";
    finding.summary = tr("WAL is growing because nothing reads slot %1.").arg(slot.name);
    finding.evidence.append(slot.inactiveSeconds
                                ? tr("It has been inactive for %1.").arg(formatSeconds(*slot.inactiveSeconds))
                                : tr("It is not active."));
    if (canAdvance(facts, slot, backlog))
        finding.fixes.append(advanceIdleSlot(facts, slot, *backlog));
    Fix drop = dropSlot(slot);
    drop.steps.append(onPublisher("CHECKPOINT;"));
    drop.note = tr("If its consumer is still wanted, start that instead: then nothing is lost.");
    finding.fixes.append(drop);
}

void describeSlow(Finding &finding, const Facts &facts, const Slot &slot)
{
    const Activity *sender = facts.publisher.health.activityOf(slot.activePid);
    finding.id = "slow-consumer";
    finding.summary = tr("WAL is growing because the consumer of slot %1 does not keep up.").arg(slot.name);
    if (sender && sender->waitEvent == "WalSenderWriteData")
        finding.evidence.append(tr("The sender is waiting for the consumer to read what was sent."));
    if (slot.sender && slot.sender->flushLag)
        finding.evidence.append(tr("Its flush lag is %1.").arg(formatSeconds(*slot.sender->flushLag)));
    finding.fixes = {
        {.title = tr("Speed the consumer up, or write less"),
         .note =
             tr("max_slot_wal_keep_size would protect the disk, at the price of losing the slot when it is passed.")}};
}

void describeUnconfirming(Finding &finding, const Facts &facts, const Slot &slot, const Backlog *backlog)
{
    if (backlog && backlog->isEmpty()) {
        finding.id = "quiet-publication-busy-server";
        finding.summary = tr("WAL is growing because none of the writes are for slot %1, and its consumer confirms no "
                             "position while it gets no changes.")
                              .arg(slot.name);
        if (canAdvance(facts, slot, backlog))
            finding.fixes.append(advanceIdleSlot(facts, slot, *backlog));
        finding.fixes.append(
            {tr("Have the consumer confirm keepalive positions, or write a heartbeat to a published table")});
        return;
    }
    finding.id = "consumer-never-confirms";
    finding.isConfirmed = backlog && !backlog->changes.isEmpty() && slot.unsent;
    finding.summary =
        tr("WAL is growing because the consumer of slot %1 is connected but does not confirm what it is sent.")
            .arg(slot.name);
    finding.fixes = {
        {.title = tr("Have the consumer report the position that it has stored"),
         .note = tr("Look for a client that never sends a flush position, or whose own store of offsets is stuck.")}};
}

Finding laggingFinding(const Facts &facts, const Slot &slot)
{
    const Backlog *backlog = facts.backlogOf(slot.name);
    const Slot *later = facts.publisher.laterState.slot(slot.name);
    const bool isMoving = later && (slot.isLogical ? later->confirmed > slot.confirmed : later->restart > slot.restart);
    Finding finding{.severity = slot.walStatus == "unreserved" ? Severity::Error : Severity::Warning,
                    .object = slot.name,
                    .evidence = {retentionEvidence(facts, slot),
                                 tr("Its consumer is %1 behind.").arg(formatBytes(double(*slot.lag)))},
                    .slot = slot.name,
                    .suffers = copyBehind(slot).isEmpty() ? flowOf(slot.name) : copyBehind(slot)};
    if (slot.isActive() && slot.unsent)
        finding.evidence.append(tr("%1 (pid %2) holds it: %3 is not sent yet, and %4 is sent but not confirmed.")
                                    .arg(slot.holder, QString::number(*slot.activePid),
                                         formatBytes(double(*slot.unsent)),
                                         formatBytes(double(slot.unconfirmed.value_or(0)))));
    if (backlog)
        finding.evidence.append(tr("A copy of the slot yields %1.").arg(backlog->describe()));

    if (!slot.isActive() && !isMoving)
        describeAbsent(finding, facts, slot, backlog);
    else if (isMoving || !slot.isLogical || (slot.unsent > slot.unconfirmed && !(backlog && backlog->isEmpty())))
        describeSlow(finding, facts, slot);
    else
        describeUnconfirming(finding, facts, slot, backlog);
    if (!copyBehind(slot).isEmpty() || (facts.subscriptionOf(slot.name) && !slot.isActive()))
        finding.fixes.clear(); // The slot is wanted.
    return finding;
}

} // namespace

Findings laggingSlotRule(const Facts &facts)
{
    const qint64 allowance = walAllowance(facts);
    Findings findings;
    for (const Slot &slot : livingSlots(facts)) {
        if (slot.retained > allowance && slot.lag > allowance / 2)
            findings.append(laggingFinding(facts, slot));
    }
    return findings;
}

} // namespace Tusk::Doctor
