#pragma once

#include <QByteArray>

#include <memory>
#include <optional>
#include <string_view>

namespace Tusk::Platform {

/// A character set as the C library knows it.
class SystemCharset
{
public:
    /// Null if the system has no such set.
    static std::unique_ptr<SystemCharset> open(const char *name);

    /// Nothing if the text has bytes that are no character of the set.
    std::optional<QByteArray> toUtf8(std::string_view text);

private:
    explicit SystemCharset(void *converter);

    std::unique_ptr<void, int (*)(void *)> m_converter;
};

} // namespace Tusk::Platform
