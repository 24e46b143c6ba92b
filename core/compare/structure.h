#pragma once

#include "core/schema/publishing.h"

namespace Tusk {

/// A way in which the subscriber's table is not built like the publisher's.
struct StructureDifference
{
    enum Kind { MissingTable, MissingColumn, Type, NotNull, RequiredColumn, Key };

    /// "missing-column".
    QString kindName() const;

    Kind kind = MissingTable;
    QString column;
    QString summary;
    QString repair; ///< SQL for the subscriber; may be empty.
};

/// `target` is null if the subscriber has no such table. Order, and extra columns that may stay empty, do not count.
QList<StructureDifference> compareStructure(const SentTable &sent, const Schema::Table *target);

QString createTableSql(const SentTable &sent);
QString addColumnSql(const Schema::Table &target, const QString &column, const QString &type);
/// `change` is what follows ALTER COLUMN name.
QString alterColumnSql(const Schema::Table &target, const QString &column, const QString &change);

} // namespace Tusk
