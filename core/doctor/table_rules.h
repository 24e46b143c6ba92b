#pragma once

#include "core/schema/schema.h"

namespace Tusk::Doctor {

/// What a table demands of the rows that are written to it, beyond its columns' types.
struct TableRules
{
    struct Unique
    {
        QString name;
        QStringList terms;     ///< Columns or expressions, as SQL.
        QStringList operators; ///< Each term's equality.
        QString predicate;
        bool areNullsEqual = false;
        QString dropSql;
        QStringList columns; ///< All that it reads.
    };

    struct Check
    {
        QString name; ///< Empty for the demand that some partition takes the row.
        QString condition;
        QStringList columns;
        QString dropSql;
    };

    /// With those of its partitions.
    static Result<TableRules> read(Connection &connection, const Schema::Table &table, const Context &context);

    QList<Unique> uniques;
    QList<Check> checks;
};

} // namespace Tusk::Doctor
