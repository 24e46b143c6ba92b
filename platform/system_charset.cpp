#include "platform/system_charset.h"

#include <iconv.h>

namespace Tusk::Platform {

SystemCharset::SystemCharset(void *converter) : m_converter(converter, iconv_close) {}

std::unique_ptr<SystemCharset> SystemCharset::open(const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if (reinterpret_cast<qintptr>(converter) == -1)
        return nullptr;
    return std::unique_ptr<SystemCharset>(new SystemCharset(converter));
}

std::optional<QByteArray> SystemCharset::toUtf8(std::string_view text)
{
    constexpr size_t MostBytesPerByte = 3;
    size_t left = text.size();
    size_t room = left * MostBytesPerByte;
    QByteArray converted(qsizetype(room), Qt::Uninitialized);
    char *from = const_cast<char *>(text.data()); // iconv() only reads it.
    char *to = converted.data();
    if (iconv(m_converter.get(), &from, &left, &to, &room) == size_t(-1))
        return std::nullopt;
    converted.chop(qsizetype(room));
    return converted;
}

} // namespace Tusk::Platform
