#include "core/compare/compare.h"

#include "core/compare/catch_up.h"
#include "core/compare/repair.h"
#include "core/text/units.h"

namespace Tusk {
namespace {

const SubscriptionLink *linkThatSends(const Pairing &pairing, const Schema::Table &table)
{
    const auto found = std::ranges::find_if(
        pairing.links, [name = table.sqlName()](const SubscriptionLink &link) { return link.sent.contains(name); });
    return found == pairing.links.end() ? nullptr : &*found;
}

Result<QMap<QString, SentTable>> chooseTables(const Schema &schema, const Pairing &pairing, const QStringList &typed)
{
    QMap<QString, SentTable> chosen;
    for (const QString &name : typed) {
        TUSK_TRY(named, schema.find(name));
        for (const Schema::Table *table : tablesStandingFor(schema, pairing, *named)) {
            const SubscriptionLink *link = linkThatSends(pairing, *table);
            chosen.insert(table->sqlName(), link ? link->sent.value(table->sqlName()) : wholeTable(*table));
        }
    }
    for (int index = 0; typed.isEmpty() && index < pairing.links.size(); ++index)
        chosen.insert(pairing.links[index].sent);
    if (chosen.isEmpty())
        return fail(Error::Kind::Input, tr("The subscriber's database receives no table from this publisher."),
                    tr("Check that the two are not swapped, or name the tables to compare."));
    return chosen;
}

} // namespace

QList<const Schema::Table *> tablesStandingFor(const Schema &schema, const Pairing &pairing, const Schema::Table &table)
{
    QList<const Schema::Table *> parts = schema.treeOf(table);
    parts.removeIf([&](const Schema::Table *part) { return !linkThatSends(pairing, *part); });
    return parts.isEmpty() ? QList{&table} : parts;
}

QString TableComparison::summary() const
{
    QStringList parts;
    if (!structure.isEmpty())
        parts.append(formatCount(structure.size(), tr("difference in structure"), tr("differences in structure")));
    const std::pair<const char *, QString> kinds[] = {
        {"missing", tr("%1 missing")}, {"changed", tr("%1 changed")}, {"extra", tr("%1 extra")}};
    for (const auto &[kind, text] : kinds) {
        if (const qint64 count = std::ranges::count(rows.differences, QString(kind), &RowDifference::kind))
            parts.append(text.arg(formatCount(count, tr("row"), tr("rows"))));
    }
    if (!rows.isComplete)
        parts.append(tr("and more"));
    if (!notChecked.isEmpty())
        parts.append(tr("rows not compared"));
    return parts.isEmpty() ? tr("same") : parts.join(", ");
}

bool Comparison::differs() const
{
    return !sequences.lagging.isEmpty() || std::ranges::any_of(tables, &TableComparison::differs);
}

bool Comparison::isWhole() const
{
    return sequences.unchecked == 0 && std::ranges::all_of(tables, &QString::isEmpty, &TableComparison::notChecked);
}

TableComparer::TableComparer(Connection &publisher, const Schema &publisherSchema, Connection &subscriber,
                             const Schema &subscriberSchema, const Pairing &pairing, CompareOptions options)
    : m_publisher(publisher), m_publisherSchema(publisherSchema), m_subscriber(subscriber),
      m_subscriberSchema(subscriberSchema), m_pairing(pairing), m_options(std::move(options))
{}

Result<bool> TableComparer::catchUp(const Subscription &subscription, const Context &context)
{
    if (m_behind.contains(subscription.name))
        return false;
    TUSK_TRY(isCaughtUp, waitForSubscriber(m_publisher, m_subscriber, subscription, m_options.catchUpLimit, context));
    if (!isCaughtUp)
        m_behind.insert(subscription.name);
    return isCaughtUp;
}

Result<TableComparison> TableComparer::run(const Schema::Table &table, const Context &context)
{
    const QString name = table.sqlName();
    const SubscriptionLink *link = linkThatSends(m_pairing, table);
    SentTable sent = link ? link->sent.value(name) : wholeTable(table);
    const Schema::Table *target = m_subscriberSchema.table(name);
    TableComparison result{.table = table.label(), .filter = sent.filter, .structure = compareStructure(sent, target)};
    if (!target)
        result.notChecked = result.structure.first().summary;
    else if (link && link->subscribed.contains(name) && !QString("rs").contains(link->subscribed[name].state))
        result.notChecked = tr("Its initial copy has not finished.");
    if (!result.notChecked.isEmpty())
        return result;

    if (!link)
        result.notes.append(tr("No subscription receives this table from the publisher."));
    if (!sent.sendsEveryOperation())
        result.notes.append(tr("Not every operation is published, so some differences are to be expected."));
    if (!sent.narrowerOperations.isEmpty())
        result.notes.append(tr("Row filters may send %1 for fewer rows than are compared, so some differences are to "
                               "be expected.")
                                .arg(sent.narrowerOperations.join(", ")));
    if (sent.narrowerOperations.contains("delete")) {
        sent.deletes = false;
        result.notes.append(tr("Not every delete is sent, so the repair keeps extra rows."));
    }
    if (sent.hasFilter && m_subscriberSchema.version < 15)
        result.notes.append(tr("Before PostgreSQL 15 a subscriber's initial copy ignores the row filter, so extra rows "
                               "may come from that."));
    if (m_pairing.sharedTables.contains(name)) {
        sent.deletes = false;
        result.notes.append(tr("Another subscription writes to it too, so the repair keeps extra rows."));
    }
    const RowHashing hashing(m_publisherSchema, sent, m_subscriberSchema, *target);
    const auto rows = RowComparer{m_publisher,
                                  m_subscriber,
                                  sent,
                                  *target,
                                  hashing,
                                  m_options.mostDifferences,
                                  [&] { return link ? catchUp(link->subscription, context) : true; },
                                  progress}
                          .run(context);
    if (!rows && rows.error().kind != Error::Kind::Server && rows.error().kind != Error::Kind::Refused)
        return fail(rows.error());
    if (!rows) {
        result.notChecked = rows.error().message;
        return result;
    }
    result.rows = *rows;
    result.rowRepairs = rowRepairs(sent, *target, *rows);
    if (!std::ranges::all_of(rows->differences, &RowDifference::isConfirmed))
        result.notes.append(tr("The subscriber did not catch up, so an unconfirmed difference may be a change in "
                               "flight. Those get no repair."));
    if (!rows->isComplete)
        result.notes.append(
            tr("The comparison stopped at %1 differences.").arg(formatCount(m_options.mostDifferences)));
    return result;
}

Result<Comparison> compare(Connection &publisher, Connection &subscriber, const CompareOptions &options,
                           const Context &context)
{
    TUSK_TRY(ours, ServerSide::read(publisher, Schema::Detail::EveryColumn, context));
    TUSK_TRY(theirs, ServerSide::read(subscriber, Schema::Detail::EveryColumn, context));
    TUSK_CHECK(checkAreTwo(ours.state, theirs.state));
    TUSK_TRY(pairing, pairSubscriptions(ours, publisher.config().port(), subscriber, theirs.state, context));
    TUSK_TRY(chosen, chooseTables(ours.schema, pairing, options.tables));

    Comparison comparison{.publisher = publisher.config().label(), .subscriber = subscriber.config().label()};
    TableComparer comparer(publisher, ours.schema, subscriber, theirs.schema, pairing, options);
    for (const SentTable &sent : std::as_const(chosen)) {
        comparer.progress = [&](double fraction) {
            if (options.progress)
                options.progress(sent.table->label(),
                                 (double(comparison.tables.size()) + fraction) / double(chosen.size()));
        };
        comparer.progress(0);
        TUSK_TRY(table, comparer.run(*sent.table, context));
        comparison.tables.append(table);
    }
    comparison.sequences = checkSequences(subscriber, theirs.schema, chosen, context);
    TUSK_CHECK(context.check());
    return comparison;
}

} // namespace Tusk
