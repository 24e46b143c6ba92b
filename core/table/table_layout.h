#pragma once

#include "core/table/table_writer.h"

namespace Tusk {

/// How one TableFormat spells a table.
class TableWriter::Layout
{
public:
    virtual ~Layout() = default;

    virtual void header(TextBuffer &out) = 0;
    virtual Status row(TextBuffer &out, std::span<const Backend::RawValue> values) = 0;
    /// Writes whatever was held back.
    virtual void release(TextBuffer &) {}
    virtual void footer(TextBuffer &) {}

    QList<TableColumn> columns;
};

std::unique_ptr<TableWriter::Layout> alignedLayout();
std::unique_ptr<TableWriter::Layout> delimitedLayout(char separator, bool guardsFormulas);
std::unique_ptr<TableWriter::Layout> jsonLinesLayout();
std::unique_ptr<TableWriter::Layout> markdownLayout();
std::unique_ptr<TableWriter::Layout> insertLayout(const QString &target);

} // namespace Tusk
