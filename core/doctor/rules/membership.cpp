#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

Step addToPublication(const QString &publication, const Schema::Table &table)
{
    return onPublisher(QString("ALTER PUBLICATION %1 ADD TABLE %2;").arg(quoteIdentifier(publication), table.source()));
}

/// Publishing a table that has no replica identity would make the application's updates fail.
QList<Step> publishSteps(const Schema &schema, const QString &publication, const Schema::Table &table)
{
    QList<Step> steps;
    const Schema::Publication *existing = schema.publication(publication);
    if (!table.isLogged)
        steps += onPublisher(QString("ALTER TABLE %1 SET LOGGED;").arg(table.sqlName()));
    for (const Schema::Table *each : schema.treeOf(table)) {
        if (!each->isPartitioned && each->identity != 'f' && !each->identityKey() &&
            (!existing || existing->updates || existing->deletes))
            steps += onPublisher(QString("ALTER TABLE %1 REPLICA IDENTITY FULL;").arg(each->sqlName()));
    }
    if (!existing)
        return steps << onPublisher(
                   QString("CREATE PUBLICATION %1 FOR TABLE %2;").arg(quoteIdentifier(publication), table.source()));
    return existing->hasAllTables || existing->schemas.contains(table.schemaOid)
               ? steps
               : steps << addToPublication(publication, table);
}

Findings leftPublication(const Facts &facts, const SubscriptionFacts &link)
{
    const Schema &schema = facts.publisher.schema;
    const QStringList &publications = link.subscription.publications;
    Findings findings;
    if (!std::ranges::all_of(publications, [&](const QString &name) { return schema.publication(name) != nullptr; }))
        return findings;
    for (const QString &name : link.subscribed.keys()) {
        const Schema::Table *table = link.sent.contains(name) ? nullptr : schema.table(name);
        const auto isMember = [&](const QString &each) {
            return publishedAs(schema, *schema.publication(each), *table) != nullptr;
        };
        if (!table || std::ranges::any_of(publications, isMember) || !facts.subscriber->schema.table(name))
            continue;
        // The first refresh makes the subscriber forget the table, so that the second copies it again.
        const Fix again{.title = tr("Publish the table again, and copy it afresh"),
                        .steps = (refreshSteps(link) << truncateStep(facts.subscriber->schema, {name})) +
                                 publishSteps(schema, publications.first(), *table) + refreshSteps(link),
                        .loses = tr("The rows that %1 has on the subscriber now, which the copy replaces. A row filter "
                                    "or column list that it had is not restored.")
                                     .arg(table->label())};
        findings.append(
            {.id = "recreated-table-left-publication",
             .object = table->label(),
             .summary = tr("%1 no longer reaches the subscriber, because it has left publication %2, as happens when a "
                           "table is dropped and created again.")
                            .arg(table->label(), nameList(publications)),
             .evidence = {tr("Subscription %1 still lists it as %2, and the publisher has a table of that name, but "
                             "does not publish it.")
                              .arg(link.subscription.name, link.subscribed[name].stateText())},
             .fixes = {again, {tr("If it is meant to stay out, have the subscription forget it"), refreshSteps(link)}},
             .slot = link.subscription.slotName,
             .table = name,
             .blocks = {name}});
    }
    return findings;
}

Findings notRefreshed(const Facts &facts, const SubscriptionFacts &link)
{
    QStringList tables;
    QStringList labels;
    QStringList filled;
    QStringList filledLabels;
    for (const auto &[name, sent] : link.sent.asKeyValueRange()) {
        if (link.subscribed.contains(name) || !facts.subscriber->schema.table(name))
            continue;
        tables.append(name);
        labels.append(sent.table->label());
        if (link.withRows.contains(name)) {
            filled.append(name);
            filledLabels.append(labels.last());
        }
    }
    QList<Fix> fixes{{tr("Refresh the subscription, which copies what is new"), refreshSteps(link)}};
    if (!filled.isEmpty()) {
        fixes.first().steps.prepend(truncateStep(facts.subscriber->schema, filled));
        fixes.first().loses = tr("The rows that the subscriber has in %1 now, with which the copy would collide.")
                                  .arg(nameList(filledLabels));
        fixes.append({.title = tr("Refresh without copying, then compare and repair"),
                      .steps = {alterSubscription(link, "REFRESH PUBLICATION WITH (copy_data = false)")},
                      .loses = tr("Rows written before the refresh never arrive by themselves.")});
    }
    Findings findings;
    const bool isGrouped = tables.size() > MostSingleFindings;
    for (int index = 0; index < (isGrouped ? 1 : tables.size()); ++index) {
        const QString object = isGrouped ? nameList(labels) : labels[index];
        findings.append(
            {.id = "subscription-not-refreshed",
             .object = object,
             .summary =
                 tr("Changes to %1 are ignored, because subscription %2 was not refreshed after it was published.")
                     .arg(object, link.subscription.name),
             .evidence = {tr("Publication %1 sends it and the subscriber has the table, but pg_subscription_rel does "
                             "not list it.")
                              .arg(nameList(link.sent[tables[index]].publications))},
             .fixes = fixes,
             .slot = link.subscription.slotName,
             .table = isGrouped ? QString() : tables[index],
             .blocks = isGrouped ? tables : QStringList{tables[index]}});
    }
    return findings;
}

Findings askedTable(const Facts &facts)
{
    const Schema &schema = facts.publisher.schema;
    const Schema::Table &table = *facts.table;
    const QStringList candidates = publicationsInUse(facts);
    const auto members = publicationsOfTable(facts);
    if (members.isEmpty()) {
        if (std::ranges::any_of(facts.subscriptions, [&](const SubscriptionFacts &link) {
                return link.subscribed.contains(table.sqlName());
            }))
            return {};
        const QString publication = candidates.value(0, table.name);
        Fix fix{.title = tr("Add it to publication %1").arg(publication),
                .steps = publishSteps(schema, publication, table),
                .note = tr("Every subscriber to that publication must have the table first, and then be refreshed.")};
        if (!facts.subscriptions.isEmpty() && !facts.subscriber->schema.table(table.sqlName()))
            fix.steps = stepsOf(Side::Subscriber, createTableSql(wholeTable(table))) + fix.steps;
        if (!facts.subscriptions.isEmpty())
            fix.steps += refreshSteps(facts.subscriptions.first());
        return {
            {.id = "table-not-published",
             .object = table.label(),
             .summary = (!table.isLogged ? tr("%1 is never sent, because it is unlogged.")
                         : facts.subscriptions.isEmpty()
                             ? tr("%1 is never sent, because it is in no publication.")
                             : tr("%1 is never sent, because it is in no publication that the subscriber asks for."))
                            .arg(table.label()),
             .evidence = {candidates.isEmpty() ? tr("The database has no publication.")
                                               : tr("Looked in: %1.").arg(nameList(candidates))},
             .fixes = {fix},
             .table = table.sqlName(),
             .blocks = {table.sqlName()}}};
    }
    const QStringList missing = unpublishedOperations(members);
    if (missing.isEmpty())
        return {};
    const QString name = members.first()->name;
    return {{.id = "operation-not-published",
             .severity = Severity::Warning,
             .object = table.label(),
             .summary = tr("Some changes to %1 are never sent, because no publication of it publishes %2.")
                            .arg(table.label(), missing.join(", ")),
             .evidence = {tr("It is in publication %1, whose publish option leaves that out.").arg(name)},
             .fixes = {{.title = tr("Publish every operation"),
                        .steps = {onPublisher(
                            QString("ALTER PUBLICATION %1 SET (publish = 'insert, update, delete%2');")
                                .arg(quoteIdentifier(name), members.first()->truncates ? ", truncate" : ""))},
                        .loses = tr("This holds for all its tables: subscribers stop keeping deleted rows, and updates "
                                    "fail on any table that has no replica identity."),
                        .note = tr("What was missed is not sent afterwards: compare the table.")}},
             .table = table.sqlName(),
             .blocks = {table.sqlName()}}};
}

} // namespace

Findings membershipRule(const Facts &facts)
{
    Findings findings = facts.table ? askedTable(facts) : Findings();
    for (const SubscriptionFacts &link : facts.subscriptions)
        findings += leftPublication(facts, link) + notRefreshed(facts, link);
    return findings;
}

} // namespace Tusk::Doctor
