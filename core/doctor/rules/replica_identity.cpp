#include "core/doctor/rules/rules.h"
#include "core/schema/identity_conflicts.h"

namespace Tusk::Doctor {
namespace {

/// A table whose rows a publication sends, under its own entry or an ancestor's.
struct Membership
{
    const Schema &schema;
    const Schema::Publication &publication;
    const Schema::Table &table;
    const Schema::Table &entry;
    Schema::Member member;
};

Step setIdentity(const Schema::Table &table, const QString &identity)
{
    return onPublisher(QString("ALTER TABLE %1 REPLICA IDENTITY %2;").arg(table.sqlName(), identity));
}

/// In one transaction, or changes made between the two statements would never be published.
Step setColumnList(const Membership &of, const QStringList &columns)
{
    const QString alter = "ALTER PUBLICATION " + quoteIdentifier(of.publication.name);
    const QString entry = of.entry.source() + (columns.isEmpty() ? QString() : " (" + identifierList(columns) + ')') +
                          (of.member.hasFilter ? " WHERE (" + of.member.filter + ')' : QString());
    if (of.publication.members.size() == 1 && of.publication.schemas.isEmpty())
        return onPublisher(alter + " SET TABLE " + entry + ';');
    return onPublisher(
        QString("BEGIN; %1 DROP TABLE %2; %1 ADD TABLE %3; COMMIT;").arg(alter, of.entry.source(), entry));
}

Fix useFullIdentity(const Membership &of)
{
    Fix fix{.title = tr("Identify rows by all their columns"),
            .steps = {setIdentity(of.table, "FULL")},
            .note = tr("Each update and delete then logs the whole old row, and a subscriber without a key scans for "
                       "it. A primary key is better, if the rows allow one.")};
    if (!of.member.columns.isEmpty()) {
        fix.steps.append(setColumnList(of, {}));
        fix.loses = tr("The column list, which FULL does not allow: consumers then get every column.");
    }
    return fix;
}

Finding failingWrites(const Membership &of, const char *id, const QString &cause, const QString &evidence,
                      const QList<Fix> &fixes)
{
    const QString operations = !of.publication.deletes  ? "UPDATE"
                               : of.publication.updates ? tr("UPDATE and DELETE")
                                                        : "DELETE";
    return {.id = id,
            .object = of.table.label(),
            .summary =
                tr("Every %1 on %2 fails on the publisher, because %3.").arg(operations, of.table.label(), cause),
            .evidence = {evidence, tr("Publication %1 publishes %2 for it.").arg(of.publication.name, operations)},
            .fixes = fixes,
            .table = of.table.sqlName()};
}

Finding noIdentity(const Membership &of)
{
    QList<Fix> fixes;
    const auto key =
        std::ranges::find_if(of.table.keys, [&](const Schema::Key &each) { return of.table.identifiesRows(each); });
    if (key != of.table.keys.end())
        fixes.append(
            {tr("Identify rows by index %1").arg(key->name),
             {setIdentity(of.table, key->isPrimary ? "DEFAULT" : "USING INDEX " + quoteIdentifier(key->name))}});
    const QString evidence = of.table.identity == 'n'   ? tr("Its replica identity is set to NOTHING.")
                             : of.table.identity == 'i' ? tr("The index that was its replica identity is gone.")
                             : of.table.keys.value(0).isPrimary
                                 ? tr("Its primary key is deferrable, and so cannot be its replica identity.")
                                 : tr("Its replica identity is DEFAULT, and it has no primary key.");
    return failingWrites(of, "no-replica-identity", tr("it is published and has no replica identity"), evidence,
                         fixes << useFullIdentity(of));
}

Finding filterOutside(const Membership &of, const QStringList &identity, const QStringList &outside)
{
    QList<Fix> fixes;
    const Schema::Key wider{.columns = identity + outside};
    if (of.table.identifiesRows(wider)) {
        const QString index = quoteIdentifier(
            QString("%1_identity_%2")
                .arg(of.table.name.left(12), QString::number(qHash(wider.columns, of.table.oid) % 100'000)));
        fixes.append({.title = tr("Add %1 to the replica identity").arg(outside.join(", ")),
                      .steps = {onPublisher(QString("CREATE UNIQUE INDEX CONCURRENTLY %1 ON %2 (%3);")
                                                .arg(index, of.table.sqlName(), identifierList(wider.columns))),
                                setIdentity(of.table, "USING INDEX " + index)}});
        if (!of.member.columns.isEmpty() && !without(wider.columns, of.member.columns).isEmpty()) {
            fixes.last().steps.append(setColumnList(of, of.member.columns + without(wider.columns, of.member.columns)));
            fixes.last().note =
                tr("Consumers then get %1 too.").arg(without(wider.columns, of.member.columns).join(", "));
        }
    }
    return failingWrites(
        of, "row-filter-outside-identity",
        tr("the row filter of publication %1 uses %2, which is not in its replica identity")
            .arg(of.publication.name, outside.join(", ")),
        tr("The filter is %1, and the replica identity is (%2).").arg(of.member.filter, identity.join(", ")),
        fixes << useFullIdentity(of));
}

Finding listMisses(const Membership &of, const QStringList &omitted)
{
    const QString list = tr("The column list is (%1)").arg(of.member.columns.join(", "));
    if (omitted.isEmpty()) {
        const bool hasKey = of.table.keys.value(0).isPrimary &&
                            without(of.table.keys.first().columns, of.member.columns).isEmpty() &&
                            without(of.member.filterColumns, of.table.keys.first().columns).isEmpty();
        return failingWrites(
            of, "column-list-misses-identity",
            tr("publication %1 has a column list, which REPLICA IDENTITY FULL does not allow").arg(of.publication.name),
            list + '.',
            {hasKey ? Fix{tr("Identify rows by the primary key"), {setIdentity(of.table, "DEFAULT")}}
                    : useFullIdentity(of)});
    }
    return failingWrites(
        of, "column-list-misses-identity",
        tr("the column list of publication %1 leaves out %2, of its replica identity")
            .arg(of.publication.name, omitted.join(", ")),
        tr("%1, and the replica identity is (%2).").arg(list, of.table.identityKey()->columns.join(", ")),
        {{.title = tr("Add %1 to the column list").arg(omitted.join(", ")),
          .steps = {setColumnList(of, omitted + of.member.columns)},
          .note = tr("Every subscriber's table must have the added columns.")}});
}

Finding generatedUnsent(const Membership &of, const IdentityTerms &terms, const QString &column)
{
    const bool isStored = std::ranges::find(of.table.columns, column, &Schema::Column::name)->generated == 's';
    const Fix publish{tr("Publish stored generated columns"),
                      {onPublisher(QString("ALTER PUBLICATION %1 SET (publish_generated_columns = stored);")
                                       .arg(quoteIdentifier(of.publication.name)))}};
    return failingWrites(of, "generated-column-in-identity",
                         tr("its replica identity has the generated column %1, which is not published").arg(column),
                         tr("The replica identity is %1.").arg(terms.isFull ? "FULL" : terms.key.join(", ")),
                         {isStored ? publish : Fix{tr("Give the table a replica identity without virtual columns")}});
}

Findings judgeIdentity(const Membership &of)
{
    const Schema::Key *key = of.table.identityKey();
    IdentityTerms terms{.isFull = of.table.identity == 'f',
                        .hasKey = key != nullptr,
                        .key = key ? key->columns : QStringList(),
                        .filterColumns = of.member.filterColumns,
                        .columnList = of.member.columns};
    for (const Schema::Column &column : of.table.columns) {
        if (column.generated && !(column.generated == 's' && of.publication.sendsGenerated))
            terms.unsentGenerated.append(column.name);
    }

    const IdentityConflicts found(terms, of.schema.version);
    if (found.lacksIdentity)
        return {noIdentity(of)};
    Findings findings;
    if (!found.filteredOutside.isEmpty())
        findings.append(filterOutside(of, terms.key, found.filteredOutside));
    if (found.listsFull || !found.unlisted.isEmpty())
        findings.append(listMisses(of, found.unlisted));
    for (const QString &column : found.unsentGenerated)
        findings.append(generatedUnsent(of, terms, column));
    return findings;
}

} // namespace

Findings replicaIdentityRule(const Facts &facts)
{
    const Schema &schema = facts.publisher.schema;
    Findings findings;
    for (const Schema::Table &table : schema.tables) {
        for (const Schema::Publication &publication : schema.publications) {
            const Schema::Table *entry = publishedAs(schema, publication, table);
            if (!entry || table.isPartitioned || !(publication.updates || publication.deletes))
                continue;
            const Findings found =
                judgeIdentity({schema, publication, table, *entry, publication.members.value(entry->oid)});
            findings += found;
            if (!found.isEmpty() && found.first().id == "no-replica-identity")
                break;
        }
    }
    return findings;
}

} // namespace Tusk::Doctor
