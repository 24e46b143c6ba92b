#include "core/query/row_tools.h"

#include "core/text/units.h"
#include "core/text/whole_file.h"
#include "protocol/base/text.h"

#include <QSaveFile>

#include <re2/re2.h>

namespace Tusk {
namespace {

Status writeRows(const RowStorePtr &rows, RowSelection selection, TableWriter writer, const Context &context)
{
    QList<Backend::ColumnDescription> columns;
    for (const int column : std::as_const(selection.columns))
        columns.append(rows->columns()[column]);
    writer.begin(TableColumn::fromServer(columns));

    std::ranges::sort(selection.rows);
    RowReader reader(rows);
    std::vector<Backend::RawValue> chosen(columns.size());
    qint64 row = 0;
    for (const auto &[first, last] : std::as_const(selection.rows)) {
        for (row = std::max(row, first); row <= last; ++row) {
            TUSK_CHECK(context.check());
            TUSK_TRY(values, reader.whole(row));
            std::ranges::transform(std::as_const(selection.columns), chosen.begin(),
                                   [&](int column) { return values[column]; });
            TUSK_CHECK(writer.row(chosen));
        }
    }
    return writer.end();
}

} // namespace

Result<std::optional<CellPosition>> findCell(const RowStorePtr &rows, const QString &text, CellPosition after,
                                             const Context &context)
{
    RE2::Options options(RE2::Quiet);
    options.set_literal(true);
    options.set_case_sensitive(false);
    const RE2 pattern(text.toStdString(), options);

    RowReader reader(rows);
    const qint64 count = rows->rowCount();
    for (qint64 step = 0; step <= count && count > 0; ++step) {
        TUSK_CHECK(context.check());
        const qint64 row = (after.row + step) % count;
        TUSK_TRY(values, reader.whole(row));
        for (int column = step == 0 ? after.column + 1 : 0; column < std::ssize(values); ++column) {
            if (values[column] && RE2::PartialMatch({values[column]->data(), values[column]->size()}, pattern))
                return CellPosition{row, column};
        }
    }
    return std::nullopt;
}

RowSelection RowSelection::all(const RowStore &rows)
{
    RowSelection selection{{{0, rows.rowCount() - 1}}, QList<int>(rows.columns().size())};
    std::iota(selection.columns.begin(), selection.columns.end(), 0);
    return selection;
}

Result<QString> formatRows(const RowStorePtr &rows, const RowSelection &selection, TableFormat format,
                           const QString &target, const Context &context)
{
    std::string text;
    const auto gather = [&text](std::string_view piece) -> Status {
        if (std::ssize(text) + std::ssize(piece) > LargestClipboardText)
            return fail(Error::Kind::Refused,
                        tr("That is over the limit of %1 for the clipboard.").arg(formatBytes(LargestClipboardText)),
                        tr("Export it to a file instead."));
        text += piece;
        return {};
    };
    TUSK_CHECK(writeRows(rows, selection, TableWriter(format, gather, target), context));
    return toQString(text);
}

Status exportRows(const RowStorePtr &rows, TableFormat format, const QString &path, const Context &context)
{
    QSaveFile file(path);
    const auto check = [&file](bool worked) -> Status {
        if (!worked)
            return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(file.fileName(), file.errorString()));
        return {};
    };
    const auto write = [&](std::string_view piece) {
        return check(file.write(piece.data(), qint64(piece.size())) >= 0);
    };
    TUSK_CHECK(check(file.open(QFile::WriteOnly)));
    TUSK_CHECK(writeRows(rows, RowSelection::all(*rows), TableWriter(format, write), context));
    return check(commitWhole(file));
}

QList<QStringList> rowsAsText(const RowStorePtr &rows, qint64 limit)
{
    QList<QStringList> texts;
    RowReader reader(rows);
    for (qint64 row = 0; row < std::min(rows->rowCount(), limit); ++row) {
        QStringList &values = texts.emplace_back();
        const RowStore::Values stored = reader.whole(row).value_or(RowStore::Values());
        for (const Backend::RawValue &value : stored)
            values.append(toQString(value.value_or("")));
        values.resize(rows->columns().size());
    }
    return texts;
}

} // namespace Tusk
