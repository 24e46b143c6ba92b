#include "core/schema/publishing.h"

namespace Tusk {
namespace {

QStringList columnsSentByDefault(const Schema::Table &table, bool withGenerated)
{
    QStringList names;
    for (const Schema::Column &column : table.columns) {
        if (!column.generated || (withGenerated && column.generated == 's'))
            names.append(column.name);
    }
    return names;
}

bool filtersRows(const Schema::Publication &publication, const Schema::Table &table)
{
    return publication.members.value(table.oid).hasFilter && !publication.schemas.contains(table.schemaOid);
}

/// The server joins row filters for each operation apart, from the publications that publish it.
QStringList narrowerOperationsOf(const Schema &schema, const SentTable &sent)
{
    const std::pair<const char *, bool Schema::Publication::*> operations[] = {
        {"insert", &Schema::Publication::inserts},
        {"update", &Schema::Publication::updates},
        {"delete", &Schema::Publication::deletes}};
    QStringList narrower;
    for (const auto &[operation, publishes] : operations) {
        QSet<QString> all; // An empty text stands for no filter.
        QSet<QString> own;
        for (const QString &name : sent.publications) {
            const Schema::Publication &publication = *schema.publication(name);
            const QString filter = filtersRows(publication, *sent.table)
                                       ? "WHERE " + publication.members.value(sent.table->oid).filter
                                       : QString();
            all.insert(filter);
            if (publication.*publishes)
                own.insert(filter);
        }
        if (!own.isEmpty() && !own.contains(QString()) && own != all)
            narrower.append(operation);
    }
    return narrower;
}

void addPublication(SentTable &sent, const Schema::Publication &publication)
{
    const Schema::Member member = publication.members.value(sent.table->oid);
    const bool isFiltered = filtersRows(publication, *sent.table);
    if (sent.publications.isEmpty()) {
        sent.hasFilter = isFiltered;
        sent.filter = isFiltered ? member.filter : QString();
    } else if (sent.hasFilter && isFiltered) {
        sent.filter =
            sent.filter.isEmpty() || member.filter.isEmpty() ? QString() : sent.filter + " OR " + member.filter;
    } else {
        sent.hasFilter = false;
        sent.filter.clear();
    }
    sent.filterColumns += member.filterColumns;
    sent.hasColumnList = sent.hasColumnList || !member.columns.isEmpty();
    sent.columns += columnsSentBy(publication, *sent.table);
    if (!sent.publications.isEmpty())
        sent.columns.removeDuplicates();
    sent.publications.append(publication.name);
    sent.inserts = sent.inserts || publication.inserts;
    sent.updates = sent.updates || publication.updates;
    sent.deletes = sent.deletes || publication.deletes;
}

} // namespace

const Schema::Table *publishedAs(const Schema &schema, const Schema::Publication &publication,
                                 const Schema::Table &table)
{
    const Schema::Table *topmost = nullptr;
    for (const Schema::Table *each = &table; each && table.isLogged; each = schema.table(each->parent)) {
        if (publication.hasAllTables || publication.members.contains(each->oid) ||
            publication.schemas.contains(each->schemaOid))
            topmost = each;
    }
    return topmost && !publication.viaRoot ? &table : topmost;
}

QMap<QString, SentTable> sentTables(const Schema &schema, const QStringList &publications)
{
    QMap<QString, SentTable> all;
    for (const QString &name : publications) {
        const Schema::Publication *publication = schema.publication(name);
        for (int index = 0; publication && index < schema.tables.size(); ++index) {
            const Schema::Table &table = schema.tables[index];
            if (publishedAs(schema, *publication, table) != &table || (table.isPartitioned && !publication->viaRoot))
                continue;
            SentTable &sent = all[table.sqlName()];
            sent.table = &table;
            addPublication(sent, *publication);
        }
    }
    // A root that one publication sends takes in the partitions that another names.
    for (const SentTable &sent : all.values()) {
        for (auto *above = schema.table(sent.table->parent); above; above = schema.table(above->parent)) {
            if (all.contains(above->sqlName()))
                all.remove(sent.table->sqlName());
        }
    }
    for (SentTable &sent : all) {
        if (sent.publications.size() > 1)
            sent.narrowerOperations = narrowerOperationsOf(schema, sent);
    }
    return all;
}

QStringList columnsSentBy(const Schema::Publication &publication, const Schema::Table &table)
{
    const QStringList listed = publication.members.value(table.oid).columns;
    return listed.isEmpty() ? columnsSentByDefault(table, publication.sendsGenerated) : listed;
}

SentTable wholeTable(const Schema::Table &table)
{
    return {.table = &table,
            .columns = columnsSentByDefault(table, false),
            .inserts = true,
            .updates = true,
            .deletes = true};
}

} // namespace Tusk
