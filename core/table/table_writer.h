#pragma once

#include "core/text/text_buffer.h"
#include "protocol/wire/backend.h"

#include <functional>
#include <span>

namespace Tusk {

enum class TableFormat {
    Aligned,        ///< For people; harmless to a terminal.
    Csv,            ///< As `psql --csv` writes it.
    SpreadsheetCsv, ///< The same, but text that a spreadsheet would run as a formula gets a leading apostrophe.
    Tsv,            ///< For pasting into a spreadsheet, with the same guard.
    JsonLines,      ///< An object a row; a value is a string or null.
    Markdown,
    Insert,
};

struct TableColumn
{
    QString name;
    bool isNumeric = false;

    static QList<TableColumn> fromNames(const QStringList &names);
    static QList<TableColumn> fromServer(const QList<Backend::ColumnDescription> &columns);
};

/// A row whose values are at hand as text. No value is NULL.
using TextRow = QList<std::optional<QString>>;
using ByteOutput = std::function<Status(std::string_view)>;

/// Formats tables a row at a time, and hands the text on in large pieces that end with a row.
class TableWriter
{
public:
    class Layout;

    /// `target` is the quoted name of the table that Insert writes to.
    TableWriter(TableFormat format, ByteOutput output, const QString &target = {});
    ~TableWriter();

    void begin(const QList<TableColumn> &columns);
    Status row(std::span<const Backend::RawValue> values);
    Status row(const TextRow &values);
    /// Hands on all that it has. In an Aligned table that settles the widths of the columns.
    Status flush();
    /// Ends the table; another may begin.
    Status end();

    /// One whole table.
    Status write(const QList<TableColumn> &columns, const QList<TextRow> &rows);

private:
    std::unique_ptr<Layout> m_layout;
    ByteOutput m_output;
    TextBuffer m_text;
};

/// Integers, floats, numeric and oid.
bool isNumericType(quint32 oid);

} // namespace Tusk
