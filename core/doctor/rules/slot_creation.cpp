#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {

Findings slotCreationRule(const Facts &facts)
{
    const ServerLook &publisher = facts.publisher;
    Findings findings;
    for (const Slot &slot : livingSlots(facts)) {
        const Activity *creator = publisher.health.activityOf(slot.activePid);
        const Activity *later = publisher.laterHealth.activityOf(slot.activePid);
        if (!slot.isLogical || slot.confirmed || !creator || !later || creator->wantedXid.isEmpty() ||
            creator->wantedXid != later->wantedXid)
            continue;
        Finding finding{.evidence = {tr("Slot %1 has no confirmed position yet, and %2 waits for transaction %3.")
                                         .arg(slot.name, creator->describe(), creator->wantedXid)},
                        .slot = slot.name,
                        .blocks = {flowOf(slot.name)}};
        if (!copyBehind(slot).isEmpty())
            finding.blocks.append(copyBehind(slot));
        const auto prepared =
            std::ranges::find(publisher.health.prepared, creator->wantedXid, &PreparedTransaction::xid);
        const auto holder = std::ranges::find(publisher.health.activity, creator->wantedXid, &Activity::xid);
        if (prepared != publisher.health.prepared.end()) {
            finding.id = "prepared-transaction-blocks-slot";
            finding.object = prepared->gid;
            finding.summary = tr("Creating slot %1 hangs, because it waits for the prepared transaction %2, which was "
                                 "never finished.")
                                  .arg(slot.name, prepared->gid);
            finding.evidence.append(prepared->describe());
            finding.fixes = finishPrepared(Side::Publisher, *prepared, publisher.state.server.database);
        } else if (holder != publisher.health.activity.end() && !facts.isQuick) {
            finding.id = "open-transaction-blocks-slot";
            finding.severity = Severity::Warning;
            finding.object = holder->label();
            finding.summary =
                tr("Creating slot %1 waits for the open transaction of %2 to end.").arg(slot.name, holder->label());
            finding.evidence.append(tr("That transaction belongs to %1.").arg(holder->describe()));
            finding.fixes = {endSession(Side::Publisher, *holder, publisher.schema.version)};
        } else {
            continue;
        }
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
