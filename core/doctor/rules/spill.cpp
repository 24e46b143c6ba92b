#include "core/doctor/rules/rules.h"

#include <bit>

namespace Tusk::Doctor {

Findings spillRule(const Facts &facts)
{
    constexpr qint64 Megabyte = 1 << 20;
    const qint64 memory = facts.publisher.health.number("logical_decoding_work_mem").value_or(0);
    Findings findings;
    for (const Slot &slot : livingSlots(facts)) {
        const qint64 transactions = slot.counters.value("spill_txns");
        const qint64 bytes = slot.counters.value("spill_bytes");
        if (transactions == 0)
            continue;
        const qint64 typical = bytes / transactions;
        const SubscriptionFacts *link = facts.subscriptionOf(slot.name);
        const bool streams = link ? link->subscription.options.value("streaming", "off") != "off"
                                  : slot.counters.value("stream_txns") > 0;
        // The counters are never reset, so ask whether the same load would spill today, and whether it is a fair share.
        const bool isCurrent = typical >= memory && !streams && bytes >= slot.counters.value("total_bytes") / 10;
        Finding finding{
            .id = "large-transaction-spills",
            .severity = isCurrent ? Severity::Warning : Severity::Info,
            .object = slot.name,
            .summary = isCurrent ? tr("Large transactions arrive late through slot %1, because they exceed "
                                      "logical_decoding_work_mem and are written to the publisher's disk first.")
                                       .arg(slot.name)
                                 : tr("Slot %1 has spilled large transactions to disk in the past.").arg(slot.name),
            .evidence = {tr("%1 spilled %2; %3 were streamed.")
                             .arg(formatCount(transactions, tr("transaction"), tr("transactions")),
                                  formatBytes(double(bytes)), formatCount(slot.counters.value("stream_txns"))),
                         tr("logical_decoding_work_mem is %1.").arg(formatBytes(double(memory)))},
            .slot = slot.name};
        const qint64 wanted = std::max<qint64>(qint64(std::bit_ceil(quint64(2 * typical / Megabyte))), 64);
        if (isCurrent && wanted <= 1024)
            finding.fixes.append(
                {.title = tr("Give decoding more memory"),
                 .steps = settingSteps(Side::Publisher, "logical_decoding_work_mem", QString("%1MB").arg(wanted)),
                 .note = tr("Each sender may use that much.")});
        if (isCurrent)
            finding.fixes.append({.title = tr("Have the consumer stream transactions while they are still open"),
                                  .steps = link && facts.subscriber->schema.version >= 14
                                               ? QList{alterSubscription(*link, "SET (streaming = on)")}
                                               : QList<Step>()});
        findings.append(finding);
    }
    return findings;
}

} // namespace Tusk::Doctor
