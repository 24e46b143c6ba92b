#include "protocol/base/lsn.h"

#include <QRegularExpression>

#include <bit>

namespace Tusk {

Result<Lsn> Lsn::parse(QStringView text)
{
    static const QRegularExpression spelling(R"(^\s*(?:([0-9A-Fa-f]{1,8})/([0-9A-Fa-f]{1,8})|([0-9]+))\s*$)");
    const QRegularExpressionMatch match = spelling.match(text.toString());
    if (match.hasCaptured(1))
        return Lsn{match.captured(1).toULongLong(nullptr, 16) << 32 | match.captured(2).toULongLong(nullptr, 16)};

    bool fits = false;
    const quint64 offset = match.captured(3).toULongLong(&fits);
    if (!fits)
        return fail(Error::Kind::Input, tr("\"%1\" is not an LSN.").arg(text),
                    tr("Write it as 0/16B6C50 or as a decimal offset such as 23817296."));
    return Lsn{offset};
}

char *Lsn::writeTo(char *out) const
{
    // Every event has one, and fmt is slow at upper-case hex.
    const auto writeHalf = [&out](quint32 half) {
        for (int shift = (31 - std::countl_zero(half | 1)) & ~3; shift >= 0; shift -= 4)
            *out++ = "0123456789ABCDEF"[half >> shift & 15];
    };
    writeHalf(quint32(value >> 32));
    *out++ = '/';
    writeHalf(quint32(value));
    return out;
}

QString Lsn::toString() const
{
    char text[MaxTextSize];
    return QString::fromLatin1(text, writeTo(text) - text);
}

} // namespace Tusk
