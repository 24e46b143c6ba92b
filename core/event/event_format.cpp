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

struct KnownFormat
{
    const char *name;
    std::unique_ptr<EventFormat> (*make)();
    const char *title = nullptr; ///< With none, only the command line has it.
    const char *extension = nullptr;
    bool needsChanges = false;
};

constexpr KnownFormat EventFormats[] = {
    {"text", makeFormat<TextFormat>},
    {"jsonl", makeFormat<JsonLinesFormat>, QT_TR_NOOP("JSON lines"), "jsonl"},
    {"raw", makeFormat<RawFormat>},
    {"csv", makeFormat<CsvFormat>, QT_TR_NOOP("CSV"), "csv"},
    {"sql", makeFormat<SqlFormat, SqlDirection::Replay>, QT_TR_NOOP("SQL that replays the changes"), "sql", true},
    {"undo-sql", makeFormat<SqlFormat, SqlDirection::Undo>, QT_TR_NOOP("SQL that undoes the changes"), "sql", true},
    {"none", makeFormat<NoFormat>},
};

} // namespace

std::unique_ptr<EventFormat> EventFormat::create(const QString &name)
{
    for (const KnownFormat &format : EventFormats) {
        if (name == QLatin1String(format.name))
            return format.make();
    }
    return nullptr;
}

QStringList EventFormat::names()
{
    QStringList names;
    for (const KnownFormat &format : EventFormats)
        names.append(format.name);
    return names;
}

QList<EventFormat::Offer> EventFormat::offers(bool forChanges)
{
    QList<Offer> offers;
    for (const KnownFormat &format : EventFormats) {
        const QString extension = format.extension;
        if (format.title && (forChanges || !format.needsChanges))
            offers.append({format.name, tr(format.title), tr("%1 files (*.%2)").arg(extension.toUpper(), extension)});
    }
    return offers;
}

} // namespace Tusk
