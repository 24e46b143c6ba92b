#include "core/doctor/rules/rules.h"

#include "protocol/base/text.h"

namespace Tusk::Doctor {
namespace {

/// One table, as the publisher sends it and as the subscriber has it.
struct Shapes
{
    /// The first pending change that `fails`; -1 for none.
    int firstPending(const std::function<bool(const PendingChange &)> &fails) const
    {
        const QList<int> positions = link.pending.value(target.sqlName());
        const auto found =
            std::ranges::find_if(positions, [&](int position) { return fails(backlog->changes[position]); });
        return found == positions.end() ? -1 : *found;
    }

    Finding finding(const char *id, const QString &cause, const QString &evidence, const QList<Fix> &fixes,
                    int position) const
    {
        const bool isCopying = link.copying.contains(target.sqlName());
        const bool hasStopped = position >= 0 || (!backlog && !link.isRunning);
        const QString effect = hasStopped  ? tr("Subscription %1 is stopped, because %2.")
                               : isCopying ? tr("The initial copy for subscription %1 fails, because %2.")
                                           : tr("Subscription %1 will stop at a coming change, because %2.");
        Finding found{.id = id,
                      .object = target.label(),
                      .summary = effect.arg(link.subscription.name, cause),
                      .evidence = {evidence},
                      .fixes = fixes,
                      .slot = link.subscription.slotName,
                      .table = target.sqlName()};
        if (position >= 0)
            pointAt(found, link, backlog->changes[position], position);
        else if (hasStopped)
            found.blocks.append(link.flow());
        if (isCopying)
            found.blocks.append(link.copyOf(target.sqlName()));
        return found;
    }

    const SubscriptionFacts &link;
    const Backlog *backlog;
    const SentTable *sent; ///< Null if it is only in the backlog.
    const Schema::Table &target;
    QList<StructureDifference> differences;
};

Findings missingColumns(const Shapes &shapes)
{
    QMap<QString, QString> repairs;
    QStringList evidence;
    for (const StructureDifference &difference : shapes.differences) {
        if (difference.kind == StructureDifference::MissingColumn) {
            repairs.insert(difference.column, difference.repair);
            evidence.append(difference.summary);
        }
    }
    // A pending change keeps the columns that the table had when it was written.
    for (const int position : shapes.link.pending.value(shapes.target.sqlName())) {
        for (const Column &column : shapes.backlog->changes[position].relation->columns) {
            const QString name = toQString(column.name);
            if (shapes.target.column(name) || repairs.contains(name))
                continue;
            repairs.insert(name, addColumnSql(shapes.target, name, "text"));
            evidence.append(
                tr("Pending changes have column %1, which the publisher has since dropped or renamed.").arg(name));
        }
    }
    if (repairs.isEmpty())
        return {};
    const QStringList columns = repairs.keys();
    const int position = shapes.firstPending([&](const PendingChange &change) {
        return std::ranges::any_of(columns, [&](const QString &name) { return change.columnIndex(name) >= 0; });
    });
    Finding finding =
        shapes.finding("subscriber-missing-column",
                       tr("%1 has no column %2 on the subscriber").arg(shapes.target.label(), nameList(columns)),
                       evidence.join(' ') + ' ' + tr("ALTER TABLE is not replicated."),
                       {{.title = tr("Add what is missing"),
                         .steps = stepsOf(Side::Subscriber, repairs.values().join('\n')),
                         .note = tr("If the publisher filled the column with a default, compare the table afterwards: "
                                    "those values were not sent.")}},
                       position);
    if (finding.rows)
        finding.rows->culprits = columns;
    return {finding};
}

/// Until an insert is pending; from then on the rehearsal reports it.
Findings requiredColumns(const Shapes &shapes)
{
    Findings findings;
    const bool isRehearsed = std::ranges::any_of(shapes.link.trials, [&](const Trial &trial) {
        return std::ranges::any_of(trial.obstacles, [&](const Obstacle &each) {
            return each.kind == Obstacle::Kind::Null && each.table == shapes.target.sqlName();
        });
    });
    for (const StructureDifference &difference : shapes.differences) {
        if (difference.kind == StructureDifference::RequiredColumn && shapes.sent->inserts && !isRehearsed)
            findings.append(shapes.finding("subscriber-not-null",
                                           tr("%1.%2 needs a value on the subscriber, and none is sent")
                                               .arg(shapes.target.label(), difference.column),
                                           difference.summary,
                                           {{tr("Allow NULL in the column"), {onSubscriber(difference.repair)}}}, -1));
    }
    return findings;
}

/// The subscriber finds a row by its own replica identity, all of which must be among what the publisher sends of the
/// old row.
Findings missingIdentity(const Shapes &shapes)
{
    if (!shapes.sent || !(shapes.sent->updates || shapes.sent->deletes) || shapes.target.isPartitioned ||
        shapes.sent->table->identity == 'f')
        return {};
    const Schema::Key *ours = shapes.sent->table->identityKey();
    const Schema::Key *theirs = shapes.target.identityKey();
    if (!theirs && shapes.target.keys.value(0).isPrimary && shapes.target.keys.first().isImmediate)
        theirs = &shapes.target.keys.first();
    const auto isSent = [&](const Schema::Key &key) {
        return std::ranges::all_of(key.columns, [&](const QString &name) { return ours->columns.contains(name); });
    };
    if (!ours || (theirs && isSent(*theirs)) ||
        !std::ranges::all_of(ours->columns, [&](const QString &name) { return shapes.target.column(name) != nullptr; }))
        return {};

    const QString table = shapes.target.sqlName();
    Fix fix{.title = tr("Give the subscriber's table the publisher's replica identity")};
    if (!shapes.target.keys.value(0).isPrimary && shapes.target.identity != 'i') {
        fix.steps = {
            onSubscriber(QString("ALTER TABLE %1 ADD PRIMARY KEY (%2);").arg(table, identifierList(ours->columns)))};
    } else {
        const QString index = quoteIdentifier(
            QString("%1_identity_%2").arg(shapes.target.name.left(12), QString::number(shapes.target.oid)));
        for (const QString &column : ours->columns)
            fix.steps += onSubscriber(alterColumnSql(shapes.target, column, "SET NOT NULL"));
        fix.steps +=
            {onSubscriber(
                 QString("CREATE UNIQUE INDEX %1 ON %2 (%3);").arg(index, table, identifierList(ours->columns))),
             onSubscriber(QString("ALTER TABLE %1 REPLICA IDENTITY USING INDEX %2;").arg(table, index))};
    }
    const int position = shapes.firstPending([](const PendingChange &change) {
        return change.kind == EventKind::Update || change.kind == EventKind::Delete;
    });
    Finding finding = shapes.finding(
        "subscriber-no-replica-identity",
        tr("the subscriber has no key by which to find the rows of %1 that are updated or deleted")
            .arg(shapes.target.label()),
        tr("The publisher identifies rows by (%1), and the subscriber by %2.")
            .arg(ours->columns.join(", "), theirs ? '(' + theirs->columns.join(", ") + ')' : tr("nothing")),
        {fix}, position);
    if (finding.blocks.isEmpty())
        finding.severity = Severity::Warning;
    return {finding};
}

} // namespace

Findings tableShapeRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        QStringList names = link.sent.keys() + link.pending.keys();
        names.removeDuplicates();
        for (const QString &name : names) {
            const Schema::Table *target = facts.subscriber->schema.table(name);
            if (!target)
                continue;
            const auto found = link.sent.find(name);
            const SentTable *sent = found == link.sent.end() ? nullptr : &*found;
            const Shapes shapes{link, facts.backlogOf(link.subscription.slotName), sent, *target,
                                sent ? compareStructure(*sent, target) : QList<StructureDifference>()};
            findings += missingColumns(shapes) + requiredColumns(shapes) + missingIdentity(shapes);
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
