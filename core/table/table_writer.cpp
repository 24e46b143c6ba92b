#include "core/table/table_writer.h"

#include "core/table/table_layout.h"
#include "protocol/base/text.h"

namespace Tusk {
namespace {

constexpr size_t PieceSize = 64 << 10;

std::unique_ptr<TableWriter::Layout> layoutFor(TableFormat format, const QString &target)
{
    switch (format) {
    case TableFormat::Aligned: break;
    case TableFormat::Csv: return delimitedLayout(',', false);
    case TableFormat::SpreadsheetCsv: return delimitedLayout(',', true);
    case TableFormat::Tsv: return delimitedLayout('\t', true);
    case TableFormat::JsonLines: return jsonLinesLayout();
    case TableFormat::Markdown: return markdownLayout();
    case TableFormat::Insert: return insertLayout(target);
    }
    return alignedLayout();
}

} // namespace

bool isNumericType(quint32 oid)
{
    static const QList<quint32> types = {20, 21, 23, 26, 700, 701, 1700};
    return types.contains(oid);
}

QList<TableColumn> TableColumn::fromNames(const QStringList &names)
{
    QList<TableColumn> columns;
    for (const QString &name : names)
        columns.append({name});
    return columns;
}

QList<TableColumn> TableColumn::fromServer(const QList<Backend::ColumnDescription> &columns)
{
    QList<TableColumn> converted;
    for (const Backend::ColumnDescription &column : columns)
        converted.append({column.name, isNumericType(column.type)});
    return converted;
}

TableWriter::TableWriter(TableFormat format, ByteOutput output, const QString &target)
    : m_layout(layoutFor(format, target)), m_output(std::move(output))
{}

TableWriter::~TableWriter() = default;

void TableWriter::begin(const QList<TableColumn> &columns)
{
    m_layout->columns = columns;
    m_layout->header(m_text);
}

Status TableWriter::row(std::span<const Backend::RawValue> values)
{
    TUSK_CHECK(m_layout->row(m_text, values));
    return m_text.size() < PieceSize ? Status() : flush();
}

Status TableWriter::row(const TextRow &values)
{
    QByteArrayList utf8;
    std::vector<Backend::RawValue> views;
    for (const std::optional<QString> &value : values)
        views.push_back(value ? Backend::RawValue(viewOf(utf8.emplace_back(value->toUtf8()))) : std::nullopt);
    return row(views);
}

Status TableWriter::flush()
{
    m_layout->release(m_text);
    Status written = m_text.size() > 0 ? m_output(m_text.view()) : Status();
    m_text.clear();
    return written;
}

Status TableWriter::end()
{
    m_layout->footer(m_text);
    return flush();
}

Status TableWriter::write(const QList<TableColumn> &columns, const QList<TextRow> &rows)
{
    begin(columns);
    for (const TextRow &values : rows)
        TUSK_CHECK(row(values));
    return end();
}

} // namespace Tusk
