#include "protocol/base/timestamp.h"

#include <chrono>
#include <format>

namespace Tusk {

CivilTime::CivilTime(Timestamp time)
{
    constexpr qint64 DayMicros = 86'400'000'000;
    constexpr qint64 EpochJulianDay = 2'451'545;
    const bool borrowsDay = time.micros % DayMicros < 0;
    const qint64 rest = time.micros % DayMicros + (borrowsDay ? DayMicros : 0);
    date = QDate::fromJulianDay(EpochJulianDay + time.micros / DayMicros - (borrowsDay ? 1 : 0));
    hour = int(rest / 3'600'000'000);
    minute = int(rest / 60'000'000 % 60);
    second = int(rest / 1'000'000 % 60);
    micro = int(rest % 1'000'000);
}

Timestamp Timestamp::now()
{
    using namespace std::chrono;
    return fromUnixMicros(duration_cast<microseconds>(system_clock::now().time_since_epoch()).count());
}

char *Timestamp::writeTo(char *out) const
{
    const CivilTime time(*this);
    int year = 0;
    int month = 0;
    int day = 0;
    time.date.getDate(&year, &month, &day);
    // Every commit has a time, so this is on the hot path.
    const auto writeDigits = [&out](int number, int width, char after) {
        for (int place = width - 1; place >= 0; --place, number /= 10)
            out[place] = char('0' + number % 10);
        out[width] = after;
        out += width + 1;
    };
    if (year >= 1000 && year <= 9999)
        writeDigits(year, 4, '-');
    else
        out = std::format_to(out, "{:04}-", year);
    writeDigits(month, 2, '-');
    writeDigits(day, 2, 'T');
    writeDigits(time.hour, 2, ':');
    writeDigits(time.minute, 2, ':');
    writeDigits(time.second, 2, '.');
    writeDigits(time.micro, 6, 'Z');
    return out;
}

QString Timestamp::toString() const
{
    char text[MaxTextSize];
    return QString::fromLatin1(text, writeTo(text) - text);
}

} // namespace Tusk
