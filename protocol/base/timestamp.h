#pragma once

#include <QDateTime>

#include <compare>

namespace Tusk {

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
    QDateTime toDateTime() const { return QDateTime::fromMSecsSinceEpoch(unixMillis(), Qt::UTC); }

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
