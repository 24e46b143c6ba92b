#include "core/doctor/rules/rules.h"

#include "core/compare/comparison_report.h"
#include "core/compare/repair.h"
#include "core/doctor/report.h"

namespace Tusk::Doctor {
namespace {

Finding differingRows(const Facts &facts, const TableComparison &table)
{
    constexpr qsizetype MostExamples = 5;
    const QList<RowDifference> &differences = table.rows.differences;
    const bool lacksRows = std::ranges::count(differences, QString("missing"), &RowDifference::kind) > 0;
    const bool hasOnlyExtras =
        std::ranges::count(differences, QString("extra"), &RowDifference::kind) == differences.size();
    const bool isConfirmed = std::ranges::any_of(differences, &RowDifference::isConfirmed);
    Finding finding{
        .id = lacksRows ? "subscriber-row-missing" : "subscriber-rows-differ",
        .severity = !isConfirmed    ? Severity::Info
                    : hasOnlyExtras ? Severity::Warning
                                    : Severity::Error,
        .object = table.table,
        .summary = (!isConfirmed
                        ? tr("%1 differs on the subscriber, which has not caught up, so that may be changes in flight.")
                    : lacksRows ? tr("The subscriber lacks rows of %1 that the publisher has, and updates to them are "
                                     "dropped without an error.")
                                : tr("Rows of %1 are not the same on the subscriber as on the publisher."))
                       .arg(table.table),
        .evidence = {tr("Comparing the data found: %1.").arg(table.summary())},
        .isConfirmed = isConfirmed,
        .table = facts.table->sqlName(),
        .rows = pairOf(table.rows, differences.first()),
        .suffers = facts.table->sqlName()};
    for (const RowDifference &difference : differences.mid(0, MostExamples))
        finding.evidence.append(difference.kind() + ": " + describeDifference(table.rows, difference));
    finding.evidence += table.notes;
    if (!table.rowRepairs.isEmpty())
        finding.fixes = {{.title = tr("Make the subscriber's rows like the publisher's"),
                          .steps = {onSubscriber(asApplyWorker(table.rowRepairs).join('\n'))},
                          .loses = std::ranges::all_of(differences, &SqlValues::isEmpty, &RowDifference::subscriber)
                                       ? QString()
                                       : tr("The subscriber's own values in the rows that differ, and its extra rows."),
                          .note = tr("It holds the publisher's values of just now. If the rows may have changed since, "
                                     "examine again first.")}};
    return finding;
}

Finding suspectedCollision(const SubscriptionFacts &link)
{
    const TableComparison &table = *link.suspectRows;
    const RowDifference &row = *std::ranges::find(table.rows.differences, QString("changed"), &RowDifference::kind);
    return {
        .id = "subscriber-duplicate-key",
        .object = table.table,
        .summary = tr("Subscription %1 may be stopped by a row of %2 with %3, which the subscriber has with other "
                      "values than the publisher.")
                       .arg(link.subscription.name, table.table, describeValues(table.rows.keyColumns, row.key)),
        .evidence = {tr("The pending changes could not be read, so this could also be an update that has not arrived."),
                     workerEvidence(link)},
        .fixes = {{tr("Look for a duplicate key in the subscriber's log before changing anything")}},
        .isConfirmed = false,
        .slot = link.subscription.slotName,
        .rows = pairOf(table.rows, row),
        .blocks = {link.flow()},
        .suffers = link.flow()};
}

} // namespace

Findings divergenceRule(const Facts &facts)
{
    Findings findings;
    for (const TableComparison &table : facts.comparisons) {
        if (!table.rows.differences.isEmpty())
            findings.append(differingRows(facts, table));
    }
    for (const SubscriptionFacts &link : facts.subscriptions) {
        if (link.suspectRows)
            findings.append(suspectedCollision(link));
        if (const qint64 dropped = link.subscription.conflicts.value("update_missing"); dropped > 0 && !facts.table)
            findings.append(
                {.id = "subscriber-row-missing",
                 .severity = Severity::Info,
                 .object = link.subscription.name,
                 .summary = tr("Subscription %1 has dropped updates to rows that the subscriber did not have.")
                                .arg(link.subscription.name),
                 .evidence = {tr("confl_update_missing is %1. It does not name the table, and outlives a repair.")
                                  .arg(formatCount(dropped))},
                 .fixes = {{tr("Compare the tables")}},
                 .slot = link.subscription.slotName});
    }
    for (const LaggingSequence &sequence : facts.sequences.lagging)
        findings.append({.id = "subscriber-sequence-behind",
                         .severity = Severity::Warning,
                         .object = sequence.name,
                         .summary = tr("Inserts into %1 on the subscriber would reuse values, because sequence %2 is "
                                       "not replicated and is behind.")
                                        .arg(sequence.table, sequence.name),
                         .evidence = {describeSequence(sequence)},
                         .fixes = {{.title = tr("Move the sequence past the column's values"),
                                    .steps = {onSubscriber(sequence.repair)},
                                    .note = tr("This does no harm while the subscriber is only read. Do it at a "
                                               "switchover, once writes have stopped.")}}});
    return findings;
}

} // namespace Tusk::Doctor
