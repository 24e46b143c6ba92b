#include "protocol/replication/binary_value.h"

#include "protocol/base/text.h"
#include "protocol/replication/binary_scalars.h"
#include "protocol/wire/byte_reader.h"

#include <format>
#include <span>

namespace Tusk {
namespace {

void appendArrayElement(std::string_view text, std::string &out)
{
    const bool looksNull = text.size() == 4 && QByteArrayView(text).compare("null", Qt::CaseInsensitive) == 0;
    if (!text.empty() && !looksNull && text.find_first_of("\"\\{}, \t\n\r\v\f") == std::string_view::npos) {
        out += text;
        return;
    }
    out += '"';
    for (const char character : text) {
        if (character == '"' || character == '\\')
            out += '\\';
        out += character;
    }
    out += '"';
}

bool appendDimension(ByteReader &in, std::span<const qint32> lengths, BinaryReader read, std::string &out)
{
    std::string element;
    out += '{';
    for (qint32 index = 0; index < lengths.front(); ++index) {
        if (index > 0)
            out += ',';
        if (lengths.size() > 1) {
            if (!appendDimension(in, lengths.subspan(1), read, out))
                return false;
        } else if (const qint32 size = in.int32(); size == -1) {
            out += "NULL";
        } else {
            element.clear();
            if (!read(in.take(quint32(size)), element) || in.overran())
                return false;
            appendArrayElement(element, out);
        }
    }
    out += '}';
    return true;
}

} // namespace

BinaryFormat::BinaryFormat(std::string_view type) : m_isArray(type.ends_with("[]"))
{
    m_read = binaryScalarReader(type.substr(0, type.size() - (m_isArray ? 2 : 0)));
}

bool BinaryFormat::append(std::string_view bytes, std::string &out) const
{
    const size_t start = out.size();
    if (m_read && (m_isArray ? appendArray(bytes, out) : m_read(bytes, out)))
        return true;
    out.resize(start);
    binaryScalarReader("bytea")(bytes, out);
    return false;
}

bool BinaryFormat::appendArray(std::string_view bytes, std::string &out) const
{
    constexpr quint32 MaxDimensions = 6;
    ByteReader in(bytes);
    const quint32 dimensions = in.uint32();
    in.take(8); // Whether it has NULLs, and the element type.
    if (dimensions > MaxDimensions)
        return false;

    std::vector<qint32> lengths;
    std::string bounds;
    bool startsAtOne = true;
    for (quint32 dimension = 0; dimension < dimensions; ++dimension) {
        const qint64 length = lengths.emplace_back(in.int32());
        const qint64 lower = in.int32();
        if (length < 1)
            return false;
        bounds += std::format("[{}:{}]", lower, lower + length - 1);
        startsAtOne = startsAtOne && lower == 1;
    }
    if (!startsAtOne)
        out += bounds + '=';
    if (lengths.empty())
        lengths.push_back(0);
    return appendDimension(in, lengths, m_read, out) && in.finish("array");
}

} // namespace Tusk
