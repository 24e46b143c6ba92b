#include "core/event/event_format.h"

#include "core/event/event_text.h"
#include "core/event/json_lines_format.h"
#include "core/export/csv_format.h"
#include "core/export/sql_format.h"
#include "core/text/escaping.h"

namespace Tusk {
namespace {

class TextFormat : public EventFormat
{
public:
    Status write(const Record &record, const Event &event, TextBuffer &out) override
    {
        const auto column = [&out](size_t width, auto writeText) {
            const size_t end = out.size() + width;
            writeText();
            do
                out << ' ';
            while (out.size() < end);
        };
        column(28, [&] { timeOf(record, event) ? out.write(timeOf(record, event)) : out << '-'; });
        if (event.kind != EventKind::Notify) {
            column(12, [&] { event.lsn ? out.write(event.lsn) : out << '-'; });
            column(7, [&] { event.xid ? out.number(event.xid) : out << '-'; });
        }
        column(9, [&] { out << kindLabel(event.kind); });
        if (event.relation || event.is(kindMask(EventKind::Truncate, EventKind::Notify)))
            column(0, [&] { appendSubject(out, event); });
        appendSummary(out, event);
        out << '\n';
        return {};
    }
};

class RawFormat : public EventFormat
{
public:
    Status write(const Record &record, const Event &event, TextBuffer &out) override
    {
        // A message that holds many events is written for the first alone.
        const size_t offset = event.source.empty() ? 0 : event.source.data() - record.payload.data();
        const bool sameMessage = record.lsn == m_lsn && offset > m_offset;
        m_lsn = record.lsn;
        m_offset = event.source.empty() ? SIZE_MAX : offset;
        if (sameMessage)
            return {};
        out.write(record.lsn) << ' ';
        if (record.type == Record::Type::Gap || record.type == Record::Type::Superseded)
            out << kindName(event.kind);
        else
            appendHex(out, record.payload);
        out << '\n';
        return {};
    }

private:
    Lsn m_lsn;
    size_t m_offset = SIZE_MAX;
};

class NoFormat : public EventFormat
{
public:
    Status write(const Record &, const Event &, TextBuffer &) override { return {}; }
};

template <typename Format, auto... Arguments>
std::unique_ptr<EventFormat> makeFormat()
{
    return std::make_unique<Format>(Arguments...);
}

constexpr std::pair<const char *, std::unique_ptr<EventFormat> (*)()> EventFormats[] = {
    {"text", makeFormat<TextFormat>},
    {"jsonl", makeFormat<JsonLinesFormat>},
    {"raw", makeFormat<RawFormat>},
    {"csv", makeFormat<CsvFormat>},
    {"sql", makeFormat<SqlFormat, SqlDirection::Replay>},
    {"undo-sql", makeFormat<SqlFormat, SqlDirection::Undo>},
    {"none", makeFormat<NoFormat>},
};

} // namespace

std::unique_ptr<EventFormat> EventFormat::create(const QString &name)
{
    for (const auto &[known, make] : EventFormats) {
        if (name == QLatin1String(known))
            return make();
    }
    return nullptr;
}

QStringList EventFormat::names()
{
    QStringList names;
    for (const auto &format : EventFormats)
        names.append(format.first);
    return names;
}

} // namespace Tusk
