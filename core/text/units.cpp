#include "core/text/units.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace Tusk {
namespace {

struct Unit
{
    double size;
    const char *suffix;
};

/// The amount in the largest unit that it reaches, with a decimal while it has one digit.
QString inUnits(double amount, std::initializer_list<Unit> units)
{
    Unit chosen = *units.begin();
    for (const Unit &unit : units) {
        if (std::abs(amount) >= unit.size * 0.9995)
            chosen = unit;
    }
    const double scaled = amount / chosen.size;
    return QString::number(std::abs(scaled) < 10 ? std::round(scaled * 10) / 10 : std::round(scaled), 'g', 12) +
           chosen.suffix;
}

std::optional<double> parseQuantity(const QString &text, const QMap<QString, double> &units)
{
    static const QRegularExpression spelling(R"(^\s*(\d{1,15}(?:\.\d+)?)\s*([a-z]*)\s*$)");
    const QRegularExpressionMatch match = spelling.match(text.toLower());
    const double amount = match.captured(1).toDouble() * units.value(match.captured(2));
    if (!match.hasMatch() || !units.contains(match.captured(2)) || amount > 1e15)
        return std::nullopt;
    return amount;
}

} // namespace

QString formatBytes(double bytes)
{
    return inUnits(std::round(bytes), {{1, " B"}, {0x1p10, " kB"}, {0x1p20, " MB"}, {0x1p30, " GB"}, {0x1p40, " TB"}});
}

QString formatSeconds(double seconds)
{
    return inUnits(seconds, {{0.001, " ms"}, {1, " s"}, {60, " min"}, {3600, " h"}, {86400, " d"}});
}

QString formatCount(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString formatCount(qint64 count, const QString &one, const QString &several)
{
    return formatCount(count) + ' ' + (count == 1 ? one : several);
}

QString formatCompact(double amount)
{
    return inUnits(amount, {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}});
}

Result<std::chrono::milliseconds> parseDuration(const QString &text)
{
    const auto millis =
        parseQuantity(text, {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"min", 6e4}, {"h", 36e5}, {"d", 864e5}});
    if (!millis)
        return fail(Error::Kind::Input, tr("\"%1\" is not a duration such as 500ms, 30s, 5min or 2h.").arg(text));
    return std::chrono::milliseconds(std::llround(*millis));
}

Result<qint64> parseBytes(const QString &text)
{
    const auto bytes =
        parseQuantity(text, {{"", 1}, {"b", 1}, {"kb", 0x1p10}, {"mb", 0x1p20}, {"gb", 0x1p30}, {"tb", 0x1p40}});
    if (!bytes)
        return fail(Error::Kind::Input, tr("\"%1\" is not a size such as 512kB, 64MB or 2GB.").arg(text));
    return std::llround(*bytes);
}

} // namespace Tusk
