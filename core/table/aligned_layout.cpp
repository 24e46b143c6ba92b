#include "core/table/table_layout.h"
#include "core/text/escaping.h"
#include "protocol/base/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace Tusk {
namespace {

size_t terminalWidth(std::string_view text)
{
    size_t width = 0;
    for (size_t at = 0; at < text.size();) {
        UChar32 code = 0;
        U8_NEXT(text.data(), at, text.size(), code);
        if (code < 0x300) {
            ++width;
        } else if (!(U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK))) {
            const int kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
            width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
        }
    }
    return width;
}

/// Takes the widths from the first rows, so that memory stays bounded. A wider value later on sticks out, whole.
class AlignedLayout : public TableWriter::Layout
{
public:
    void header(TextBuffer &) override
    {
        m_widths.assign(columns.size(), 0);
        m_settled = false;
        m_heldBytes = 0;
        Line &names = m_held.emplace_back();
        for (const TableColumn &column : columns)
            names.push_back(printable(viewOf(column.name.toUtf8())));
    }

    Status row(TextBuffer &out, std::span<const Backend::RawValue> values) override
    {
        Line &line = m_held.emplace_back();
        for (const Backend::RawValue &value : values)
            m_heldBytes += line.emplace_back(value ? printable(*value) : "∅").size();
        if (m_settled || m_held.size() > 1000 || m_heldBytes > (1 << 20))
            writeHeld(out);
        return {};
    }

    void release(TextBuffer &out) override
    {
        if (m_held.size() > 1)
            writeHeld(out);
    }

    void footer(TextBuffer &out) override { writeHeld(out); }

private:
    using Line = std::vector<std::string>;

    std::string printable(std::string_view text)
    {
        m_scratch.clear();
        appendPrintable(m_scratch, text);
        return std::string(m_scratch.view());
    }

    void writeHeld(TextBuffer &out)
    {
        if (!std::exchange(m_settled, true) && !m_held.empty())
            settle();
        for (const Line &line : std::exchange(m_held, {}))
            writeLine(out, line);
    }

    void settle()
    {
        constexpr size_t WidestPadding = 200;
        for (const Line &line : m_held) {
            for (size_t column = 0; column < line.size(); ++column)
                m_widths[column] = std::max(m_widths[column], std::min(terminalWidth(line[column]), WidestPadding));
        }
        Line rule;
        for (const size_t width : m_widths)
            rule.emplace_back(width, '-');
        m_held.insert(m_held.begin() + 1, rule);
    }

    void writeLine(TextBuffer &out, const Line &line) const
    {
        for (size_t column = 0; column < line.size(); ++column) {
            const std::string padding(m_widths[column] - std::min(terminalWidth(line[column]), m_widths[column]), ' ');
            if (column > 0)
                out << "  ";
            if (columns[qsizetype(column)].isNumeric)
                out << padding << line[column];
            else
                out << line[column] << (column + 1 < line.size() ? padding : "");
        }
        out << '\n';
    }

    std::vector<Line> m_held;
    std::vector<size_t> m_widths;
    size_t m_heldBytes = 0;
    bool m_settled = false;
    TextBuffer m_scratch;
};

} // namespace

std::unique_ptr<TableWriter::Layout> alignedLayout()
{
    return std::make_unique<AlignedLayout>();
}

} // namespace Tusk
