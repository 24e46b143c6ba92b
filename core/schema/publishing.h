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
    /// The filter joins those of all publications, as the initial copy does. These of insert, update and delete go by
    /// only some of them, and so may be sent for fewer rows.
    QStringList narrowerOperations;

    bool sendsEveryOperation() const { return inserts && updates && deletes; }
};

/// By Table::sqlName().
QMap<QString, SentTable> sentTables(const Schema &schema, const QStringList &publications);
/// The columns that one publication sends of a table that it publishes under the table's own name.
QStringList columnsSentBy(const Schema::Publication &publication, const Schema::Table &table);
/// The whole table, as if it were published with no filter or list.
SentTable wholeTable(const Schema::Table &table);

} // namespace Tusk
