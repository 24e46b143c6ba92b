#include "ui/query/column_details.h"

#include "core/query/result_cache.h"
#include "protocol/replication/builtin_types.h"
#include "ui/widgets/basics.h"

namespace Tusk {

ColumnDetails::ColumnDetails(ResultCache &cache, QWidget *parent) : QTableWidget(0, 4, parent), m_cache(cache)
{
    setObjectName("columnDetails");
    styleTable(this, tr("Columns of the result"));
    setEditTriggers(NoEditTriggers);
    setHorizontalHeaderLabels({tr("Column"), tr("Type"), tr("Modifier"), tr("Source")});
}

void ColumnDetails::setRow(int row, const QStringList &texts)
{
    for (int field = 0; field < texts.size(); ++field)
        setItem(row, field, new QTableWidgetItem(texts[field]));
}

void ColumnDetails::setColumns(const QList<Backend::ColumnDescription> &columns)
{
    ++m_generation;
    m_columns = columns;
    m_tables.clear();
    setRowCount(int(columns.size()));
    for (int row = 0; row < columns.size(); ++row) {
        const QString type = QString::fromStdString(builtinTypeName(columns[row].type));
        setRow(row, {columns[row].name,
                     type.isEmpty() ? tr("type %1").arg(columns[row].type) : type,
                     {},
                     columns[row].table ? tr("table %1").arg(columns[row].table) : QString()});
    }
}

void ColumnDetails::resolve(const std::function<void()> &done)
{
    if (m_tables.size() == m_columns.size())
        return done();
    QStringList described;
    for (const Backend::ColumnDescription &column : std::as_const(m_columns))
        described.append(QString("[%1,%2,%3,%4]")
                             .arg(column.type)
                             .arg(column.typeModifier)
                             .arg(column.table)
                             .arg(column.tableColumn));
    const Statement lookup = Statement::withText(R"sql(
        SELECT format_type(t.oid, NULL), substring(format_type(t.oid, nullif((d->>1)::int, -1)) FROM '\((.*)\)'),
               quote_ident(n.nspname) || '.' || quote_ident(c.relname), quote_ident(a.attname)
        FROM json_array_elements($1) WITH ORDINALITY AS described (d, place)
        LEFT JOIN pg_type t ON t.oid = (d->>0)::oid
        LEFT JOIN pg_class c ON c.oid = (d->>2)::oid
        LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = (d->>3)::int
        ORDER BY place)sql",
                                                 {'[' + described.join(',') + ']'});
    m_cache.lookUp(lookup, this, [this, done, asked = m_generation](const QList<QStringList> &found) {
        if (asked != m_generation)
            return;
        m_tables.clear();
        for (int row = 0; row < found.size(); ++row) {
            const QStringList &names = found[row];
            m_tables.append(names[2]);
            // What an open transaction has made is not in the catalog yet for this lookup, and keeps its number.
            setRow(row, {m_columns[row].name, names[0].isEmpty() ? typeName(row) : names[0], names[1],
                         names[3].isEmpty() ? item(row, 3)->text() : names[2] + '.' + names[3]});
        }
        resizeColumnsToContents();
        done();
    });
}

QString ColumnDetails::sourceTable(const QList<int> &columns) const
{
    const QString table = m_tables.value(columns.value(0));
    return std::ranges::all_of(columns, [&](int column) { return m_tables.value(column) == table; }) ? table
                                                                                                     : QString();
}

} // namespace Tusk
