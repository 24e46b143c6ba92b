#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// Publications that send the same columns of a table.
struct ColumnListGroup
{
    QStringList columns;
    QStringList publications;
};

QList<ColumnListGroup> groupByColumnList(const Schema &schema, const SentTable &sent)
{
    QList<ColumnListGroup> groups;
    for (const QString &name : sent.publications) {
        const QStringList columns = columnsSentBy(*schema.publication(name), *sent.table);
        const auto same = std::ranges::find_if(
            groups, [&](const ColumnListGroup &group) { return std::ranges::is_permutation(group.columns, columns); });
        if (same == groups.end())
            groups.append({columns, {name}});
        else
            same->publications.append(name);
    }
    return groups;
}

/// Changes are decoded with the lists of their own time, so making the lists alike does not free those that wait.
Fix keepColumnList(const SubscriptionLink &link, const SentTable &sent, const ColumnListGroup &group)
{
    QStringList kept;
    QStringList dropped;
    for (const QString &name : link.subscription.publications)
        (sent.publications.contains(name) && !group.publications.contains(name) ? dropped : kept).append(name);
    return {.title = tr("Stop asking for %1").arg(nameList(dropped)),
            .steps = {alterSubscription(
                link, QString("SET PUBLICATION %1 WITH (refresh = false)").arg(identifierList(kept)))},
            .loses = tr("Tables, rows, columns and operations that only %1 sends do not arrive while it is left out.")
                         .arg(nameList(dropped)),
            .note = tr("To have it back, make the columns alike, let the subscriber catch up, add it again and "
                       "compare. Making them alike is enough by itself only if the table was not written meanwhile.")};
}

Finding differingColumnLists(const Facts &facts, const SubscriptionFacts &link, const SentTable &sent,
                             QList<ColumnListGroup> groups)
{
    const QString name = sent.table->sqlName();
    Finding finding{.id = "column-lists-differ",
                    .object = sent.table->label(),
                    .summary = tr("Subscription %1 stops at any change to %2, because its publications send different "
                                  "columns of that table.")
                                   .arg(link.subscription.name, sent.table->label()),
                    .slot = link.subscription.slotName,
                    .table = name,
                    .blocks = {name, link.copyOf(name)}};
    if (!link.isRunning)
        finding.blocks.append(link.flow());

    // First the widest list that the subscriber's table can take.
    const Schema::Table *target = facts.subscriber->schema.table(name);
    std::ranges::stable_sort(groups, std::greater(), [target](const ColumnListGroup &group) {
        const auto isThere = [target](const QString &column) { return target && target->column(column); };
        return std::pair(std::ranges::all_of(group.columns, isThere), group.columns.size());
    });
    for (const ColumnListGroup &group : std::as_const(groups)) {
        finding.evidence.append(
            tr("Publication %1 sends (%2).").arg(nameList(group.publications), group.columns.join(", ")));
        finding.fixes.append(keepColumnList(link, sent, group));
    }
    return finding;
}

} // namespace

Findings columnListsRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        for (const SentTable &sent : link.sent) {
            if (sent.publications.size() < 2)
                continue;
            if (const auto groups = groupByColumnList(facts.publisher.schema, sent); groups.size() > 1)
                findings.append(differingColumnLists(facts, link, sent, groups));
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
