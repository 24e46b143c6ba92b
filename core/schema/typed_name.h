#pragma once

#include <QString>

#include <optional>

namespace Tusk {

/// What a name without quotes becomes. PostgreSQL folds only ASCII letters.
QString foldedName(QString name);
/// One name as SQL reads it: without its quotes, or else folded.
QString nameAsRead(const QString &typed);

/// `schema.table` or `table`. Each part is as it was typed, with any quotes.
struct TypedTableName
{
    static std::optional<TypedTableName> parse(const QString &text);

    QString schema;
    QString table;
};

} // namespace Tusk
