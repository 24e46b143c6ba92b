#include "core/query/sort_key.h"

#include "core/table/table_writer.h"
#include "protocol/base/lsn.h"
#include "protocol/base/text.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QtEndian>

#include <charconv>

namespace Tusk {
namespace {

enum TypeOid : quint32 {
    XidType = 28,
    CidrType = 650,
    MoneyType = 790,
    InetType = 869,
    DateType = 1082,
    TimestampType = 1114,
    TimestampTzType = 1184,
    IntervalType = 1186,
    LsnType = 3220,
    Xid8Type = 5069,
};

// A key's first byte.
enum Rank : char { MinusInfinity = 1, Negative, Zero, Ordinary, Infinity, NotANumber, AsText, Null };

std::string orderedBytes(qint64 number)
{
    const quint64 bytes = qToBigEndian(quint64(number) ^ (1ULL << 63));
    return {reinterpret_cast<const char *>(&bytes), sizeof bytes};
}

std::string numberKey(std::string_view text)
{
    if (text == "NaN")
        return {NotANumber};
    const size_t exponentAt = std::min(text.find('e'), text.size());
    int exponent = 0;
    if (exponentAt + 1 < text.size())
        std::from_chars(&text[exponentAt + 1] + (text[exponentAt + 1] == '+'), text.data() + text.size(), exponent);

    std::string digits;
    bool isFraction = false;
    for (const char character : text.substr(0, exponentAt)) {
        isFraction = isFraction || character == '.';
        if (character == '0' && digits.empty()) {
            exponent -= isFraction;
        } else if (character >= '0' && character <= '9') {
            digits += character;
            exponent += !isFraction;
        }
    }
    if (digits.empty())
        return {Zero};
    std::string key = orderedBytes(exponent) + digits.substr(0, digits.find_last_not_of('0') + 1) + '\0';
    if (text.substr(0, exponentAt).find_first_of("-(") == std::string_view::npos)
        return char(Ordinary) + key;
    for (char &byte : key)
        byte = char(~byte);
    return char(Negative) + key;
}

double secondsIn(const QString &clock)
{
    const QStringList parts = clock.mid(clock.startsWith('-')).split(':');
    const double seconds =
        parts.value(0).toDouble() * 3600 + parts.value(1).toDouble() * 60 + parts.value(2).toDouble();
    return clock.startsWith('-') ? -seconds : seconds;
}

std::optional<std::string> instantKey(const QString &text)
{
    static const QRegularExpression iso(R"(^(\d{4,})-(\d\d)-(\d\d)(?: ([\d:.]+)([-+][\d:]+)?)?( BC)?$)");
    const QRegularExpressionMatch parts = iso.match(text);
    if (!parts.hasMatch())
        return std::nullopt;
    const QDate date(parts.capturedView(1).toInt() * (parts.capturedLength(6) ? -1 : 1), parts.capturedView(2).toInt(),
                     parts.capturedView(3).toInt());
    constexpr qint64 MicrosPerDay = 86'400'000'000;
    const qint64 micros = MicrosPerDay + qRound64((secondsIn(parts.captured(4)) - secondsIn(parts.captured(5))) * 1e6);
    return char(Ordinary) + orderedBytes(date.toJulianDay() + micros / MicrosPerDay) +
           orderedBytes(micros % MicrosPerDay);
}

/// As PostgreSQL compares them: a month is 30 days.
std::string intervalKey(const QString &text)
{
    static const QRegularExpression part(R"(([-+]?\d+) (year|mon|day)|[-+]?\d+:[\d:.]+)");
    double seconds = 0;
    for (const QRegularExpressionMatch &match : part.globalMatch(text)) {
        const int days = match.capturedView(2) == u"year" ? 360 : match.capturedView(2) == u"mon" ? 30 : 1;
        seconds +=
            match.capturedLength(1) ? match.capturedView(1).toDouble() * days * 86400 : secondsIn(match.captured());
    }
    return numberKey(QByteArray::number(seconds, 'f', 6).toStdString());
}

std::optional<std::string> typedKey(std::string_view text, quint32 type)
{
    const bool isNumber = isNumericType(type) || type == XidType || type == Xid8Type || type == MoneyType;
    const bool isInstant = type == DateType || type == TimestampType || type == TimestampTzType;
    if ((isNumber || isInstant || type == IntervalType) && text.ends_with("nfinity"))
        return std::string{text.starts_with('-') ? MinusInfinity : Infinity};
    if (isNumber)
        return numberKey(text);
    if (isInstant)
        return instantKey(toQString(text));
    if (type == IntervalType)
        return intervalKey(toQString(text));
    if (type == LsnType)
        return numberKey(std::to_string(Lsn::parse(toQString(text)).value_or(Lsn()).value));
    if (type == InetType || type == CidrType) {
        const QHostAddress address(toQString(text).section('/', 0, 0));
        const Q_IPV6ADDR bytes = address.toIPv6Address();
        return std::string{Ordinary, char(address.protocol())} + std::string(bytes.c, bytes.c + sizeof bytes.c);
    }
    return std::nullopt;
}

} // namespace

std::string sortKey(const Backend::RawValue &value, quint32 type)
{
    if (!value)
        return {Null};
    if (std::optional<std::string> key = typedKey(*value, type))
        return std::move(*key);
    return char(AsText) + toQString(*value).toCaseFolded().toStdString();
}

} // namespace Tusk
