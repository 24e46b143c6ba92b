#include "core/filter/decimal.h"

#include "protocol/replication/text_scanner.h"

namespace Tusk {
namespace {

std::string_view takeDigits(TextScanner &in)
{
    const std::string_view rest = in.rest();
    return in.take(std::ranges::find_if(rest, [](char each) { return each < '0' || each > '9'; }) - rest.begin());
}

size_t dropLeadingZeros(std::string_view &digits)
{
    const size_t zeros = std::min(digits.find_first_not_of('0'), digits.size());
    digits.remove_prefix(zeros);
    return zeros;
}

bool isWord(std::string_view text, QByteArrayView word)
{
    return QByteArrayView(text).compare(word, Qt::CaseInsensitive) == 0;
}

} // namespace

std::optional<Decimal> Decimal::parse(std::string_view text)
{
    TextScanner in(text);
    const bool isNegative = !in.accept("+") && in.accept("-");
    Decimal number;
    number.m_whole = takeDigits(in);
    if (in.accept("."))
        number.m_fraction = takeDigits(in);
    if (number.m_whole.empty() && number.m_fraction.empty()) {
        const bool isInfinite = isWord(in.rest(), "infinity");
        number.m_rank = !isInfinite ? Rank::NotANumber : isNegative ? Rank::MinusInfinity : Rank::Infinity;
        return isInfinite || isWord(text, "nan") ? std::optional(number) : std::nullopt;
    }
    if (in.accept("e") || in.accept("E")) {
        in.accept("+");
        number.m_exponent = in.number<int>();
    }
    if (!in.atEnd() || in.failed())
        return std::nullopt;

    dropLeadingZeros(number.m_whole);
    number.m_exponent +=
        number.m_whole.empty() ? -qint64(dropLeadingZeros(number.m_fraction)) : qint64(number.m_whole.size());
    if (!number.m_whole.empty() || !number.m_fraction.empty())
        number.m_rank = isNegative ? Rank::Negative : Rank::Positive;
    return number;
}

std::strong_ordering Decimal::operator<=>(const Decimal &other) const
{
    if (m_rank != other.m_rank || (m_rank != Rank::Positive && m_rank != Rank::Negative))
        return m_rank <=> other.m_rank;
    return m_rank == Rank::Positive ? compareMagnitude(other) : other.compareMagnitude(*this);
}

std::strong_ordering Decimal::compareMagnitude(const Decimal &other) const
{
    if (m_exponent != other.m_exponent)
        return m_exponent <=> other.m_exponent;
    const size_t count = std::max(m_whole.size() + m_fraction.size(), other.m_whole.size() + other.m_fraction.size());
    for (size_t index = 0; index < count; ++index) {
        if (digit(index) != other.digit(index))
            return digit(index) <=> other.digit(index);
    }
    return std::strong_ordering::equal;
}

char Decimal::digit(size_t index) const
{
    if (index < m_whole.size())
        return m_whole[index];
    index -= m_whole.size();
    return index < m_fraction.size() ? m_fraction[index] : '0';
}

} // namespace Tusk
