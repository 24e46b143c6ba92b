#include "core/export/csv_format.h"

#include "core/table/delimited_text.h"
#include "core/text/escaping.h"

namespace Tusk {
namespace {

void appendField(TextBuffer &out, std::string_view text)
{
    appendSpreadsheetField(out << ',', text);
}

void addToList(TextBuffer &list, std::string_view name)
{
    (list.size() > 0 ? list << ", " : list) << name;
}

} // namespace

CsvFormat::CsvFormat(const QStringList &columns)
{
    for (const QString &column : columns)
        m_columns.push_back(column.toStdString());
}

void CsvFormat::begin(const SourceInfo &, TextBuffer &out)
{
    writeHeader(out);
}

void CsvFormat::writeHeader(TextBuffer &out)
{
    if (std::exchange(m_hasHeader, true))
        return;
    out << "kind,lsn,xid,time,schema,table";
    for (const std::string &column : m_columns)
        appendField(out, column);
    out << (m_columns.empty() ? ",before,after,unchanged,prefix,channel,pid,payload,recovered\n" : ",not_sent\n");
}

Status CsvFormat::write(const Record &record, const Event &event, TextBuffer &out)
{
    writeHeader(out);
    if (!m_columns.empty() && !event.is(RowKinds | kindMask(EventKind::Truncate, EventKind::Gap)))
        return {};
    // A truncate has a line for each of its tables.
    for (const Relation *relation : event.truncated.empty() ? std::span(&event.relation, 1) : event.truncated) {
        out << kindName(event.kind) << ',';
        (event.lsn ? out.write(event.lsn) : out) << ',';
        (event.xid ? out.number(event.xid) : out) << ',';
        if (const Timestamp time = timeOf(record, event))
            out.write(time);
        appendField(out, relation ? relation->schema : std::string_view());
        appendField(out, relation ? relation->name : std::string_view());
        m_names.clear();
        if (!m_columns.empty()) {
            writeColumns(event, out);
            continue;
        }
        writeRowAsJson(event, event.before, out);
        writeRowAsJson(event, event.after, out);
        appendField(out, m_names.view());
        appendField(out, event.kind == EventKind::Message ? event.name : "");
        appendField(out, event.kind == EventKind::Notify ? event.name : "");
        out << ',';
        if (event.kind == EventKind::Notify && event.id != 0)
            out.number(event.id);
        m_field.clear();
        if (!isUtf8(event.content))
            appendHex(m_field << "\\x", event.content);
        else if (event.kind != EventKind::Type)
            m_field << event.content;
        appendField(out, m_field.view());
        out << (event.recovered ? ",true\n" : ",\n");
    }
    return {};
}

void CsvFormat::writeColumns(const Event &event, TextBuffer &out)
{
    const std::span<const Cell> cells = event.after.empty() ? event.before : event.after;
    for (const std::string &name : m_columns) {
        Cell cell;
        for (size_t index = 0; index < cells.size(); ++index)
            cell = event.relation->columns[index].name == name ? cells[index] : cell;
        if (cell.state == Cell::Value && cell.text.empty())
            out << ",\"\""; // As COPY tells it from NULL.
        else
            appendField(out, cell.text);
        if (!cell.isKnown() && event.is(RowKinds))
            addToList(m_names, name);
    }
    appendField(out, m_names.view());
    out << '\n';
}

void CsvFormat::writeRowAsJson(const Event &event, std::span<const Cell> cells, TextBuffer &out)
{
    m_field.clear();
    for (size_t index = 0; index < cells.size(); ++index) {
        const std::string &name = event.relation->columns[index].name;
        if (cells[index].state == Cell::Unchanged)
            addToList(m_names, name);
        if (!cells[index].isKnown())
            continue;
        appendJsonString(m_field << (m_field.size() == 0 ? '{' : ','), name);
        if (cells[index].state == Cell::Null)
            m_field << ":null";
        else
            appendJsonString(m_field << ':', cells[index].text);
    }
    appendField(out, (m_field.size() > 0 ? m_field << '}' : m_field).view());
}

} // namespace Tusk
