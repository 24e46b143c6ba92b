#pragma once

#include <string>

namespace Tusk {

/// Appends a value in binary form as PostgreSQL's text for it, with DateStyle ISO and TimeZone UTC.
using BinaryReader = bool (*)(std::string_view bytes, std::string &out);

/// Reads the values of one type, or of its arrays.
class BinaryFormat
{
public:
    /// `type` as format_type() spells it.
    explicit BinaryFormat(std::string_view type);

    /// False if the type is not one that we read, or the bytes do not fit it; then their hex is appended.
    bool append(std::string_view bytes, std::string &out) const;

private:
    bool appendArray(std::string_view bytes, std::string &out) const;

    BinaryReader m_read = nullptr;
    bool m_isArray = false;
};

} // namespace Tusk
