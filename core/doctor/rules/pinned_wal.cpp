#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// Decoding must be able to start again from before the first write of any transaction that is still open.
Finding pinnedFinding(const Facts &facts, const Slot &slot)
{
    constexpr double LongTransactionSeconds = 60;
    const ServerHealth &health = facts.publisher.health;
    Finding finding{
        .severity = Severity::Warning,
        .object = slot.name,
        .evidence = {retentionEvidence(facts, slot),
                     tr("Its confirmed position is only %1 behind.").arg(formatBytes(double(slot.lag.value_or(0))))},
        .slot = slot.name};
    const auto open = std::ranges::max_element(health.activity, {}, &Activity::xidAge);
    const auto prepared = std::ranges::max_element(health.prepared, {}, &PreparedTransaction::xidAge);
    const qint64 openAge = open == health.activity.end() ? -1 : open->xidAge.value_or(-1);
    const qint64 preparedAge = prepared == health.prepared.end() ? -1 : prepared->xidAge;
    // The slot's age was read first, so the same transaction cannot seem younger.
    finding.isConfirmed = std::max(openAge, preparedAge) >= slot.catalogXminAge.value_or(INT_MAX);

    if (preparedAge > openAge && (finding.isConfirmed || prepared->seconds > LongTransactionSeconds)) {
        finding.id = "prepared-transaction-pins-restart-lsn";
        finding.summary = tr("WAL is growing because the prepared transaction %1 was never finished, and slot %2 must "
                             "keep everything since it began.")
                              .arg(prepared->gid, slot.name);
        finding.evidence.append(prepared->describe());
        finding.fixes = finishPrepared(Side::Publisher, *prepared, facts.publisher.state.server.database);
    } else if (openAge >= 0 && (finding.isConfirmed || open->transactionSeconds > LongTransactionSeconds)) {
        finding.id = "long-transaction-pins-restart-lsn";
        finding.summary = tr("WAL is growing because %1 has written in a transaction that is still open, and slot %2 "
                             "must keep everything since.")
                              .arg(open->label(), slot.name);
        finding.evidence.append(tr("The oldest open transaction is %1, of %2.").arg(open->xid, open->describe()));
        finding.fixes = {endSession(Side::Publisher, *open, facts.publisher.schema.version)};
    } else {
        finding.id = "restart-lsn-trails";
        finding.severity = Severity::Info;
        finding.isConfirmed = true;
        finding.summary = tr("Slot %1 still keeps WAL that its consumer has confirmed; that is freed as it confirms "
                             "past the next checkpoints.")
                              .arg(slot.name);
    }
    for (Fix &fix : finding.fixes)
        fix.steps.append(onPublisher("CHECKPOINT;"));
    return finding;
}

} // namespace

Findings pinnedWalRule(const Facts &facts)
{
    const qint64 allowance = walAllowance(facts);
    Findings findings;
    for (const Slot &slot : livingSlots(facts)) {
        if (slot.isLogical && slot.lag && slot.retained > allowance && *slot.retained - *slot.lag >= allowance / 2)
            findings.append(pinnedFinding(facts, slot));
    }
    return findings;
}

} // namespace Tusk::Doctor
