#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

/// Words one obstacle, and works out its fixes.
class ObstacleReport
{
public:
    ObstacleReport(const Facts &facts, const SubscriptionFacts &link, const Trial &trial, const Obstacle &obstacle)
        : m_facts(facts), m_link(link), m_trial(trial), m_obstacle(obstacle), m_position(obstacle.changes.first()),
          m_change(trial.changes[m_position]), m_target(*facts.subscriber->schema.table(obstacle.table))
    {}

    Finding make()
    {
        m_finding = {.object = m_target.label(),
                     .slot = m_link.subscription.slotName,
                     .table = m_obstacle.table,
                     .rows = incomingRow(m_change)};
        if (m_trial.source == Trial::Source::Backlog) {
            pointAt(m_finding, m_link, m_change, m_position);
            m_finding.isConfirmed = m_link.knowsOrigin;
        } else {
            m_finding.isConfirmed = isCopy();
            m_finding.blocks = {isCopy() ? m_link.copyOf(m_obstacle.table) : m_link.flow()};
            m_finding.evidence = {tr("A row of the publisher's was tested, as the %1.").arg(m_change.describe()),
                                  workerEvidence(m_link)};
        }
        m_finding.rows->culprits = m_obstacle.columns;
        switch (m_obstacle.kind) {
        case Obstacle::Kind::Duplicate: describeDuplicate(); break;
        case Obstacle::Kind::MissingRow: return describeMissingRow();
        case Obstacle::Kind::DoesNotFit: describeMisfit(); break;
        case Obstacle::Kind::Null: describeNull(); break;
        case Obstacle::Kind::CheckFails: describeCheck(); break;
        case Obstacle::Kind::NoPartition: describePartition(); break;
        }
        if (m_obstacle.changes.size() > 1)
            m_finding.evidence.append(
                tr("%1 of those tested run into this.").arg(formatCount(m_obstacle.changes.size())));
        if (m_trial.source != Trial::Source::Backlog)
            return m_finding;
        if (!m_link.knowsOrigin)
            m_finding.evidence.append(
                tr("The subscriber's origin position cannot be read, so this change may have been applied already."));
        if (const std::optional<Fix> skip = skipTransaction(m_facts, m_link, m_position))
            m_finding.fixes.append(*skip);
        return m_finding;
    }

private:
    bool isCopy() const { return m_trial.source == Trial::Source::InitialCopy; }

    void conclude(const char *id, const QString &cause)
    {
        m_finding.id = id;
        m_finding.summary = isCopy() ? tr("The initial copy of %1 fails, because %2.").arg(m_target.label(), cause)
                                     : tr("Subscription %1 cannot apply a change to %2, because %3.")
                                           .arg(m_link.subscription.name, m_target.label(), cause);
    }

    QString incomingValues() const
    {
        SqlValues values;
        for (const QString &column : m_obstacle.columns)
            values.append(m_change.newValue(column).value_or(std::nullopt));
        return describeValues(m_obstacle.columns, values);
    }

    void showExisting(const Obstacle::StoredRow &row)
    {
        RowPair &pair = *m_finding.rows;
        for (const Schema::Column &column : m_target.columns) {
            if (!pair.columns.contains(column.name)) {
                pair.columns.append(column.name);
                pair.incoming.append(std::nullopt);
                pair.unsent.append(column.name);
            }
        }
        pair.existing = valuesFrom(row, m_target, pair.columns);
    }

    Fix deleteRowsInTheWay() const
    {
        const Schema::Key *key = m_target.identityKey();
        const QStringList columns = key ? key->columns : m_obstacle.columns;
        Fix fix{.title = m_obstacle.inTheWay.size() == 1 ? tr("Delete the subscriber's row that is in the way")
                                                         : tr("Delete the subscriber's rows that are in the way")};
        QStringList keys;
        for (const Obstacle::StoredRow &row : m_obstacle.inTheWay) {
            const SqlValues values = valuesFrom(row, m_target, columns);
            const QString place = key ? QString() : " AND ctid = " + quoteLiteral(row.place.section(' ', 1));
            // With the xmin, running it again later cannot delete the row that has arrived by then.
            fix.steps += onSubscriber(
                QString("DELETE FROM %1 WHERE %2%3 AND xmin = %4;")
                    .arg(m_target.source(), matchCondition(columns, values), place, quoteLiteral(row.writer)));
            keys.append('(' + describeValues(columns, values) + ')');
        }
        fix.loses =
            tr("What the subscriber has at %1, and whatever its foreign keys delete with that.").arg(nameList(keys));
        return fix;
    }

    void describeDuplicate()
    {
        const bool hitsReplicated = m_obstacle.hitsEarlierChange || m_obstacle.mayHitReplicated;
        const bool blamesIndex =
            m_obstacle.isIndexLocal && hitsReplicated && (!isCopy() || m_obstacle.inTheWay.isEmpty());
        m_finding.evidence.prepend(
            tr("The subscriber's unique index %1 is on (%2).").arg(m_obstacle.name, m_obstacle.detail) +
            (m_obstacle.isIndexLocal ? ' ' + tr("The publisher has no such index.") : QString()));
        if (!m_obstacle.inTheWay.isEmpty())
            showExisting(m_obstacle.inTheWay.first());
        if (blamesIndex || m_obstacle.inTheWay.isEmpty()) {
            conclude(
                "subscriber-duplicate-key",
                tr("the subscriber's index %1 forbids a second row with %2").arg(m_obstacle.name, incomingValues()));
        } else if (isCopy()) {
            conclude("initial-copy-into-nonempty-table",
                     tr("the subscriber's table already has a row with %1").arg(incomingValues()));
            m_finding.fixes = {{.title = tr("Empty the subscriber's table"),
                                .steps = {truncateStep(m_facts.subscriber->schema, {m_obstacle.table})},
                                .loses = tr("Every row that %1 has on the subscriber now.").arg(m_target.label()),
                                .note = tr("The copy then starts again by itself.")}};
        } else {
            conclude("subscriber-duplicate-key", tr("the subscriber already has a row with %1").arg(incomingValues()));
        }
        if (!m_finding.isConfirmed) {
            m_finding.fixes = {{tr("Examine again as a role that may read pg_replication_origin_status")}};
            return;
        }
        if (!m_obstacle.inTheWay.isEmpty() && !blamesIndex)
            m_finding.fixes.append(deleteRowsInTheWay());
        if (m_obstacle.isIndexLocal)
            m_finding.fixes.append(
                {.title = tr("Drop the index that only the subscriber has"),
                 .steps = {onSubscriber(m_obstacle.dropSql)},
                 .loses = tr("The subscriber no longer enforces, or searches by, (%1).").arg(m_obstacle.detail)});
    }

    Finding describeMissingRow()
    {
        m_finding.id = "subscriber-row-missing";
        m_finding.severity = Severity::Warning;
        m_finding.summary = tr("The subscriber will drop a pending %1 without an error, because it has no such row.")
                                .arg(m_change.describe());
        m_finding.blocks.clear();
        m_finding.fixes = {{tr("Once the subscriber has caught up, compare %1 and repair it").arg(m_target.label())}};
        return m_finding;
    }

    void describeMisfit()
    {
        const Schema::Column &column = *m_target.column(m_obstacle.name);
        conclude("subscriber-column-too-narrow",
                 tr("%1 does not fit the subscriber's type %2").arg(incomingValues(), column.type));
        m_finding.evidence.prepend(tr("The subscriber says: %1").arg(m_obstacle.detail));
        const SentTable sent = m_link.sent.value(m_obstacle.table);
        for (const StructureDifference &difference :
             sent.table ? compareStructure(sent, &m_target) : QList<StructureDifference>()) {
            if (difference.kind != StructureDifference::Type || difference.column != column.name)
                continue;
            m_finding.evidence.prepend(difference.summary);
            m_finding.fixes = {{.title = tr("Give the column the publisher's type"),
                                .steps = {onSubscriber(difference.repair)},
                                .note = tr("This locks the table, and may rewrite it.")}};
            return;
        }
        const QString label = literalOf(m_change.newValue(column.name).value_or(std::nullopt));
        m_finding.fixes = {
            column.isEnum
                ? Fix{tr("Add the label to the subscriber's type"),
                      {onSubscriber(QString("ALTER TYPE %1 ADD VALUE IF NOT EXISTS %2;").arg(column.type, label))}}
                : Fix{tr("Change the subscriber's type %1 so that it takes the value").arg(column.type)}};
    }

    void describeNull()
    {
        const bool isSent = m_change.columnIndex(m_obstacle.name) >= 0;
        conclude("subscriber-not-null", (isSent ? tr("%1 is NULL, which the subscriber's column forbids")
                                                : tr("the subscriber's column %1 needs a value, and none is sent"))
                                            .arg(m_obstacle.name));
        m_finding.fixes = {{tr("Allow NULL in the column"),
                            {onSubscriber(alterColumnSql(m_target, m_obstacle.name, "DROP NOT NULL"))}}};
    }

    void describeCheck()
    {
        conclude("subscriber-check-fails",
                 tr("%1 breaks the subscriber's constraint %2").arg(incomingValues(), m_obstacle.name));
        m_finding.evidence.prepend(tr("The constraint is %1.").arg(m_obstacle.detail));
        m_finding.fixes = {{.title = tr("Drop the constraint"),
                            .steps = {onSubscriber(m_obstacle.dropSql)},
                            .loses = tr("The subscriber no longer enforces it.")}};
    }

    void describePartition()
    {
        conclude("subscriber-missing-partition",
                 tr("none of the subscriber's partitions takes %1").arg(incomingValues()));
        m_finding.fixes = {
            {.title = tr("Add a default partition"),
             .steps = {onSubscriber(
                 QString("CREATE TABLE %1 PARTITION OF %2 DEFAULT;")
                     .arg(quoteQualified(m_target.schema, m_target.name.left(50) + "_default"), m_obstacle.table))},
             .note = tr("Better still, create the partition that such rows belong in.")}};
    }

    const Facts &m_facts;
    const SubscriptionFacts &m_link;
    const Trial &m_trial;
    const Obstacle &m_obstacle;
    const int m_position;
    const PendingChange &m_change;
    const Schema::Table &m_target;
    Finding m_finding;
};

} // namespace

Findings obstacleRule(const Facts &facts)
{
    Findings findings;
    for (const SubscriptionFacts &link : facts.subscriptions) {
        for (const Trial &trial : link.trials) {
            for (const Obstacle &obstacle : trial.obstacles) {
                // Without the origin, a row that is gone may just have been deleted by a change that was applied.
                const bool isDoubtful = obstacle.kind == Obstacle::Kind::MissingRow && !link.knowsOrigin;
                if (!isDoubtful)
                    findings.append(ObstacleReport(facts, link, trial, obstacle).make());
            }
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
