#include "core/text/moment.h"

#include "core/text/units.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

std::unexpected<Error> notAMoment(const QString &text)
{
    return fail(Error::Kind::Input, tr("\"%1\" is not a date or time.").arg(text),
                tr("Write it as 2027-01-02, 2027-01-02 14:05 or 2027-01-02T14:05:00Z."));
}

Result<QDate> parseDay(const QString &text, const QTimeZone &zone)
{
    if (text == "today" || text == "yesterday")
        return QDateTime::currentDateTimeUtc().toTimeZone(zone).date().addDays(text == "today" ? 0 : -1);

    static const QRegularExpression separators("[-/., ]+");
    const QString spaced = text.split(separators, Qt::SkipEmptyParts).join(' ');
    QList<QDate> readings;
    for (const char *format :
         {"yyyy M d", "yyyyMMdd", "d M yyyy", "M d yyyy", "d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"}) {
        const QDate day = QLocale::c().toDate(spaced, format);
        if (day.isValid() && !readings.contains(day))
            readings.append(day);
    }
    if (readings.size() > 1)
        return fail(
            Error::Kind::Input, tr("The date \"%1\" is ambiguous: the day or the month may come first.").arg(text),
            tr("Write it as %1 or %2.").arg(readings[0].toString(Qt::ISODate), readings[1].toString(Qt::ISODate)));
    if (readings.isEmpty())
        return notAMoment(text);
    return readings.first();
}

/// Around a change of the clocks, a local time comes twice or not at all.
Result<Timestamp> resolveLocalTime(const QString &text, QDate day, QTime time, const QTimeZone &zone)
{
    const QDateTime asUtc(day, time, UtcZone);
    QList<QDateTime> readings;
    for (const int days : {-1, 1}) {
        const int offset = zone.offsetFromUtc(asUtc.addDays(days));
        const QDateTime reading = asUtc.addSecs(-offset);
        if (zone.offsetFromUtc(reading) == offset && !readings.contains(reading))
            readings.append(reading);
    }
    if (readings.size() != 1)
        return fail(Error::Kind::Input,
                    tr("The time \"%1\" is ambiguous: the clocks changed then in %2.").arg(text, QString(zone.id())),
                    tr("Add its offset, such as +01:00."));
    return Timestamp::fromDateTime(readings.first());
}

} // namespace

Result<Moment> parseMoment(const QString &text, const QTimeZone &zone)
{
    const QString typed = text.simplified().toLower();
    if (typed == "now" || typed.endsWith(" ago")) {
        TUSK_TRY(age, parseDuration(typed == "now" ? "0" : typed.chopped(4)));
        const Timestamp time{Timestamp::now().micros - age.count() * 1000};
        return Moment{time, time};
    }

    static const QRegularExpression parts(
        R"(^(?<day>.+?)(?:[t ](?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)? ?(?<half>[ap]m)?)"
        R"( ?(?:(?<sign>[-+])(?<hours>0\d|1[0-4]):?(?<minutes>[0-5]\d)?)?)? ?(?<utc>z|utc|gmt)?$)");
    const QRegularExpressionMatch match = parts.match(typed);
    const auto number = [&](const char *name) { return match.captured(name).toInt(); };
    const auto has = [&](const char *name) { return !match.captured(name).isEmpty(); };
    const int offset = (number("hours") * 3600 + number("minutes") * 60) * (match.captured("sign") == "-" ? -1 : 1);
    const QTimeZone ownZone = has("sign") || has("utc") ? QTimeZone(offset) : zone;

    TUSK_TRY(day, parseDay(match.captured("day"), ownZone));
    if (!has("hour"))
        return Moment{Timestamp::fromDateTime(day.startOfDay(ownZone)),
                      {Timestamp::fromDateTime(day.addDays(1).startOfDay(ownZone)).micros - 1}};

    const int hour = has("half") ? number("hour") % 12 + (match.captured("half") == "pm" ? 12 : 0) : number("hour");
    const QTime clock(hour, number("minute"), number("second"));
    if (!clock.isValid() || (has("half") && number("hour") > 12))
        return notAMoment(text);
    TUSK_TRY(time, resolveLocalTime(text, day, clock, ownZone));
    time.micros += match.captured("fraction").leftJustified(6, '0', true).toInt();
    return Moment{time, time};
}

} // namespace Tusk
