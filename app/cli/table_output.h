#pragma once

#include "app/options/arguments.h"
#include "core/table/table_writer.h"

namespace Tusk {

/// The --format option of a command that prints tables, and the printing.
class TableOutput
{
public:
    void declare(Arguments &arguments);
    TableFormat format() const;
    Status print(const QList<TableColumn> &columns, const QList<TextRow> &rows) const;

    /// Standard output: the exact bytes for a file or pipe, and with control characters made harmless for a terminal.
    static ByteOutput destination();

private:
    QString m_format = "table";
};

} // namespace Tusk
