#include "protocol/replication/time_text.h"

#include "protocol/replication/text_scanner.h"

namespace Tusk {
namespace {

constexpr qint64 MicrosPerSecond = 1'000'000;

qint64 readClock(TextScanner &in)
{
    const int hour = in.number<quint8>();
    const int minute = in.accept(":") ? in.number<quint8>() : 0;
    const int second = in.accept(":") ? in.number<quint8>() : 0;
    qint64 micros = ((hour * 60 + minute) * 60 + second) * MicrosPerSecond;
    if (in.accept(".")) {
        for (qint64 unit = MicrosPerSecond / 10; in.peek() >= '0' && in.peek() <= '9'; unit /= 10)
            micros += (in.take(1).front() - '0') * unit;
    }
    return micros;
}

} // namespace

std::optional<Timestamp> parseServerTime(std::string_view text)
{
    constexpr qint64 JulianDayOf2000 = 2'451'545;
    TextScanner in(text);
    const int year = in.number<quint16>();
    in.expect("-");
    const int month = in.number<quint8>();
    in.expect("-");
    const QDate date(year, month, in.number<quint8>());
    if (!date.isValid())
        return std::nullopt;
    Timestamp time{(date.toJulianDay() - JulianDayOf2000) * 86'400 * MicrosPerSecond};
    time.micros += in.accept(" ") ? readClock(in) : 0;
    time.micros += in.accept("+") ? -readClock(in) : in.accept("-") ? readClock(in) : 0;
    return in.atEnd() && !in.failed() ? std::optional(time) : std::nullopt;
}

} // namespace Tusk
