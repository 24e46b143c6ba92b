#include "core/doctor/rehearsal.h"

#include "core/doctor/row_probe.h"
#include "protocol/base/quoting.h"

namespace Tusk::Doctor {
namespace {

using Kind = Obstacle::Kind;

class Rehearsal
{
public:
    Rehearsal(Connection &subscriber, const Schema::Table &target, const QList<PendingChange> &changes,
              QList<int> positions, const Context &context)
        : m_subscriber(subscriber), m_target(target), m_changes(changes), m_positions(std::move(positions)),
          m_context(context)
    {}

    Result<QList<Obstacle>> run(const Schema::Table *source)
    {
        int firstMisfit = INT_MAX;
        for (const Schema::Column &column : m_target.columns) {
            const Schema::Column *sent = source ? source->column(column.name) : nullptr;
            if (!sent || sent->type != column.type || !column.hasBuiltInType()) {
                TUSK_TRY(misfit, findMisfit(column));
                firstMisfit = std::min(firstMisfit, misfit);
            }
            if (column.isNotNull)
                findNulls(column);
        }
        // A value that does not fit cannot be tested against an index, and what follows it depends on it.
        m_positions.removeIf([&](int position) { return position >= firstMisfit; });
        TUSK_TRY(rules, TableRules::read(m_subscriber, m_target, m_context));
        TUSK_TRY(probes, probeRows(m_subscriber, m_target, rules, m_changes, m_positions, m_context));
        m_holders.resize(rules.uniques.size());
        for (int index = 0; index < m_positions.size(); ++index)
            play(m_positions[index], probes[index], rules);
        TUSK_CHECK(fetchRowsInTheWay());
        return m_obstacles;
    }

private:
    Obstacle &note(Kind kind, const QString &name, const QStringList &columns, int position)
    {
        auto found = std::ranges::find_if(m_obstacles,
                                          [&](const Obstacle &each) { return each.kind == kind && each.name == name; });
        Obstacle &obstacle = found != m_obstacles.end()
                                 ? *found
                                 : m_obstacles.emplace_back(Obstacle{kind, m_target.sqlName(), name, columns});
        obstacle.changes.append(position);
        return obstacle;
    }

    /// The position of the first change whose value the column's type refuses.
    Result<int> findMisfit(const Schema::Column &column)
    {
        SqlValues values;
        QList<int> owners;
        for (const int position : m_positions) {
            if (const SqlValue value = m_changes[position].newValue(column.name).value_or(std::nullopt)) {
                values.append(value);
                owners.append(position);
            }
        }
        // A cast would cut a long string short. array_in calls the type's input function, as the apply worker does.
        QString complaint;
        const auto fit = [&](qsizetype first, qsizetype end) -> Result<bool> {
            const auto rows = inspect(m_subscriber,
                                      QString("SELECT array_in(%1, %2, %3) IS NULL")
                                          .arg(arrayLiteral(values.sliced(first, end - first)),
                                               QString::number(column.typeOid), QString::number(column.typeModifier)),
                                      m_context);
            if (!rows && !rows.error().sqlState().startsWith("22") && !rows.error().sqlState().startsWith("23"))
                return fail(rows.error());
            complaint = rows ? complaint : rows.error().message;
            return rows.has_value();
        };
        TUSK_TRY(allFit, values.isEmpty() ? true : fit(0, values.size()));
        if (allFit)
            return INT_MAX;
        qsizetype first = 0;
        for (qsizetype end = values.size(); end - first > 1;) {
            const qsizetype middle = (first + end) / 2;
            TUSK_TRY(fits, fit(first, middle));
            (fits ? first : end) = middle;
        }
        note(Kind::DoesNotFit, column.name, {column.name}, owners[first]).detail = complaint;
        return owners[first];
    }

    void findNulls(const Schema::Column &column)
    {
        for (const int position : m_positions) {
            const PendingChange &change = m_changes[position];
            const std::optional<SqlValue> value = change.newValue(column.name);
            const bool isLeftOut = change.kind == EventKind::Insert && !value && !column.hasDefault;
            if (isLeftOut || (value && !*value))
                note(Kind::Null, column.name, {column.name}, position);
        }
    }

    /// Takes away the row that an update or delete replaces. False if there is none, so that it changes nothing.
    bool retireOldRow(int position, const RowProbe &probe)
    {
        if (!probe.oldKey) {
            m_hasLostTrack = true;
            return false;
        }
        if (m_pendingByKey.contains(*probe.oldKey)) {
            m_replaced.insert(m_pendingByKey.take(*probe.oldKey));
            return true;
        }
        if (isStored(probe.oldRow)) {
            m_gone.insert(probe.oldRow);
            return true;
        }
        if (m_changes[position].kind == EventKind::Update && !m_hasLostTrack)
            note(Kind::MissingRow, {}, m_changes[position].keyColumns(), position);
        return false;
    }

    bool isStored(const QString &place) const { return !place.isEmpty() && !m_isTruncated && !m_gone.contains(place); }

    void play(int position, const RowProbe &probe, const TableRules &rules)
    {
        const EventKind kind = m_changes[position].kind;
        if (kind == EventKind::Truncate) {
            m_isTruncated = true;
            m_hasLostTrack = false;
            m_pendingByKey.clear();
            m_holders.fill({});
            return;
        }
        if ((kind != EventKind::Insert && !retireOldRow(position, probe)) || kind == EventKind::Delete)
            return;
        for (const int index : probe.failedChecks) {
            const TableRules::Check &check = rules.checks[index];
            Obstacle &obstacle =
                note(check.name.isEmpty() ? Kind::NoPartition : Kind::CheckFails, check.name, check.columns, position);
            obstacle.detail = QString(check.condition).remove("NOT (true) OR ");
            obstacle.dropSql = check.dropSql;
        }
        for (int index = 0; index < rules.uniques.size() && !m_hasLostTrack; ++index)
            claim(position, rules.uniques[index], probe.entries[index], m_holders[index]);
        if (probe.newKey)
            m_pendingByKey.insert(*probe.newKey, position);
    }

    void claim(int position, const TableRules::Unique &unique, const RowProbe::Entry &entry,
               QHash<qint64, int> &holders)
    {
        if (entry.rank == 0)
            return;
        const bool hitsStored = isStored(entry.holder);
        const bool hitsPending = holders.contains(entry.rank) && !m_replaced.contains(holders[entry.rank]);
        holders.insert(entry.rank, position);
        if (!hitsStored && !hitsPending)
            return;
        Obstacle &obstacle = note(Kind::Duplicate, unique.name, unique.columns, position);
        obstacle.detail = unique.terms.join(", ");
        obstacle.dropSql = unique.dropSql;
        obstacle.hitsEarlierChange = obstacle.hitsEarlierChange || hitsPending;
        if (hitsStored) { // Go on as if it had been deleted, which is the cure.
            obstacle.inTheWay.append({.place = entry.holder});
            m_gone.insert(entry.holder);
        }
    }

    Status fetchRowsInTheWay()
    {
        constexpr qsizetype MostRows = 1000;
        for (Obstacle &obstacle : m_obstacles) {
            obstacle.inTheWay = obstacle.inTheWay.mid(0, MostRows);
            QStringList queries;
            for (const Obstacle::StoredRow &row : std::as_const(obstacle.inTheWay))
                queries.append(
                    QString("SELECT xmin, * FROM %1 WHERE tableoid = %2 AND ctid = %3")
                        .arg(m_target.source(), row.place.section(' ', 0, 0), quoteLiteral(row.place.section(' ', 1))));
            TUSK_TRY(results, queries.isEmpty() ? QList<ResultSet>() : inspectAll(m_subscriber, queries, m_context));
            for (int index = 0; index < results.size(); ++index) {
                if (results[index].rows.isEmpty() || results[index].columns.size() != m_target.columns.size() + 1)
                    return fail(Error::Kind::Refused, tr("The table changed while it was being tested."));
                obstacle.inTheWay[index].writer = results[index].rows.first().at(0).value_or("");
                obstacle.inTheWay[index].values = valuesOf(results[index].rows.first(), 1, m_target.columns.size());
            }
        }
        return {};
    }

    Connection &m_subscriber;
    const Schema::Table &m_target;
    const QList<PendingChange> &m_changes;
    QList<int> m_positions;
    const Context &m_context;
    QList<Obstacle> m_obstacles;

    // The table as the changes so far would leave it.
    QSet<QString> m_gone;
    bool m_isTruncated = false;
    bool m_hasLostTrack = false; ///< A row was changed that no index finds.
    QHash<QString, int> m_pendingByKey;
    QSet<int> m_replaced;
    QList<QHash<qint64, int>> m_holders; ///< For each unique index, the last change to write each entry.
};

} // namespace

Result<QList<Obstacle>> rehearse(Connection &subscriber, const Schema::Table &target, const Schema::Table *source,
                                 const QList<PendingChange> &changes, QList<int> positions, const Context &context)
{
    return Rehearsal(subscriber, target, changes, std::move(positions), context).run(source);
}

SqlValues valuesFrom(const Obstacle::StoredRow &row, const Schema::Table &table, const QStringList &columns)
{
    SqlValues values;
    for (const QString &name : columns)
        values.append(
            row.values.value(std::ranges::find(table.columns, name, &Schema::Column::name) - table.columns.begin()));
    return values;
}

void weighDuplicate(Connection &publisher, const Schema::Table &source, const Schema::Table &target, Obstacle &obstacle,
                    const Context &context)
{
    if (const Result<TableRules> rules = TableRules::read(publisher, source, context))
        obstacle.isIndexLocal = std::ranges::none_of(rules->uniques, [&](const TableRules::Unique &unique) {
            return unique.terms.join(", ") == obstacle.detail;
        });
    const QStringList key = source.keys.value(0).columns;
    if (key.isEmpty() || !std::ranges::all_of(key, [&](const QString &name) { return target.column(name) != nullptr; }))
        return;
    QStringList conditions{"false"};
    for (const Obstacle::StoredRow &row : std::as_const(obstacle.inTheWay))
        conditions.append(matchCondition(key, valuesFrom(row, target, key)));
    const auto rows = inspect(
        publisher, QString("SELECT FROM %1 WHERE %2 LIMIT 1").arg(source.source(), conditions.join(" OR ")), context);
    obstacle.mayHitReplicated = !rows || !rows->isEmpty();
}

} // namespace Tusk::Doctor
