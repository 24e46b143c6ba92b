#include "core/compare/sequences.h"

#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

constexpr auto SequenceUsesSql = R"(SELECT nspname, relname, seqincrement, uses.owner, attname
FROM (SELECT objid AS sequence, refobjid AS owner, refobjsubid AS number FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND deptype = 'i' AND refobjsubid > 0
      UNION SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef AS d ON d.oid = objid
      WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass AND refobjsubid = 0) AS uses
JOIN pg_sequence ON seqrelid = uses.sequence JOIN pg_class AS c ON c.oid = seqrelid
JOIN pg_namespace AS n ON n.oid = relnamespace JOIN pg_attribute ON attrelid = uses.owner AND attnum = uses.number
WHERE atttypid IN (20, 21, 23, 1700) ORDER BY 1, 2)";

struct SequenceProbe
{
    LaggingSequence sequence;
    QString query; ///< Yields a row if it lags.
};

SequenceProbe probeFor(const Row &use, const Schema::Table &table)
{
    const QString name = quoteQualified(use.text("nspname"), use.text("relname"));
    const bool descends = use.text("seqincrement").startsWith('-');
    const QString end = QString("(SELECT %1(%2) FROM %3)")
                            .arg(descends ? "min" : "max", quoteIdentifier(use.text("attname")), table.sqlName());
    return {{.name = use.text("nspname") + '.' + use.text("relname"),
             .table = table.label(),
             .column = use.text("attname"),
             .repair = QString("SELECT setval(%1, %2(last_value, %3::bigint)) FROM %4;")
                           .arg(quoteLiteral(name), descends ? "least" : "greatest", end, name)},
            QString("SELECT * FROM (SELECT last_value::numeric + is_called::int * %1::int8 AS next, %2 AS reached "
                    "FROM %3 OFFSET 0) AS state WHERE next %4 reached")
                .arg(use.text("seqincrement"), end, name, descends ? ">=" : "<=")};
}

/// One locked or forbidden table fails its whole batch, so halve that until it stands alone.
void runProbes(Connection &subscriber, const QList<SequenceProbe> &probes, SequenceCheck &check, const Context &context)
{
    QStringList queries;
    std::ranges::transform(probes, std::back_inserter(queries), &SequenceProbe::query);
    const auto results = inspectAll(subscriber, queries, context);
    if (!results && results.error().kind == Error::Kind::Server && results.error().sqlState() != "55P03" &&
        probes.size() > 1) {
        runProbes(subscriber, probes.first(probes.size() / 2), check, context);
        runProbes(subscriber, probes.sliced(probes.size() / 2), check, context);
        return;
    }
    if (!results) {
        check.unchecked += probes.size();
        check.reason = results.error().message;
        return;
    }
    for (int index = 0; index < probes.size(); ++index) {
        for (const Row &row : (*results)[index].rows) {
            check.lagging.append(probes[index].sequence);
            check.lagging.last().nextValue = row.text("next");
            check.lagging.last().columnEnd = row.text("reached");
        }
    }
}

/// A table with no pages has used no value, and its size is much cheaper to ask for than a probe is to plan.
QSet<quint32> emptyOwners(Connection &subscriber, const QList<Row> &uses, const Context &context)
{
    SqlValues owners;
    for (const Row &use : uses)
        owners.append(use.text("owner"));
    const auto rows =
        inspect(subscriber,
                QString(R"(SELECT c.oid FROM pg_class AS c JOIN unnest(%1::oid[]) AS owner ON owner = c.oid
WHERE CASE WHEN relkind = 'r' AND relpages = 0 AND NOT relhassubclass THEN pg_relation_size(owner) = 0 END)")
                    .arg(arrayLiteral(owners)),
                context);
    QSet<quint32> empty;
    for (const Row &row : rows.value_or(QList<Row>()))
        empty.insert(row.text("oid").toUInt());
    return empty;
}

} // namespace

SequenceCheck checkSequences(Connection &subscriber, const Schema &schema, const QMap<QString, SentTable> &sent,
                             const Context &context)
{
    Result<QList<Row>> uses = inspect(subscriber, SequenceUsesSql, context);
    if (!uses)
        return {.unchecked = 1, .reason = uses.error().message};
    const auto ownerOf = [&](const Row &use) { return schema.table(use.text("owner").toUInt()); };
    uses->removeIf([&](const Row &use) {
        const Schema::Table *table = ownerOf(use);
        return !table || !sent.value(table->sqlName()).columns.contains(use.text("attname"));
    });
    constexpr int ProbesPerTrip = 200; // Each holds three locks until the trip ends.
    if (uses->size() > ProbesPerTrip) {
        const QSet<quint32> empty = emptyOwners(subscriber, *uses, context);
        uses->removeIf([&](const Row &use) { return empty.contains(ownerOf(use)->oid); });
    }
    SequenceCheck check;
    for (int first = 0; first < uses->size(); first += ProbesPerTrip) {
        QList<SequenceProbe> probes;
        for (const Row &use : uses->mid(first, ProbesPerTrip))
            probes.append(probeFor(use, *ownerOf(use)));
        runProbes(subscriber, probes, check, context);
    }
    return check;
}

} // namespace Tusk
