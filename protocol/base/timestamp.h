#pragma once

#include <QDateTime>
#include <QTimeZone>

#include <compare>

namespace Tusk {

// Qt 6.9 deprecates passing Qt::UTC, and 6.4 has no cheap replacement.
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
inline constexpr auto UtcZone = QTimeZone::UTC;
#else
inline constexpr auto UtcZone = Qt::UTC;
#endif

/// A moment as PostgreSQL counts it: microseconds since 2000-01-01 UTC. Zero means unknown.
struct Timestamp
{
    qint64 micros = 0;

    static constexpr qint64 UnixOffsetMicros = 946'684'800'000'000;

    static Timestamp now();
    static Timestamp fromUnixMicros(qint64 unixMicros) { return {unixMicros - UnixOffsetMicros}; }
    static Timestamp fromDateTime(const QDateTime &time) { return fromUnixMicros(time.toMSecsSinceEpoch() * 1000); }

    auto operator<=>(const Timestamp &) const = default;
    explicit operator bool() const { return micros != 0; }

    qint64 unixMillis() const { return micros / 1000 + UnixOffsetMicros / 1000; }
    QDateTime toDateTime() const { return QDateTime::fromMSecsSinceEpoch(unixMillis(), UtcZone); }

    static constexpr int MaxTextSize = 32;
    /// Writes `2027-01-02T14:02:11.204518Z` and returns the end.
    char *writeTo(char *out) const;
    QString toString() const;
};

/// A Timestamp taken apart, in UTC.
struct CivilTime
{
    explicit CivilTime(Timestamp time);

    QDate date;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int micro = 0;
};

} // namespace Tusk
