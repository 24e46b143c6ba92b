#include "core/schema/schema.h"

#include "core/schema/typed_name.h"
#include "protocol/base/quoting.h"

namespace Tusk {

constexpr quint32 FirstUserOid = 16384;

bool Schema::Column::hasBuiltInType() const
{
    return typeOid < FirstUserOid;
}

QString Schema::Table::sqlName() const
{
    return quoteQualified(schema, name);
}

const Schema::Column *Schema::Table::column(const QString &columnName) const
{
    const auto found = std::ranges::find(columns, columnName, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

const Schema::Key *Schema::Table::identityKey() const
{
    const auto found = std::ranges::find_if(keys, [this](const Key &key) {
        return key.isImmediate && (identity == 'd' ? key.isPrimary : identity == 'i' && key.isChosenIdentity);
    });
    return found == keys.end() ? nullptr : &*found;
}

bool Schema::Table::identifiesRows(const Key &key) const
{
    return key.isImmediate && std::ranges::all_of(key.columns, [this](const QString &columnName) {
               const Column *found = column(columnName);
               return found && found->isNotNull;
           });
}

const Schema::Table *Schema::table(quint32 oid) const
{
    const int index = tableByOid.value(oid, -1);
    return index < 0 ? nullptr : &tables[index];
}

const Schema::Table *Schema::table(const QString &sqlName) const
{
    const int index = tableBySqlName.value(sqlName, -1);
    return index < 0 ? nullptr : &tables[index];
}

QList<const Schema::Table *> Schema::treeOf(const Table &root) const
{
    QList<const Table *> tree{&root};
    for (int index = 0; root.isPartitioned && index < tables.size(); ++index) {
        const Table *above = table(tables[index].parent);
        while (above && above != &root)
            above = table(above->parent);
        if (above)
            tree.append(&tables[index]);
    }
    return tree;
}

const Schema::Publication *Schema::publication(const QString &name) const
{
    const auto found = std::ranges::find(publications, name, &Publication::name);
    return found == publications.end() ? nullptr : &*found;
}

Result<const Schema::Table *> Schema::find(const QString &typed) const
{
    const TypedTableName parts = TypedTableName::parse(typed).value_or(TypedTableName());
    const QString schemaName = nameAsRead(parts.schema);
    const QString tableName = nameAsRead(parts.table);
    const std::function<bool(const Table &)> readings[] = {
        [&](const Table &each) { return each.label() == typed || (each.schema == "public" && each.name == typed); },
        [&](const Table &each) {
            return each.name == tableName && each.schema == (schemaName.isEmpty() ? "public" : schemaName);
        },
        [&](const Table &each) { return each.name == typed || (schemaName.isEmpty() && each.name == tableName); },
    };
    for (const auto &matches : readings) {
        QStringList names;
        for (const Table &each : tables) {
            if (matches(each))
                names.append(each.sqlName());
        }
        if (names.size() == 1)
            return table(names.first());
        if (!names.isEmpty())
            return fail(Error::Kind::Input, tr("More than one table is called %1.").arg(typed),
                        tr("Name one of: %1.").arg(names.mid(0, 10).join(", ")));
    }
    const auto similar = std::ranges::find_if(
        tables, [&](const Table &each) { return each.name.compare(tableName, Qt::CaseInsensitive) == 0; });
    return fail(Error::Kind::Input, tr("The publisher has no table %1.").arg(typed),
                similar == tables.end() ? QString() : tr("Did you mean %1?").arg(similar->sqlName()));
}

} // namespace Tusk
