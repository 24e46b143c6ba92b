#include "core/doctor/examination.h"
#include "protocol/base/quoting.h"

namespace Tusk::Doctor {
namespace {

/// The apply worker passes over a table until it has been copied, and over what the copy already held.
bool isApplied(const SubscriptionFacts &link, const QString &table, const PendingChange &change)
{
    const SubscriptionTable state = link.subscribed.value(table);
    return change.commitLsn != link.subscription.skipLsn &&
           (state.state == 'r' || (state.state == 's' && state.lsn <= change.commitLsn));
}

/// The rows most likely to be refused: those whose key the subscriber has, and the extremes and the NULLs of each
/// column that is stricter there.
Result<QStringList> sampleConditions(Connection &subscriber, const SentTable &sent, const Schema::Table &target,
                                     bool withKeys, const Context &context)
{
    QStringList conditions;
    for (const StructureDifference &difference : compareStructure(sent, &target)) {
        const QString column = quoteIdentifier(difference.column);
        static const QList<quint32> numberTypes = {20, 21, 23, 700, 701, 1700};
        if (difference.kind == StructureDifference::Type &&
            numberTypes.contains(sent.table->column(difference.column)->typeOid))
            conditions += {QString("%1 IS NOT NULL ORDER BY %1 LIMIT 1").arg(column),
                           QString("%1 IS NOT NULL ORDER BY %1 DESC LIMIT 1").arg(column)};
        else if (difference.kind == StructureDifference::Type)
            conditions.append(QString("%1 IS NOT NULL ORDER BY length(%1::text) DESC LIMIT 20").arg(column));
        else if (difference.kind == StructureDifference::NotNull)
            conditions.append(column + " IS NULL LIMIT 1");
    }
    for (const Schema::Key &key : withKeys ? target.keys : QList<Schema::Key>()) {
        if (!std::ranges::all_of(key.columns, [&](const QString &name) { return sent.columns.contains(name); }))
            continue;
        const QString columns = identifierList(key.columns);
        TUSK_TRY(rows,
                 inspect(subscriber, QString("SELECT %1 FROM %2 LIMIT 500").arg(columns, target.source()), context));
        QStringList keys;
        for (const Row &row : rows)
            keys.append('(' + literalList(valuesOf(row, 0, key.columns.size())) + ')');
        if (!keys.isEmpty())
            conditions.append(QString("(%1) IN (%2) LIMIT 500").arg(columns, keys.join(", ")));
    }
    return withKeys ? conditions << "true LIMIT 2000" : conditions;
}

/// Rows of the publisher's table, as the inserts that would copy them.
Result<QList<PendingChange>> sampleRows(Connection &publisher, const SentTable &sent, const QStringList &conditions,
                                        const Context &context)
{
    auto relation = std::make_shared<Relation>();
    relation->schema = sent.table->schema.toStdString();
    relation->name = sent.table->name.toStdString();
    for (const QString &name : sent.columns)
        relation->columns.push_back(
            {.name = name.toStdString(), .isKey = sent.table->keys.value(0).columns.contains(name)});
    QStringList queries;
    for (const QString &condition : conditions)
        queries.append(QString("SELECT tableoid || ' ' || ctid, %1 FROM %2 WHERE (%3) AND %4")
                           .arg(identifierList(sent.columns), sent.table->source(),
                                sent.filter.isEmpty() ? "true" : sent.filter, condition));
    TUSK_TRY(results, inspectAll(publisher, queries, context));
    QList<PendingChange> inserts;
    QSet<QString> seen;
    for (const ResultSet &result : results) {
        for (const Row &row : result.rows) {
            if (!seen.contains(row.at(0).value_or("")))
                inserts.append({.relation = relation, .after = {valuesOf(row, 1, sent.columns.size())}});
            seen.insert(row.at(0).value_or(""));
        }
    }
    return inserts;
}

Status rehearseTable(Examination &examination, Trial &trial, const QString &table, const QList<int> &positions,
                     const Context &limit)
{
    const Schema::Table &target = *examination.facts.subscriber->schema.table(table);
    const Schema::Table *source = examination.facts.publisher.schema.table(table);
    TUSK_TRY(obstacles, rehearse(*examination.subscriber, target, source, trial.changes, positions, limit));
    for (Obstacle &obstacle : obstacles) {
        if (obstacle.kind == Obstacle::Kind::Duplicate && source)
            weighDuplicate(examination.publisher, *source, target, obstacle, examination.limited());
    }
    trial.obstacles += obstacles;
    return {};
}

Result<Trial> trySample(Examination &examination, const SentTable &sent, Trial::Source source, const Context &limit)
{
    const QString table = sent.table->sqlName();
    TUSK_TRY(conditions,
             sampleConditions(*examination.subscriber, sent, *examination.facts.subscriber->schema.table(table),
                              source == Trial::Source::InitialCopy, limit));
    if (conditions.isEmpty())
        return Trial{source};
    TUSK_TRY(rows, sampleRows(examination.publisher, sent, conditions, limit));
    Trial trial{source, rows};
    QList<int> positions(rows.size());
    std::iota(positions.begin(), positions.end(), 0);
    TUSK_CHECK(rehearseTable(examination, trial, table, positions, limit));
    if (source == Trial::Source::Sample) // Rows that have arrived are in their own way.
        trial.obstacles.removeIf([](const Obstacle &each) { return each.kind == Obstacle::Kind::Duplicate; });
    return trial;
}

} // namespace

void Examination::rehearseBacklog(SubscriptionFacts &link, const Context &limit)
{
    const Backlog *backlog = facts.backlogOf(link.subscription.slotName);
    if (!backlog || backlog->changes.isEmpty())
        return;
    Trial trial{Trial::Source::Backlog, backlog->changes};
    QStringList tables; // In the order in which the subscriber meets them.
    QHash<QString, QList<int>> positions;
    QSet<std::pair<quint64, int>> shapes;
    for (int position = 0; position < backlog->changes.size(); ++position) {
        const PendingChange &change = backlog->changes[position];
        const QString table = change.table();
        if (const std::pair shape(change.relation->serial, int(change.kind)); !shapes.contains(shape)) {
            shapes.insert(shape);
            link.pending[table].append(position);
        }
        if (!facts.subscriber->schema.table(table) || !isApplied(link, table, change))
            continue;
        if (!positions.contains(table))
            tables.append(table);
        positions[table].append(position);
    }
    QMap<QString, std::pair<Error, QStringList>> failures;
    for (const QString &table : tables) {
        if (const Status played = rehearseTable(*this, trial, table, positions[table], limit); !played) {
            failures[played.error().message].first = played.error();
            failures[played.error().message].second.append(facts.subscriber->schema.table(table)->label());
        }
    }
    for (const auto &[error, labels] : std::as_const(failures))
        skip("pending-changes", tr("Testing the changes to %1 on the subscriber").arg(nameList(labels)), error);
    link.trials.append(trial);
}

void Examination::rehearseSamples(SubscriptionFacts &link, const Context &limit)
{
    const bool lacksBacklog = !link.isRunning && !facts.backlogOf(link.subscription.slotName);
    for (const QString &table : lacksBacklog ? link.subscribed.keys() : link.copying) {
        const bool isCopying = !QString("rsf").contains(link.subscribed.value(table).state);
        if (!link.sent.contains(table) || !facts.subscriber->schema.table(table) || (!isCopying && !lacksBacklog))
            continue;
        SentTable sent = link.sent.value(table);
        if (isCopying && facts.subscriber->schema.version < 15) // Its copy knows nothing of row filters.
            sent.filter.clear();
        const auto trial =
            trySample(*this, sent, isCopying ? Trial::Source::InitialCopy : Trial::Source::Sample, limit);
        if (succeeded(trial, "initial-copy-failing",
                      tr("Testing rows of %1 on the subscriber").arg(sent.table->label())))
            link.trials.append(*trial);
        else if (!limit.check())
            return;
    }
}

} // namespace Tusk::Doctor
