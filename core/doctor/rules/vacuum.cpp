#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// In transactions. Dead rows are kept in every table for an xmin, but only in the catalogs for a catalog_xmin.
constexpr qint64 IdleXminAge = 10'000;
constexpr qint64 IdleCatalogXminAge = 1'000'000;
constexpr double ForgottenSeconds = 300;

std::optional<Finding> vacuumFinding(const Facts &facts, const Slot &slot)
{
    const qint64 freezeAge = facts.publisher.health.number("autovacuum_freeze_max_age").value_or(200'000'000);
    const qint64 age = std::max(slot.xminAge, slot.catalogXminAge).value_or(0);
    const bool holdsTables = slot.xminAge >= IdleXminAge;
    const bool isSerious = age > freezeAge / 4 || (!slot.isActive() && (holdsTables || age >= IdleCatalogXminAge));
    if (!isSerious && (slot.isActive() || age < IdleXminAge))
        return std::nullopt;
    Finding finding{
        .id = "slot-holds-back-vacuum",
        .severity = age > freezeAge ? Severity::Error
                    : isSerious     ? Severity::Warning
                                    : Severity::Info,
        .object = slot.name,
        .summary = holdsTables
                       ? tr("Slot %1 keeps vacuum from removing dead rows in every table.").arg(slot.name)
                       : tr("Slot %1 keeps vacuum from removing dead rows in the system catalogs.").arg(slot.name),
        .evidence = {tr("Its %1 is %2 transactions old, and autovacuum_freeze_max_age is %3.")
                         .arg(holdsTables ? "xmin" : "catalog_xmin", formatCount(age), formatCount(freezeAge))},
        .slot = slot.name,
        .suffers = flowOf(slot.name)};
    if (!slot.isActive() && !facts.subscriptionOf(slot.name))
        finding.fixes.append(dropSlot(slot));
    finding.fixes.append({tr("Let its consumer catch up, and end any long transaction or standby query")});
    return finding;
}

} // namespace

Findings vacuumRule(const Facts &facts)
{
    Findings findings;
    for (const Slot &slot : livingSlots(facts)) {
        if (const std::optional<Finding> finding = vacuumFinding(facts, slot))
            findings.append(*finding);
    }
    for (const PreparedTransaction &transaction : facts.publisher.health.prepared) {
        if (transaction.seconds > ForgottenSeconds)
            findings.append(
                {.id = "prepared-transaction-forgotten",
                 .severity = Severity::Warning,
                 .object = transaction.gid,
                 .summary = tr("The prepared transaction %1 was never finished: it holds back vacuum, and no new slot "
                               "or initial copy can start.")
                                .arg(transaction.gid),
                 .evidence = {transaction.describe()},
                 .fixes = finishPrepared(Side::Publisher, transaction, facts.publisher.state.server.database)});
    }
    return findings;
}

} // namespace Tusk::Doctor
