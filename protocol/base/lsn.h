#pragma once

#include "protocol/base/result.h"

#include <compare>

namespace Tusk {

/// A position in the write-ahead log. Zero means none.
struct Lsn
{
    quint64 value = 0;

    /// Takes `X/Y` or a decimal offset.
    static Result<Lsn> parse(QStringView text);

    auto operator<=>(const Lsn &) const = default;
    explicit operator bool() const { return value != 0; }
    qint64 operator-(Lsn other) const { return qint64(value - other.value); }

    static constexpr int MaxTextSize = 17;
    /// Writes `X/Y` and returns the end.
    char *writeTo(char *out) const;
    QString toString() const;
};

} // namespace Tusk
