#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// The columns of an update whose value is in neither its new row nor its old one.
QStringList withheldColumns(const PendingChange &change)
{
    QStringList names;
    const QStringList columns = change.after.unknown.isEmpty() ? QStringList() : change.columns();
    for (const int index : change.after.unknown) {
        if (!change.oldValue(columns[index]))
            names.append(columns[index]);
    }
    return names;
}

Finding toastFinding(const Facts &facts, const QString &slot, const PendingChange &change, const QStringList &columns)
{
    const Schema &schema = facts.publisher.schema;
    const Schema::Table *table = schema.table(change.table());
    const bool isCured = !table || table->identity == 'f';
    Finding finding{.id = "unchanged-toast-value",
                    .severity = isCured ? Severity::Info : Severity::Warning,
                    .object = change.tableLabel(),
                    .summary = (isCured ? tr("Slot %1 still holds earlier updates of %2 that come without %3.")
                                        : tr("The consumer of slot %1 gets updates of %2 without %3, because a large "
                                             "value that did not change is not sent."))
                                   .arg(slot, change.tableLabel(), columns.join(", ")),
                    .evidence = {tr("The pending %1 at %2 marks the value as unchanged TOAST. A consumer that takes "
                                    "that for NULL loses it.")
                                     .arg(change.describe(), change.lsn.toString())},
                    .slot = slot,
                    .table = change.table(),
                    .lsn = change.lsn,
                    .rows = incomingRow(change)};
    finding.rows->culprits = columns;
    if (isCured)
        return finding;
    const bool hasColumnList = std::ranges::any_of(schema.publications, [&](const Schema::Publication &each) {
        return !each.members.value(table->oid).columns.isEmpty();
    });
    if (!hasColumnList && !table->isPartitioned) // With a list, FULL would make every update fail.
        finding.fixes.append(
            {.title = tr("Send the whole old row with each update"),
             .steps = {onPublisher(QString("ALTER TABLE %1 REPLICA IDENTITY FULL;").arg(table->sqlName()))},
             .note = tr(
                 "The value is then in the old row, where the consumer has to take it from. This writes more WAL.")});
    finding.fixes.append({tr("Have the consumer keep its stored value when a column is marked unchanged")});
    return finding;
}

} // namespace

Findings unchangedToastRule(const Facts &facts)
{
    Findings findings;
    for (const auto &[name, backlog] : facts.backlogs.asKeyValueRange()) {
        // PostgreSQL's own subscribers keep the value, and their senders go by the name of their slot.
        if (facts.subscriptionOf(name) || facts.publisher.state.slot(name)->holder == name)
            continue;
        QSet<QString> seen;
        for (const PendingChange &change : backlog.changes) {
            const QStringList columns = withheldColumns(change);
            if (!columns.isEmpty() && !seen.contains(change.table())) {
                seen.insert(change.table());
                findings.append(toastFinding(facts, name, change, columns));
            }
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
