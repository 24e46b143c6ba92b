#pragma once

#include "core/schema/schema.h"

// What publications send, worked out as the server does. The pointers here lead into the Schema.
namespace Tusk {

/// The table whose name, row filter and column list the publication uses for this table's changes; null for none.
const Schema::Table *publishedAs(const Schema &schema, const Schema::Publication &publication,
                                 const Schema::Table &table);

/// A table as a subscriber to some publications receives it.
struct SentTable
{
    const Schema::Table *table = nullptr;
    QStringList publications;
    QStringList columns;
    bool hasColumnList = false;
    bool hasFilter = false;
    QString filter; ///< Empty if a lock hid it.
    QStringList filterColumns;
    bool inserts = false;
    bool updates = false;
    bool deletes = false;

    bool sendsEveryOperation() const { return inserts && updates && deletes; }
};

/// By Table::sqlName().
QMap<QString, SentTable> sentTables(const Schema &schema, const QStringList &publications);
/// The whole table, as if it were published with no filter or list.
SentTable wholeTable(const Schema::Table &table);

} // namespace Tusk
