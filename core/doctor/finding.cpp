#include "core/doctor/finding.h"

#include "core/text/units.h"

namespace Tusk::Doctor {

QString severityName(Severity severity)
{
    return QStringList{"error", "warning", "info"}.at(int(severity));
}

QString sideName(Side side)
{
    return side == Side::Publisher ? "publisher" : "subscriber";
}

QString Step::place() const
{
    const QString server = side == Side::Publisher ? tr("on the publisher") : tr("on the subscriber");
    return database.isEmpty() ? server : tr("%1, in database %2").arg(server, database.simplified());
}

QString Step::annotated() const
{
    return sql + " -- " + place();
}

QString Fix::script() const
{
    QStringList lines;
    std::ranges::transform(steps, std::back_inserter(lines), &Step::annotated);
    return lines.join('\n');
}

QString ChainLink::stateName() const
{
    return QStringList{"ok", "limited", "broken", "unknown"}.at(int(state));
}

qsizetype Diagnosis::count(Severity severity) const
{
    return std::ranges::count(findings, severity, &Finding::severity);
}

QString Diagnosis::verdict() const
{
    QStringList counts;
    if (const qsizetype errors = count(Severity::Error))
        counts.append(formatCount(errors, tr("error"), tr("errors")));
    if (const qsizetype warnings = count(Severity::Warning))
        counts.append(formatCount(warnings, tr("warning"), tr("warnings")));
    const QString found = counts.isEmpty() ? tr("No fault found.") : counts.join(", ") + '.';
    if (notChecked.isEmpty())
        return found;
    return tr("%1 %2 could not be made.").arg(found, formatCount(notChecked.size(), tr("check"), tr("checks")));
}

QString nameList(const QStringList &names)
{
    constexpr qsizetype MostNames = 8;
    const QString first = names.mid(0, MostNames).join(", ");
    return names.size() > MostNames ? tr("%1 and %2 more").arg(first, formatCount(names.size() - MostNames)) : first;
}

const QStringList &findingIds()
{
    static const QStringList ids = {
        "wal-level-too-low",
        "notify-queue-full",
        "no-replica-identity",
        "row-filter-outside-identity",
        "column-list-misses-identity",
        "generated-column-in-identity",
        "notify-payload-too-long",
        "slot-lost-wal-limit",
        "slot-invalidated",
        "subscription-slot-missing",
        "subscriber-ahead-of-publisher",
        "subscription-publication-missing",
        "subscription-login-refused",
        "prepared-transaction-blocks-slot",
        "open-transaction-blocks-slot",
        "synchronized-standby-slots-stall",
        "publication-created-after-slot",
        "column-lists-differ",
        "replication-slots-exhausted",
        "wal-senders-exhausted",
        "subscriber-workers-exhausted",
        "subscriber-apply-stalled",
        "partitions-published-as-leaves",
        "subscriber-missing-table",
        "subscriber-missing-column",
        "subscriber-permission-denied",
        "subscriber-no-replica-identity",
        "subscriber-duplicate-key",
        "subscriber-column-too-narrow",
        "subscriber-not-null",
        "subscriber-check-fails",
        "subscriber-missing-partition",
        "initial-copy-permission-denied",
        "initial-copy-into-nonempty-table",
        "recreated-table-left-publication",
        "subscription-not-refreshed",
        "table-not-published",
        "operation-not-published",
        "subscription-disabled",
        "subscription-not-running",
        "initial-copy-failing",
        "initial-copy-running",
        "subscriber-row-missing",
        "subscriber-rows-differ",
        "archiver-failing",
        "long-transaction-pins-restart-lsn",
        "prepared-transaction-pins-restart-lsn",
        "inactive-slot-retains-wal",
        "quiet-publication-busy-server",
        "consumer-never-confirms",
        "slow-consumer",
        "restart-lsn-trails",
        "wal-keep-size-retains-wal",
        "large-transaction-spills",
        "slot-holds-back-vacuum",
        "prepared-transaction-forgotten",
        "slot-not-failover-safe",
        "unchanged-toast-value",
        "listen-through-transaction-pooler",
        "notify-not-delivered",
        "notify-channel-case-mismatch",
        "notify-queue-held-by-listener",
        "subscriber-sequence-behind",
        "subscription-past-errors",
    };
    return ids;
}

Findings arrange(Findings findings)
{
    QHash<QString, qsizetype> ranks;
    for (const QString &id : findingIds())
        ranks.insert(id, ranks.size());
    // Among pending changes, the one that the subscriber meets first is what stopped it.
    std::ranges::stable_sort(findings, {}, [&, applying = ranks["subscriber-apply-stalled"]](const Finding &finding) {
        const qsizetype rank = ranks.value(finding.id, ranks.size());
        return std::tuple(finding.severity, finding.pendingIndex < 0 ? rank : applying, finding.pendingIndex, rank);
    });

    QHash<QString, qsizetype> causes;
    for (qsizetype index = findings.size() - 1; index >= 0; --index) {
        for (const QString &blocked : findings[index].blocks) {
            // What is both a cause and a symptom explains the others only when nothing else does.
            if (findings[index].suffers.isEmpty() || !causes.contains(blocked) ||
                !findings[causes[blocked]].suffers.isEmpty())
                causes.insert(blocked, index);
        }
    }
    QList<Findings> groups(findings.size());
    for (qsizetype index = 0; index < findings.size(); ++index) {
        Finding finding = findings[index];
        const qsizetype cause = causes.value(finding.suffers, index);
        if (cause == index) {
            groups[index].prepend(finding);
            continue;
        }
        finding.causedBy = findings[cause].id;
        finding.severity = std::max(finding.severity, Severity::Warning);
        finding.isConfirmed = true;
        finding.fixes.clear();
        groups[cause].append(finding);
    }
    Findings arranged;
    for (const Findings &group : groups)
        arranged += group;
    return arranged;
}

} // namespace Tusk::Doctor
