#pragma once

#include "core/query/row_store.h"
#include "core/table/table_writer.h"
#include "protocol/base/context.h"

namespace Tusk {

struct CellPosition
{
    qint64 row = 0;
    int column = -1;
};

/// The next cell after `after` that holds the text, ignoring case, and going round at the end.
Result<std::optional<CellPosition>> findCell(const RowStorePtr &rows, const QString &text, CellPosition after,
                                             const Context &context);

/// A part of a result: these columns of these rows.
struct RowSelection
{
    static RowSelection all(const RowStore &rows);

    QList<std::pair<qint64, qint64>> rows; ///< First and last. They may overlap, and come in any order.
    QList<int> columns;
};

constexpr qint64 LargestClipboardText = 64 << 20;

/// For the clipboard. `target` is the table that INSERT statements name.
Result<QString> formatRows(const RowStorePtr &rows, const RowSelection &selection, TableFormat format,
                           const QString &target, const Context &context);
/// Replaces the file only once every row is written.
Status exportRows(const RowStorePtr &rows, TableFormat format, const QString &path, const Context &context);
/// The first `limit` rows, with NULL as empty text.
QList<QStringList> rowsAsText(const RowStorePtr &rows, qint64 limit = INT_MAX);

} // namespace Tusk
