#include "core/query/type_lookups.h"

namespace Tusk {

Statement columnOriginsLookup(const QList<Backend::ColumnDescription> &columns)
{
    QStringList described;
    for (const Backend::ColumnDescription &column : columns)
        described.append(QString("[%1,%2,%3,%4]")
                             .arg(column.type)
                             .arg(column.typeModifier)
                             .arg(column.table)
                             .arg(column.tableColumn));
    return Statement::withText(R"sql(
        SELECT format_type(t.oid, NULL), substring(format_type(t.oid, nullif((d->>1)::int, -1)) FROM '\((.*)\)'),
               quote_ident(n.nspname) || '.' || quote_ident(c.relname), quote_ident(a.attname)
        FROM json_array_elements($1) WITH ORDINALITY AS described (d, place)
        LEFT JOIN pg_type t ON t.oid = (d->>0)::oid
        LEFT JOIN pg_class c ON c.oid = (d->>2)::oid
        LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
        LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = (d->>3)::int
        ORDER BY place)sql",
                               {'[' + described.join(',') + ']'});
}

Statement parameterTypesLookup()
{
    return {"SELECT format_type(oid, NULL), oid FROM pg_type t WHERE typtype NOT IN ('c', 'p') AND NOT EXISTS "
            "(SELECT FROM pg_type e WHERE e.oid = t.typelem AND e.typtype IN ('c', 'p')) ORDER BY 1 LIMIT 5000"};
}

} // namespace Tusk
