#include "app/cli/table_output.h"

#include "app/cli/console.h"
#include "core/text/escaping.h"
#include "platform/io.h"

namespace Tusk {

void TableOutput::declare(Arguments &arguments)
{
    arguments.option("--format", m_format, tr("How to print rows (table)")).choices({"table", "csv", "jsonl"});
}

TableFormat TableOutput::format() const
{
    return m_format == "csv" ? TableFormat::Csv : m_format == "jsonl" ? TableFormat::JsonLines : TableFormat::Aligned;
}

Status TableOutput::print(const QList<TableColumn> &columns, const QList<TextRow> &rows) const
{
    return TableWriter(format(), destination()).write(columns, rows);
}

ByteOutput TableOutput::destination()
{
    if (!Platform::outputIsTerminal())
        return writeOutput;
    return [](std::string_view bytes) {
        TextBuffer harmless;
        for (size_t end = 0; (end = bytes.find_first_of("\n\t")) != bytes.npos; bytes.remove_prefix(end + 1)) {
            appendPrintable(harmless, bytes.substr(0, end));
            harmless << bytes[end];
        }
        appendPrintable(harmless, bytes);
        return writeOutput(harmless.view());
    };
}

} // namespace Tusk
