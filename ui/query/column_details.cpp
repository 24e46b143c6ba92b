#include "ui/query/column_details.h"

#include "core/query/result_cache.h"
#include "core/query/type_lookups.h"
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
    m_cache.lookUp(columnOriginsLookup(m_columns), this,
                   [this, done, asked = m_generation](const QList<QStringList> &found) {
                       if (asked != m_generation)
                           return;
                       m_tables.clear();
                       for (int row = 0; row < found.size(); ++row) {
                           const QStringList &names = found[row];
                           m_tables.append(names[2]);
                           // What an open transaction has made is not in the catalog yet for this lookup, and keeps its
                           // number.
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
