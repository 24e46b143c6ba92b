#pragma once

#include <memory>
#include <string>
#include <vector>

namespace Tusk {

/// Finds a value inside JSON text. A number stays as it was written, so that none is rounded.
class JsonPathReader
{
public:
    struct Value
    {
        enum Type { NotJson, Null, Number, Other }; ///< A missing member is Null.

        Type type = NotJson;
        std::string_view text; ///< A string without its quotes, or else JSON; it lives until the next call.
    };

    JsonPathReader();
    ~JsonPathReader();

    /// Each step is a member's name, or a position in an array from 0.
    Value find(std::string_view json, const std::vector<std::string> &path);

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace Tusk
