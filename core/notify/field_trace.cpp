#include "core/notify/channel_activity.h"

#include <QRegularExpression>

#include <simdjson.h>

namespace Tusk {

FieldTrace::FieldTrace(CapturePtr capture, const QString &channel, const QStringList &path)
    : m_reader(std::move(capture)), m_channel(channel.toStdString())
{
    static const QRegularExpression subscript(R"(^\[(\d+)\]$)");
    for (QString step : path)
        m_pointer += '/' + step.replace('~', "~0").replace('/', "~1").replace(subscript, "\\1").toStdString();
}

void FieldTrace::advance()
{
    simdjson::ondemand::parser parser;
    std::string padded;
    const auto numberIn = [&](std::string_view payload) -> std::optional<double> {
        padded.assign(payload).reserve(payload.size() + simdjson::SIMDJSON_PADDING);
        simdjson::ondemand::document document;
        double number = 0;
        if (parser.iterate(std::string_view(padded), padded.capacity()).get(document) ||
            (m_pointer.empty() ? document.get_double().get(number) : document.at_pointer(m_pointer).get(number)))
            return std::nullopt;
        return number;
    };

    m_cursor.advance(m_reader, QDeadlineTimer(200), [&](const Record &, const Event &event) {
        if (event.kind == EventKind::Gap && !m_points.isEmpty() && !m_points.last().isGap())
            m_points.append(ChartPoint::gap(m_points.last().time));
        if (event.kind != EventKind::Notify || event.name != m_channel)
            return;
        if (const std::optional<double> number = numberIn(event.content))
            m_points.append({event.time.unixMillis(), *number});
    });

    // A queue's messages come in the order of their commits, not of their times.
    if (!std::ranges::is_sorted(m_points, {}, &ChartPoint::time))
        std::ranges::stable_sort(m_points, {}, &ChartPoint::time);
    constexpr qsizetype MostPoints = 40'000;
    if (m_points.size() > MostPoints)
        m_points = reduced(m_points, (m_points.last().time - m_points.first().time) / (MostPoints / 4));
}

} // namespace Tusk
