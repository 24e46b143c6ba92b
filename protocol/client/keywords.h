#pragma once

#include "protocol/client/connection_config.h"

#include <span>

namespace Tusk {

/// One of libpq's connection parameters.
struct Keyword
{
    enum Kind {
        Text,
        Integer,
        Secret,
        Unused, ///< Has no effect here, and leaving it out weakens nothing.
    };

    const char *name;
    const char *variable = nullptr;
    Kind kind = Text;
    const char *choices = nullptr; ///< Separated by spaces.

    static std::span<const Keyword> all();
    static const Keyword *find(const QString &name);
    static bool isSecret(const QString &name);
};

/// Fails on an unknown keyword, a bad value or a demand that we cannot meet, and fills in the defaults that depend on
/// others.
Result<ConnectionConfig> checkKeywords(ConnectionConfig config);

} // namespace Tusk
