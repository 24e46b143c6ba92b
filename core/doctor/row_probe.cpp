#include "core/doctor/row_probe.h"

#include "protocol/base/quoting.h"

namespace Tusk::Doctor {
namespace {

/// Names that no column of the user's is likely to have.
QString helper(const char *role, int number, int part = 0)
{
    return QString("\"tuskscope %1 %2 %3\"").arg(role).arg(number).arg(part);
}

/// The index through which updates and deletes find their row.
const TableRules::Unique *chooseFinder(const Schema::Table &target, const TableRules &rules,
                                       const PendingChange &sample, QStringList &columns)
{
    const QStringList sent = sample.keyColumns();
    QList<Schema::Key> keys = target.keys;
    if (const Schema::Key *identity = target.identityKey())
        keys.prepend(*identity);
    for (const Schema::Key &key : keys) {
        const auto unique = std::ranges::find(rules.uniques, key.name, &TableRules::Unique::name);
        if (unique != rules.uniques.end() && target.identifiesRows(key) &&
            std::ranges::all_of(key.columns, [&](const QString &name) { return sent.contains(name); })) {
            columns = key.columns;
            return &*unique;
        }
    }
    return nullptr;
}

class ProbeQuery
{
public:
    explicit ProbeQuery(const Schema::Table &target) : m_target(target) {}

    /// Sends a value for each change, under this name and with this column's type.
    void addInput(const QString &alias, const QString &column, const SqlValues &values)
    {
        const QString raw = QString("v%1").arg(m_arrays.size());
        m_arrays.append(arrayLiteral(values) + "::text[]");
        m_rawNames.append(raw);
        // CASE keeps a NULL away from a domain that forbids it.
        m_typed.append(
            QString("CASE WHEN %1 IS NOT NULL THEN %1::%2 END AS %3").arg(raw, m_target.column(column)->type, alias));
    }

    void addFinder(const TableRules::Unique *finder)
    {
        QStringList conditions;
        for (int part = 0; finder && part < finder->terms.size(); ++part) {
            m_computed.append(helper("old", 0, part));
            conditions.append(
                QString("%1 %2 %3")
                    .arg(finder->terms[part], finder->operators.value(part, "="), helper("old", 0, part)));
        }
        m_outputs.append(finder ? lookUp(conditions) : "NULL");
    }

    void addUnique(int number, const TableRules::Unique &unique)
    {
        QStringList names;
        QStringList conditions{unique.predicate};
        QStringList applies{helper("applies", number)};
        m_computed.append(QString("%1 AS %2").arg(unique.predicate, applies.first()));
        for (int part = 0; part < unique.terms.size(); ++part) {
            const QString name = helper("term", number, part);
            const QString &term = unique.terms[part];
            names.append(name);
            m_computed.append(QString("CASE WHEN %1 THEN %2 END AS %3").arg(unique.predicate, term, name));
            const QString equal = QString("(%1) %2 %3").arg(term, unique.operators.value(part, "="), name);
            conditions.append(
                unique.areNullsEqual ? QString("(%1 OR (%2) IS NULL AND %3 IS NULL)").arg(equal, term, name) : equal);
            if (!unique.areNullsEqual)
                applies.append(name + " IS NOT NULL");
        }
        m_outputs.append(QString("CASE WHEN %1 THEN dense_rank() OVER (ORDER BY %2) END")
                             .arg(applies.join(" AND "), names.join(", ")));
        m_outputs.append(QString("CASE WHEN %1 THEN %2 END").arg(applies.join(" AND "), lookUp(conditions)));
    }

    void addCheck(int number, const TableRules::Check &check)
    {
        m_computed.append(QString("(%1) IS FALSE AS %2").arg(check.condition, helper("fails", number)));
        m_outputs.append(helper("fails", number));
    }

    QString sql(qsizetype count) const
    {
        const QString order = helper("order", 0);
        return QString(
                   "SELECT %1 FROM (SELECT %2 FROM (SELECT %3 FROM unnest(%4) WITH ORDINALITY AS raw (%5) OFFSET 0) "
                   "AS typed OFFSET 0) AS computed ORDER BY %6")
            .arg(m_outputs.join(",\n"), (m_computed + QStringList{order}).join(", "),
                 (m_typed + QStringList{order}).join(", "),
                 (m_arrays + QStringList{QString("array_fill(0, ARRAY[%1])").arg(count)}).join(", "),
                 (m_rawNames + QStringList{"filler", order}).join(", "), order);
    }

private:
    QString lookUp(const QStringList &conditions) const
    {
        return QString("(SELECT tableoid || ' ' || ctid FROM %1 WHERE %2 LIMIT 1)")
            .arg(m_target.source(), conditions.join(" AND "));
    }

    const Schema::Table &m_target;
    QStringList m_arrays;
    QStringList m_rawNames;
    QStringList m_typed;
    QStringList m_computed;
    QStringList m_outputs;
};

using ValueOf = std::optional<SqlValue> (PendingChange::*)(const QString &) const;

/// None if one of the values is not known.
std::optional<QString> keyText(const PendingChange &change, ValueOf valueOf, const QStringList &columns)
{
    SqlValues values;
    for (const QString &column : columns) {
        const std::optional<SqlValue> value = (change.*valueOf)(column);
        if (!value)
            return std::nullopt;
        values.append(*value);
    }
    return columns.isEmpty() ? std::nullopt : std::optional(literalList(values));
}

bool writesAll(const PendingChange &change, const QStringList &columns)
{
    return !change.after.values.isEmpty() &&
           std::ranges::all_of(columns, [&](const QString &column) { return change.newValue(column).has_value(); });
}

} // namespace

Result<QList<RowProbe>> probeRows(Connection &subscriber, const Schema::Table &target, const TableRules &rules,
                                  const QList<PendingChange> &changes, const QList<int> &positions,
                                  const Context &context)
{
    if (positions.isEmpty())
        return QList<RowProbe>();
    const auto valuesOfColumn = [&](ValueOf valueOf, const QString &column) {
        SqlValues values;
        for (const int position : positions)
            values.append((changes[position].*valueOf)(column).value_or(std::nullopt));
        return values;
    };
    ProbeQuery query(target);
    QStringList finderColumns;
    query.addFinder(chooseFinder(target, rules, changes[positions.first()], finderColumns));
    for (int part = 0; part < finderColumns.size(); ++part)
        query.addInput(helper("old", 0, part), finderColumns[part],
                       valuesOfColumn(&PendingChange::oldValue, finderColumns[part]));
    QStringList used;
    for (int number = 0; number < rules.uniques.size(); ++number) {
        query.addUnique(number, rules.uniques[number]);
        used += rules.uniques[number].columns;
    }
    for (int number = 0; number < rules.checks.size(); ++number) {
        query.addCheck(number, rules.checks[number]);
        used += rules.checks[number].columns;
    }
    used.removeDuplicates();
    for (const QString &column : used)
        query.addInput(quoteIdentifier(column), column, valuesOfColumn(&PendingChange::newValue, column));

    TUSK_TRY(rows, inspect(subscriber, query.sql(positions.size()), context));
    if (rows.size() != positions.size())
        return fail(Error::Kind::Protocol, tr("The server did not answer for every change."));
    QList<RowProbe> probes;
    for (int index = 0; index < rows.size(); ++index) {
        const PendingChange &change = changes[positions[index]];
        int output = 0;
        const auto next = [&] { return rows[index].at(output++).value_or(QString()); };
        RowProbe probe{keyText(change, &PendingChange::oldValue, finderColumns),
                       keyText(change, &PendingChange::newValue, finderColumns), next()};
        for (const TableRules::Unique &unique : rules.uniques) {
            const RowProbe::Entry entry{next().toLongLong(), next()};
            probe.entries.append(writesAll(change, unique.columns) ? entry : RowProbe::Entry());
        }
        for (int number = 0; number < rules.checks.size(); ++number) {
            if (next() == "t" && writesAll(change, rules.checks[number].columns))
                probe.failedChecks.append(number);
        }
        probes.append(probe);
    }
    return probes;
}

} // namespace Tusk::Doctor
