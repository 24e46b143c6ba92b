#pragma once

#include "protocol/base/result.h"

#include <QtEndian>

#include <string_view>

namespace Tusk {

/// Reads big-endian fields. Reading past the end yields zeros and is reported once, by finish().
class ByteReader
{
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes), m_size(bytes.size()) {}

    std::string_view take(size_t count)
    {
        if (count > m_rest.size()) [[unlikely]] {
            m_overran = true;
            m_rest.remove_prefix(m_rest.size());
            return {};
        }
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(count);
        return taken;
    }

    template <typename Integer>
    Integer read()
    {
        const std::string_view bytes = take(sizeof(Integer));
        return bytes.empty() ? Integer{} : qFromBigEndian<Integer>(bytes.data());
    }

    char byte() { return char(read<quint8>()); }
    qint16 int16() { return read<qint16>(); }
    quint16 uint16() { return read<quint16>(); }
    qint32 int32() { return read<qint32>(); }
    quint32 uint32() { return read<quint32>(); }
    qint64 int64() { return read<qint64>(); }
    quint64 uint64() { return read<quint64>(); }

    std::string_view cString()
    {
        const std::string_view text = take(m_rest.find('\0'));
        take(1);
        return text;
    }

    std::string_view rest() { return take(m_rest.size()); }
    size_t remaining() const { return m_rest.size(); }
    size_t position() const { return m_size - m_rest.size(); }
    bool overran() const { return m_overran; }

    /// Fails unless exactly the whole message was read.
    Status finish(std::string_view messageName) const
    {
        if (m_overran || !m_rest.empty()) [[unlikely]]
            return lengthError(messageName);
        return {};
    }

private:
    Status lengthError(std::string_view messageName) const;

    std::string_view m_rest;
    size_t m_size;
    bool m_overran = false;
};

} // namespace Tusk
