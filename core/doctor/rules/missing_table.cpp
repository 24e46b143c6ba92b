#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// The nearest table above this partition that the subscriber has.
const Schema::Table *plainAncestor(const Facts &facts, const Schema::Table &partition)
{
    const Schema &schema = facts.publisher.schema;
    for (const Schema::Table *above = schema.table(partition.parent); above; above = schema.table(above->parent)) {
        if (facts.subscriber->schema.table(above->sqlName()))
            return above;
    }
    return nullptr;
}

/// A table to take, and ignore, changes that were written under a name that the subscription does not follow.
Step standInFor(const PendingChange &change)
{
    QStringList columns;
    for (const QString &name : change.columns())
        columns.append(quoteIdentifier(name) + " text");
    return onSubscriber(QString("CREATE TABLE IF NOT EXISTS %1 (%2);").arg(change.table(), columns.join(", ")));
}

class MissingTables
{
public:
    MissingTables(const Facts &facts, const SubscriptionFacts &link)
        : m_facts(facts), m_link(link), m_backlog(facts.backlogOf(link.subscription.slotName))
    {}

    Findings find()
    {
        QStringList names = m_link.sent.keys() + m_link.pending.keys();
        names.removeDuplicates();
        QMap<const Schema::Table *, QStringList> partitions;
        QStringList plain;
        Findings findings;
        for (const QString &name : names) {
            if (m_facts.subscriber->schema.table(name))
                continue;
            const Schema::Table *table = m_facts.publisher.schema.table(name);
            if (const Schema::Table *root = table ? plainAncestor(m_facts, *table) : nullptr)
                partitions[root].append(name);
            else if (m_link.sent.contains(name))
                plain.append(name);
            else
                findings.append(noLongerSent(name));
        }
        for (const auto &[root, leaves] : partitions.asKeyValueRange())
            findings.append(sentAsLeaves(*root, leaves));
        if (plain.size() > MostSingleFindings)
            return findings << absent(plain, createAll(plain));
        for (const QString &name : plain)
            findings.append(absent({name}, createAll(plain)));
        return findings;
    }

private:
    /// The first pending change to any of these tables; -1 for none.
    int firstPending(const QStringList &tables) const
    {
        int first = INT_MAX;
        for (const QString &table : tables)
            first = std::min(first, m_link.pending.value(table).value(0, INT_MAX));
        return first == INT_MAX ? -1 : first;
    }

    void attachPending(Finding &finding, const QStringList &tables) const
    {
        finding.slot = m_link.subscription.slotName;
        if (const int position = firstPending(tables); position >= 0)
            pointAt(finding, m_link, m_backlog->changes[position], position);
        else if (!m_backlog && !m_link.isRunning)
            finding.blocks = {m_link.flow()};
    }

    QString effect(const QStringList &tables) const
    {
        const bool hasStopped = firstPending(tables) >= 0 || (!m_backlog && !m_link.isRunning);
        return (hasStopped ? tr("Subscription %1 is stopped") : tr("Subscription %1 will stop at the next change"))
            .arg(m_link.subscription.name);
    }

    /// A refresh fails while any table is missing, so one fix makes them all.
    Fix createAll(const QStringList &tables) const
    {
        Fix fix{
            .title = tables.size() == 1 ? tr("Create the table, and have it copied")
                                        : tr("Create the missing tables, and have them copied"),
            .note =
                tr("Only columns and the key are created: add defaults, indexes and any types of your own as needed.")};
        for (const QString &name : tables)
            fix.steps += stepsOf(Side::Subscriber, createTableSql(m_link.sent.value(name)));
        fix.steps += refreshSteps(m_link);
        return fix;
    }

    Finding absent(const QStringList &tables, const Fix &fix) const
    {
        QStringList labels;
        for (const QString &name : tables)
            labels.append(m_link.sent.value(name).table->label());
        Finding finding{.id = "subscriber-missing-table",
                        .object = nameList(labels),
                        .summary =
                            tr("%1, because the subscriber has no table %2.").arg(effect(tables), nameList(labels)),
                        .evidence = {tr("Publication %1 sends it, and CREATE TABLE is not replicated.")
                                         .arg(nameList(m_link.sent.value(tables.first()).publications))},
                        .fixes = {fix},
                        .table = tables.size() == 1 ? tables.first() : QString()};
        attachPending(finding, tables);
        return finding;
    }

    Finding noLongerSent(const QString &table) const
    {
        const int position = firstPending({table});
        const PendingChange &change = m_backlog->changes[position];
        Finding finding{
            .id = "subscriber-missing-table",
            .object = change.tableLabel(),
            .summary = tr("%1, because the subscriber has no table %2.").arg(effect({table}), change.tableLabel()),
            .evidence = {tr("No table of that name is published any more, but earlier changes still carry the name.")},
            .fixes = {{.title = tr("Create a stand-in, so that those changes are passed over"),
                       .steps = {standInFor(change)},
                       .loses = tr("The pending changes to %1 are applied nowhere. If the table was renamed, compare "
                                   "it afterwards.")
                                    .arg(change.tableLabel()),
                       .note = tr("Drop the stand-in once the subscriber has caught up.")}},
            .table = table};
        attachPending(finding, {table});
        return finding;
    }

    /// Changes that are already in the WAL keep the partitions' names.
    void passOverPending(Fix &fix, const QStringList &leaves) const
    {
        const int position = firstPending(leaves);
        if (position >= 0 && m_backlog->isComplete) {
            const Lsn commit = m_backlog->changes[position].commitLsn;
            const bool standsAlone = std::ranges::all_of(m_backlog->changes, [&](const PendingChange &change) {
                return leaves.contains(change.table()) == (change.commitLsn == commit);
            });
            if (const std::optional<Fix> skip =
                    standsAlone ? skipTransaction(m_facts, m_link, position) : std::nullopt) {
                fix.steps += skip->steps;
                fix.note += ' ' + tr("The skipped transaction touches only this table, which is copied afresh.");
                return;
            }
        }
        if (position < 0 && m_backlog && m_backlog->isComplete)
            return;
        for (const QString &name : leaves)
            fix.steps += stepsOf(Side::Subscriber, createTableSql(wholeTable(*m_facts.publisher.schema.table(name))));
        fix.note += ' ' + tr("The new tables only let earlier changes pass, and stay empty. Drop them once the "
                             "subscriber has caught up.");
    }

    Fix sendViaRoot(const Schema::Table &root, const QStringList &leaves) const
    {
        Fix fix{.title = tr("Publish under the name of %1, and copy it").arg(root.label()),
                .note = tr("Every consumer of the publication then gets partitioned tables under their root's name.")};
        QStringList publications;
        for (const QString &name : leaves)
            publications += m_link.sent.value(name).publications;
        publications.removeDuplicates();
        for (const QString &name : publications) {
            Schema::Publication wanted = *m_facts.publisher.schema.publication(name);
            wanted.viaRoot = true;
            const QString alter = "ALTER PUBLICATION " + quoteIdentifier(name);
            if (!publishedAs(m_facts.publisher.schema, wanted, root))
                fix.steps += onPublisher(alter + " ADD TABLE " + root.sqlName() + ';');
            fix.steps += onPublisher(alter + " SET (publish_via_partition_root = true);");
        }
        passOverPending(fix, leaves);
        if (m_link.subscribed.contains(root.sqlName())) {
            fix.title = tr("Let the earlier changes pass");
            fix.loses = tr("They are applied nowhere, unless the table's copy brings them. Compare it afterwards.");
            return fix;
        }
        if (m_link.withRows.contains(root.sqlName())) {
            fix.steps += truncateStep(m_facts.subscriber->schema, {root.sqlName()});
            fix.loses = tr("The rows that %1 has on the subscriber now.").arg(root.label());
        }
        fix.steps += refreshSteps(m_link);
        return fix;
    }

    Finding sentAsLeaves(const Schema::Table &root, const QStringList &leaves) const
    {
        QStringList labels;
        for (const QString &name : leaves)
            labels.append(m_facts.publisher.schema.table(name)->label());
        Finding finding{.id = "partitions-published-as-leaves",
                        .object = root.label(),
                        .summary = tr("%1, because changes to %2 are sent under the names of partitions that the "
                                      "subscriber does not have.")
                                       .arg(effect(leaves), root.label()),
                        .evidence = {tr("The subscriber has %1, but not %2.").arg(root.label(), nameList(labels))},
                        .table = root.sqlName()};
        const bool followsOtherLeaves = std::ranges::any_of(m_link.sent, [&](const SentTable &sent) {
            return m_link.subscribed.contains(sent.table->sqlName()) && plainAncestor(m_facts, *sent.table) == &root;
        });
        if (followsOtherLeaves || m_facts.publisher.schema.version < 13)
            finding.fixes = {createPartitions(leaves)};
        else
            finding.fixes = {sendViaRoot(root, leaves)};
        attachPending(finding, leaves);
        return finding;
    }

    /// The subscriber mirrors the partitions, and has only missed some new ones.
    Fix createPartitions(const QStringList &leaves) const
    {
        Fix fix{.title = tr("Create the missing partitions, and have them copied")};
        for (const QString &name : leaves) {
            const Schema::Table &leaf = *m_facts.publisher.schema.table(name);
            const Schema::Table *parent =
                m_facts.subscriber->schema.table(m_facts.publisher.schema.table(leaf.parent)->sqlName());
            if (parent && parent->isPartitioned && m_link.partitionBounds.contains(name))
                fix.steps += onSubscriber(QString("CREATE TABLE IF NOT EXISTS %1 PARTITION OF %2 %3;")
                                              .arg(name, parent->sqlName(), m_link.partitionBounds.value(name)));
            else
                fix.steps += stepsOf(Side::Subscriber, createTableSql(wholeTable(leaf)));
        }
        fix.steps += refreshSteps(m_link);
        return fix;
    }

    const Facts &m_facts;
    const SubscriptionFacts &m_link;
    const Backlog *m_backlog;
};

} // namespace

Findings missingTableRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions)
        findings += MissingTables(facts, link).find();
    return findings;
}

} // namespace Tusk::Doctor
