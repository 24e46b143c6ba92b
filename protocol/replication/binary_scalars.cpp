#include "protocol/replication/binary_scalars.h"

#include "protocol/base/lsn.h"
#include "protocol/base/text.h"
#include "protocol/base/timestamp.h"
#include "protocol/wire/byte_reader.h"

#include <QHostAddress>
#include <QUuid>

#include <bit>
#include <charconv>
#include <cmath>
#include <format>
#include <map>

namespace Tusk {
namespace {

template <typename... Values>
void put(std::string &out, std::format_string<Values...> format, Values &&...values)
{
    std::format_to(std::back_inserter(out), format, std::forward<Values>(values)...);
}

template <void (*Print)(ByteReader &, std::string &)>
bool whole(std::string_view bytes, std::string &out)
{
    ByteReader in(bytes);
    Print(in, out);
    return !in.overran() && in.remaining() == 0;
}

void printText(ByteReader &in, std::string &out)
{
    out += in.rest();
}
void printBoolean(ByteReader &in, std::string &out)
{
    out += in.byte() ? 't' : 'f';
}
void printLsn(ByteReader &in, std::string &out)
{
    out += Lsn{in.uint64()}.toString().toStdString();
}
void printBytea(ByteReader &in, std::string &out)
{
    out.append("\\x").append(viewOf(toBytes(in.rest()).toHex()));
}
void printMacAddress(ByteReader &in, std::string &out)
{
    out += viewOf(toBytes(in.rest()).toHex(':'));
}
void printUuid(ByteReader &in, std::string &out)
{
    out += viewOf(QUuid::fromRfc4122(in.take(16)).toByteArray(QUuid::WithoutBraces));
}

void printJsonb(ByteReader &in, std::string &out)
{
    if (in.byte() == 1) // The format's version.
        out += in.rest();
}

template <typename Integer>
void printInteger(ByteReader &in, std::string &out)
{
    put(out, "{}", in.read<Integer>());
}

template <typename Real, typename Bits>
void printReal(ByteReader &in, std::string &out)
{
    const auto value = std::bit_cast<Real>(in.read<Bits>());
    if (!std::isfinite(value)) {
        out += std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
        return;
    }
    const Real size = std::abs(value);
    const bool isPlain = size == 0 || (size >= Real(1e-4) && size < Real(sizeof(Real) == 4 ? 1e6 : 1e15));
    char text[40];
    out.append(text, std::to_chars(text, std::end(text), value,
                                   isPlain ? std::chars_format::fixed : std::chars_format::scientific)
                         .ptr);
}

void printNumeric(ByteReader &in, std::string &out)
{
    const int count = in.uint16();
    const int weight = in.int16();
    const quint16 sign = in.uint16();
    const int scale = in.uint16();
    const std::string_view digits = in.take(2 * size_t(count));
    if (sign >= 0xc000) {
        out += sign == 0xc000 ? "NaN" : sign == 0xd000 ? "Infinity" : "-Infinity";
        return;
    }
    // Each digit is in base 10,000, and the first stands for 10,000 ^ weight.
    const auto digit = [&](int index) {
        return index >= 0 && index < int(digits.size() / 2) ? qFromBigEndian<quint16>(&digits[2 * index]) : 0;
    };
    put(out, "{}{}", sign ? "-" : "", weight >= 0 ? digit(0) : 0);
    for (int index = 1; index <= weight; ++index)
        put(out, "{:04}", digit(index));
    if (scale == 0)
        return;
    const size_t end = out.append(".").size() + scale;
    for (int index = weight + 1; out.size() < end; ++index)
        put(out, "{:04}", digit(index));
    out.resize(end);
}

void putClock(std::string &out, quint64 micros)
{
    put(out, "{:02}:{:02}:{:02}.{:06}", micros / 3'600'000'000, micros / 60'000'000 % 60, micros / 1'000'000 % 60,
        micros % 1'000'000);
    out.erase(out.find_last_not_of('0') + 1);
    if (out.back() == '.')
        out.pop_back();
}

void putDate(std::string &out, QDate date, std::string_view clock = {})
{
    put(out, "{:04}-{:02}-{:02}{}{}", std::abs(date.year()), date.month(), date.day(), clock,
        date.year() < 0 ? " BC" : "");
}

template <typename Integer>
bool putInfinity(std::string &out, Integer value)
{
    const bool isInfinite =
        value == std::numeric_limits<Integer>::max() || value == std::numeric_limits<Integer>::min();
    if (isInfinite)
        out += value > 0 ? "infinity" : "-infinity";
    return isInfinite;
}

void printDate(ByteReader &in, std::string &out)
{
    if (const qint32 days = in.int32(); !putInfinity(out, days))
        putDate(out, QDate(2000, 1, 1).addDays(days));
}

void printTime(ByteReader &in, std::string &out)
{
    putClock(out, in.uint64());
}

void printTimeWithZone(ByteReader &in, std::string &out)
{
    putClock(out, in.uint64());
    const qint64 west = in.int32();
    const qint64 seconds = std::abs(west);
    put(out, "{}{:02}", west > 0 ? '-' : '+', seconds / 3600);
    if (seconds % 3600 != 0)
        put(out, ":{:02}", seconds / 60 % 60);
    if (seconds % 60 != 0)
        put(out, ":{:02}", seconds % 60);
}

template <bool WithZone>
void printTimestamp(ByteReader &in, std::string &out)
{
    const qint64 micros = in.int64();
    if (putInfinity(out, micros))
        return;
    const CivilTime time({micros});
    std::string clock = " ";
    putClock(clock, ((time.hour * 60 + time.minute) * 60 + time.second) * 1'000'000ULL + time.micro);
    putDate(out, time.date, WithZone ? clock + "+00" : clock);
}

void printInterval(ByteReader &in, std::string &out)
{
    const qint64 micros = in.int64();
    const qint32 days = in.int32();
    const qint32 months = in.int32();
    if (months == days && (months == INT32_MAX || months == INT32_MIN) && putInfinity(out, micros))
        return;

    const size_t start = out.size();
    bool afterNegative = false; // A positive part that follows a negative one shows its sign.
    const auto separate = [&](qint64 amount) {
        put(out, "{}{}", out.size() > start ? " " : "", afterNegative && amount > 0 ? "+" : "");
    };
    for (const auto &[amount, unit] :
         {std::pair(months / 12, "year"), std::pair(months % 12, "mon"), std::pair(days, "day")}) {
        if (amount == 0)
            continue;
        separate(amount);
        put(out, "{} {}{}", amount, unit, amount == 1 ? "" : "s");
        afterNegative = amount < 0;
    }
    if (micros == 0 && out.size() > start)
        return;
    separate(micros);
    out += micros < 0 ? "-" : "";
    putClock(out, micros < 0 ? -quint64(micros) : quint64(micros));
}

void printInet(ByteReader &in, std::string &out)
{
    const bool isVersion4 = in.byte() == 2;
    const int bits = in.read<quint8>();
    const bool isNetwork = in.byte() != 0;
    in.byte(); // The address's size.
    const std::string_view bytes = in.take(isVersion4 ? 4 : 16);
    if (in.overran())
        return;
    const QHostAddress address = isVersion4 ? QHostAddress(qFromBigEndian<quint32>(bytes.data()))
                                            : QHostAddress(reinterpret_cast<const quint8 *>(bytes.data()));
    out += address.toString().toStdString();
    if (isNetwork || bits != int(bytes.size()) * 8)
        put(out, "/{}", bits);
}

void printBits(ByteReader &in, std::string &out)
{
    const size_t count = in.uint32();
    const std::string_view bytes = in.take((count + 7) / 8);
    for (size_t bit = 0; bit < count && !in.overran(); ++bit)
        out += (bytes[bit / 8] >> (7 - bit % 8) & 1) ? '1' : '0';
}

} // namespace

BinaryReader binaryScalarReader(std::string_view type)
{
    static const std::map<std::string_view, BinaryReader> readers = {
        {"boolean", whole<printBoolean>},
        {"smallint", whole<printInteger<qint16>>},
        {"integer", whole<printInteger<qint32>>},
        {"bigint", whole<printInteger<qint64>>},
        {"oid", whole<printInteger<quint32>>},
        {"xid", whole<printInteger<quint32>>},
        {"xid8", whole<printInteger<quint64>>},
        {"real", whole<printReal<float, quint32>>},
        {"double precision", whole<printReal<double, quint64>>},
        {"numeric", whole<printNumeric>},
        {"text", whole<printText>},
        {"character", whole<printText>},
        {"character varying", whole<printText>},
        {"name", whole<printText>},
        {"json", whole<printText>},
        {"xml", whole<printText>},
        {"jsonb", whole<printJsonb>},
        {"bytea", whole<printBytea>},
        {"uuid", whole<printUuid>},
        {"date", whole<printDate>},
        {"time without time zone", whole<printTime>},
        {"time with time zone", whole<printTimeWithZone>},
        {"timestamp without time zone", whole<printTimestamp<false>>},
        {"timestamp with time zone", whole<printTimestamp<true>>},
        {"interval", whole<printInterval>},
        {"inet", whole<printInet>},
        {"cidr", whole<printInet>},
        {"macaddr", whole<printMacAddress>},
        {"macaddr8", whole<printMacAddress>},
        {"bit", whole<printBits>},
        {"bit varying", whole<printBits>},
        {"pg_lsn", whole<printLsn>},
    };
    const auto found = readers.find(type);
    return found == readers.end() ? nullptr : found->second;
}

} // namespace Tusk
