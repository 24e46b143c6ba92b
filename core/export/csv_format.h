#pragma once

#include "core/event/event_format.h"

namespace Tusk {

/// A line for each event. No field of it can run as a formula in a spreadsheet.
class CsvFormat final : public EventFormat
{
public:
    /// With no columns, the old and new row are each one field of JSON. With some, only row changes are written,
    /// with a field for each column: the new value, or for a delete the old one.
    explicit CsvFormat(const QStringList &columns = {});

    void begin(const SourceInfo &source, TextBuffer &out) override;
    Status write(const Record &record, const Event &event, TextBuffer &out) override;

private:
    void writeHeader(TextBuffer &out);
    void writeColumns(const Event &event, TextBuffer &out);
    void writeRowAsJson(const Event &event, std::span<const Cell> cells, TextBuffer &out);

    std::vector<std::string> m_columns;
    bool m_hasHeader = false;
    TextBuffer m_field;
    TextBuffer m_names;
};

} // namespace Tusk
