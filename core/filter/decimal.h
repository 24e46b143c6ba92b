#pragma once

#include <QtGlobal>

#include <compare>
#include <optional>
#include <string_view>

namespace Tusk {

/// A number of any size, ordered exactly and as PostgreSQL does: NaN equals itself and is above Infinity.
/// It points into the text that it was read from.
class Decimal
{
public:
    static std::optional<Decimal> parse(std::string_view text);

    std::strong_ordering operator<=>(const Decimal &other) const;
    bool operator==(const Decimal &other) const { return std::is_eq(*this <=> other); }

private:
    enum class Rank { MinusInfinity, Negative, Zero, Positive, Infinity, NotANumber };

    std::strong_ordering compareMagnitude(const Decimal &other) const;
    char digit(size_t index) const;

    Rank m_rank = Rank::Zero;
    qint64 m_exponent = 0;       ///< The value is 0.DIGITS times ten to this.
    std::string_view m_whole;    ///< The digits before the point, from the first that is not zero.
    std::string_view m_fraction; ///< The rest of them.
};

} // namespace Tusk
