#include "core/doctor/chain.h"

#include "core/text/units.h"

namespace Tusk::Doctor {
namespace {

using State = ChainLink::State;

class ChainWalk
{
public:
    ChainWalk(const Facts &facts, const Findings &findings)
        : m_facts(facts), m_findings(findings), m_schema(facts.publisher.schema), m_table(*facts.table),
          m_publications(publicationsOfTable(facts))
    {
        for (const Schema::Table *table : m_schema.treeOf(m_table))
            m_names.insert(table->sqlName());
        for (const Schema::Table *above = m_schema.table(m_table.parent); above; above = m_schema.table(above->parent))
            m_names.insert(above->sqlName());
        for (const SubscriptionFacts &link : facts.subscriptions) {
            if (!m_link && std::ranges::any_of(m_names, [&](const QString &name) {
                    return link.sent.contains(name) || link.subscribed.contains(name);
                }))
                m_link = &link;
        }
        QStringList names;
        std::ranges::transform(m_publications, std::back_inserter(names), &Schema::Publication::name);
        m_publicationNames = nameList(names);
        for (const SentTable &sent : m_link ? m_link->sent : sentTables(m_schema, names)) {
            if (m_names.contains(sent.table->sqlName()))
                m_sent.append(sent);
        }
    }

    QList<ChainLink> walk()
    {
        const bool isPublished = !m_sent.isEmpty();
        const ChainLink unpublished{State::Unknown, tr("Not checked, since the table is not published.")};
        const ChainLink unreached =
            isPublished ? ChainLink{State::Unknown, m_facts.subscriber ? tr("No subscription asks for it.")
                                                                       : tr("No subscriber was given.")}
                        : unpublished;
        const bool isReached = isPublished && m_link;
        add(tr("Publication"),
            isPublished ? ChainLink{State::Holds, tr("It is in %1.").arg(m_publicationNames)}
                        : ChainLink{State::Broken, tr("It is in no publication that is in use.")},
            {"table-not-published", "recreated-table-left-publication"});
        add(tr("Operations"), isPublished ? operations() : unpublished, {});
        add(tr("Row filter and columns"), isPublished ? narrowing() : unpublished, {"column-lists-differ"});
        add(tr("Partitions"), isPublished ? partitions() : unpublished,
            {"partitions-published-as-leaves", "subscriber-missing-partition"});
        add(tr("Replica identity"), identity(),
            {"no-replica-identity", "row-filter-outside-identity", "column-list-misses-identity",
             "generated-column-in-identity"});
        add(tr("Slot"), slot(), {"wal-level-too-low"});
        add(tr("Subscription refresh"), isReached ? listing() : unreached, {});
        add(tr("Initial copy"), isReached ? copyState() : unreached,
            {"initial-copy-permission-denied", "initial-copy-into-nonempty-table", "initial-copy-failing"});
        add(tr("Subscriber's table"),
            isReached ? ChainLink{State::Holds, tr("It has the table, with every column that is sent.")} : unreached,
            {"subscriber-missing-table", "subscriber-missing-column", "subscriber-permission-denied",
             "subscriber-no-replica-identity", "subscriber-duplicate-key", "subscriber-column-too-narrow",
             "subscriber-not-null", "subscriber-check-fails", "partitions-published-as-leaves"});
        add(tr("Rows"), m_facts.subscriber ? rows() : unreached, {});
        return m_chain;
    }

private:
    /// A finding of one of these ids about this table, or about none in particular, breaks the link.
    void add(const QString &name, ChainLink link, const QStringList &ids)
    {
        const auto fault = std::ranges::find_if(m_findings, [&](const Finding &finding) {
            const bool isOurs = m_names.contains(finding.table) || finding.id == "wal-level-too-low";
            return ids.contains(finding.id) && isOurs && finding.severity != Severity::Info;
        });
        if (fault != m_findings.end())
            link = {State::Broken, fault->summary};
        link.name = name;
        m_chain.append(link);
    }

    ChainLink operations() const
    {
        const QStringList missing = unpublishedOperations(m_publications);
        return missing.isEmpty() ? ChainLink{State::Holds, tr("Inserts, updates and deletes are published.")}
                                 : ChainLink{State::Limits, tr("Not published: %1.").arg(missing.join(", "))};
    }

    ChainLink narrowing() const
    {
        QStringList limits;
        for (const SentTable &sent : m_sent) {
            if (sent.hasFilter)
                limits.append(sent.filter.isEmpty() ? tr("Only rows that pass a row filter are sent.")
                                                    : tr("Only rows where %1 are sent.").arg(sent.filter));
            if (!sent.narrowerOperations.isEmpty())
                limits.append(tr("Row filters differ by operation, and may send fewer rows for: %1.")
                                  .arg(sent.narrowerOperations.join(", ")));
            if ((sent.hasFilter || sent.hasColumnList) && m_facts.subscriber && m_facts.subscriber->schema.version < 15)
                limits.append(tr("A subscriber before PostgreSQL 15 still copies the whole table at first."));
            if (sent.hasColumnList)
                limits.append(tr("Only the columns %1 are sent.").arg(sent.columns.join(", ")));
        }
        limits.removeDuplicates();
        return limits.isEmpty() ? ChainLink{State::Holds, tr("Every row and column is sent.")}
                                : ChainLink{State::Limits, limits.join(' ')};
    }

    ChainLink partitions() const
    {
        QStringList labels;
        for (const SentTable &sent : m_sent)
            labels.append(sent.table->label());
        QStringList unsent;
        for (const Schema::Table *part : m_schema.treeOf(m_table)) {
            if (!part->isPartitioned && std::ranges::none_of(m_publications, [&](const Schema::Publication *each) {
                    return publishedAs(m_schema, *each, *part) != nullptr;
                }))
                unsent.append(part->label());
        }
        if (!unsent.isEmpty())
            return {State::Limits, tr("These partitions are not published: %1.").arg(nameList(unsent))};
        return {State::Holds, m_table.isPartitioned || m_table.parent
                                  ? tr("Changes are sent under the name of %1.").arg(nameList(labels))
                                  : tr("It is not partitioned.")};
    }

    ChainLink identity() const
    {
        if (const Schema::Key *key = m_table.identityKey())
            return {State::Holds, tr("Rows are identified by (%1).").arg(key->columns.join(", "))};
        if (m_table.identity == 'f' || m_table.isPartitioned)
            return {State::Holds, m_table.isPartitioned ? tr("Each partition has its own.")
                                                        : tr("Rows are identified by all their columns.")};
        return {State::Limits, tr("It has none, so only inserts can be published.")};
    }

    ChainLink slot() const
    {
        const Snapshot &state = m_facts.publisher.state;
        QStringList names;
        for (const Slot &each : state.slots) {
            if (each.database == state.server.database && !each.isTemporary && copyBehind(each).isEmpty())
                names.append(each.name);
        }
        if (m_link)
            names = {m_link->subscription.slotName};
        if (names.isEmpty())
            return {State::Broken, tr("This database has no logical slot, so nothing reads its changes.")};
        // What stops the subscription at this very table shows further down.
        for (const Finding &finding : m_findings) {
            const bool stops =
                std::ranges::any_of(names, [&](const QString &name) { return finding.blocks.contains(flowOf(name)); });
            if (stops && finding.causedBy.isEmpty() &&
                (!m_names.contains(finding.table) || finding.id == "subscriber-apply-stalled"))
                return {names.size() == 1 ? State::Broken : State::Limits, finding.summary};
        }
        if (!m_link)
            return {State::Unknown, tr("It is not known which of these is its consumer's: %1.").arg(nameList(names))};
        const Slot *own = state.slot(names.first());
        return {State::Holds,
                tr("Slot %1 is %2 behind.").arg(names.first(), formatBytes(double(own ? own->lag.value_or(0) : 0)))};
    }

    ChainLink listing() const
    {
        const bool isListed = std::ranges::all_of(
            m_sent, [&](const SentTable &sent) { return m_link->subscribed.contains(sent.table->sqlName()); });
        return isListed ? ChainLink{State::Holds, tr("Subscription %1 lists it.").arg(m_link->subscription.name)}
                        : ChainLink{State::Broken, tr("Subscription %1 has not been refreshed since it was published.")
                                                       .arg(m_link->subscription.name)};
    }

    ChainLink copyState() const
    {
        for (const SentTable &sent : m_sent) {
            if (!m_link->subscribed.contains(sent.table->sqlName()))
                return {State::Unknown, tr("It starts with the refresh.")};
            if (m_link->copying.contains(sent.table->sqlName()))
                return {State::Limits, tr("It has not finished.")};
        }
        return {State::Holds, tr("It is done.")};
    }

    ChainLink rows() const
    {
        qint64 count = 0;
        for (const TableComparison &table : m_facts.comparisons) {
            if (!table.notChecked.isEmpty())
                return {State::Unknown, table.notChecked};
            if (!table.rows.differences.isEmpty())
                return {std::ranges::any_of(table.rows.differences, &RowDifference::isConfirmed) ? State::Broken
                                                                                                 : State::Unknown,
                        table.table + ": " + table.summary() + '.'};
            count += table.rows.publisherRows;
        }
        return {State::Holds, tr("Both sides have the same %1.").arg(formatCount(count, tr("row"), tr("rows")))};
    }

    const Facts &m_facts;
    const Findings &m_findings;
    const Schema &m_schema;
    const Schema::Table &m_table;
    const QList<const Schema::Publication *> m_publications;
    QString m_publicationNames;
    QSet<QString> m_names; ///< Its own, its partitions' and its ancestors'.
    const SubscriptionFacts *m_link = nullptr;
    QList<SentTable> m_sent;
    QList<ChainLink> m_chain;
};

} // namespace

QList<ChainLink> walkChain(const Facts &facts, const Findings &findings)
{
    return ChainWalk(facts, findings).walk();
}

} // namespace Tusk::Doctor
