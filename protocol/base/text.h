#pragma once

#include <QByteArray>
#include <QString>

#include <string_view>

namespace Tusk {

inline QString toQString(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), qsizetype(utf8.size()));
}

inline std::string_view viewOf(QByteArrayView bytes)
{
    return {bytes.data(), size_t(bytes.size())};
}

inline QByteArray toBytes(std::string_view bytes)
{
    return {bytes.data(), qsizetype(bytes.size())};
}

} // namespace Tusk
