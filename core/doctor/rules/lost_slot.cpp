#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

Findings lostSlotRule(const Facts &facts)
{
    const std::optional<qint64> limit = facts.publisher.state.server.maxSlotWalKeepSize;
    Findings findings;
    for (const Slot &slot : facts.publisher.state.slots) {
        if (!slot.isLost() || slot.isOurs())
            continue;
        // PostgreSQL 16 gives no reason, and may call any lost slot conflicting. Only losing WAL clears restart_lsn.
        const bool lacksWal = slot.invalidationReason == "wal_removed" ||
                              (slot.invalidationReason.isEmpty() && (slot.conflicting != true || !slot.restart));
        Finding finding{
            .id = lacksWal ? "slot-lost-wal-limit" : "slot-invalidated",
            .object = slot.name,
            .summary = lacksWal
                           ? tr("Slot %1 fell further behind than max_slot_wal_keep_size allows, so its WAL was "
                                "removed and it can never be read again.")
                                 .arg(slot.name)
                           : tr("The server has invalidated slot %1, so it can never be read again.").arg(slot.name),
            .evidence = {tr("Its wal_status is %1.").arg(slot.walStatus)},
            .fixes = {recreateSlot(facts, slot), dropSlot(slot)},
            .slot = slot.name,
            .blocks = {flowOf(slot.name)}};
        if (!slot.invalidationReason.isEmpty())
            finding.evidence.append(tr("Its invalidation_reason is %1.").arg(slot.invalidationReason));
        if (lacksWal && limit) {
            constexpr qint64 Gigabyte = 1 << 30;
            const qint64 gigabytes = std::max<qint64>(2 * *limit / Gigabyte, 1);
            finding.evidence.append(tr("max_slot_wal_keep_size is %1.").arg(formatBytes(double(*limit))));
            Fix &fix = finding.fixes.first();
            fix.steps =
                settingSteps(Side::Publisher, "max_slot_wal_keep_size", QString("%1GB").arg(gigabytes)) + fix.steps;
            fix.note = (tr("It also raises the limit: make sure that the WAL's volume has that room.") + ' ' + fix.note)
                           .trimmed();
        }
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
