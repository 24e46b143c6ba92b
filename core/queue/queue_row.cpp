#include "core/queue/queue_row.h"

#include <QHashFunctions>

#include <charconv>
#include <simdjson.h>

namespace Tusk {

std::optional<Timestamp> parseJsonTimestamp(std::string_view text)
{
    // Qt's parser drops the microseconds, which tell transactions apart.
    const auto number = [&text](size_t at, size_t digits) {
        int value = 0;
        if (at + digits <= text.size())
            std::from_chars(text.data() + at, text.data() + at + digits, value);
        return qint64(value);
    };
    const auto seconds = [&](size_t at) { return number(at, 2) * 3600 + number(at + 3, 2) * 60 + number(at + 6, 2); };
    constexpr size_t FractionAt = 20;
    const QDate day(int(number(0, 4)), int(number(5, 2)), int(number(8, 2)));
    if (text.size() < FractionAt - 1 || !day.isValid())
        return std::nullopt;

    const size_t zoneAt = std::min(text.find_first_of("+-", FractionAt - 1), text.size());
    const qint64 offset = zoneAt == text.size() ? 0 : seconds(zoneAt + 1) * (text[zoneAt] == '-' ? -1 : 1);
    qint64 micros = QDate(2000, 1, 1).daysTo(day) * 86400 + seconds(11) - offset;
    for (size_t at = FractionAt; at < FractionAt + 6; ++at)
        micros = micros * 10 + (at < zoneAt ? number(at, 1) : 0);
    return Timestamp{micros};
}

std::optional<QueueRow> QueueRow::parse(std::string_view json)
{
    thread_local simdjson::ondemand::parser parser;
    const simdjson::padded_string padded(json);
    std::optional<Timestamp> createdAt;
    std::string_view id;
    std::string_view data;
    try {
        simdjson::ondemand::document document = parser.iterate(padded);
        for (simdjson::ondemand::field field : document.get_object()) {
            const simdjson::ondemand::raw_json_string name = field.key();
            const std::string_view value = simdjson::to_json_string(field.value());
            if (name == "created_at")
                createdAt = parseJsonTimestamp(value.substr(1, value.size() - 2));
            else if (name == "id" && value != "null")
                id = value;
            else if (name == "data")
                data = value;
        }
    } catch (const simdjson::simdjson_error &) {
        return std::nullopt;
    }
    if (!createdAt)
        return std::nullopt;
    const std::string_view identity = id.empty() ? data : id;
    const size_t key = qHashMulti(0, createdAt->micros, std::hash<std::string_view>()(identity));
    return QueueRow{identity.empty() ? 0 : key, *createdAt, !id.empty(), !data.empty()};
}

} // namespace Tusk
