#include "core/event/event_format.h"

#include "core/event/event_text.h"
#include "core/event/json_lines_format.h"
#include "core/text/escaping.h"

namespace Tusk {
namespace {

class TextFormat : public EventFormat
{
public:
    Status write(const Record &, const Event &event, TextBuffer &out) override
    {
        const auto column = [&out](size_t width, auto writeText) {
            const size_t end = out.size() + width;
            writeText();
            do
                out << ' ';
            while (out.size() < end);
        };
        column(28, [&] { event.time ? out.write(event.time) : out << '-'; });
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
        // The events of one message lie side by side, and the message is written for the first alone.
        const bool sameMessage = &event == m_nextOfMessage && record.payload.data() == m_payload;
        m_nextOfMessage = &event + 1;
        m_payload = record.payload.data();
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
    const Event *m_nextOfMessage = nullptr;
    const char *m_payload = nullptr;
};

class NoFormat : public EventFormat
{
public:
    Status write(const Record &, const Event &, TextBuffer &) override { return {}; }
};

template <typename Format>
std::unique_ptr<EventFormat> makeFormat()
{
    return std::make_unique<Format>();
}

constexpr std::pair<const char *, std::unique_ptr<EventFormat> (*)()> EventFormats[] = {
    {"text", makeFormat<TextFormat>},
    {"jsonl", makeFormat<JsonLinesFormat>},
    {"raw", makeFormat<RawFormat>},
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
