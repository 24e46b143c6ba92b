#pragma once

#include "protocol/base/result.h"

#include <QtEndian>

#include <optional>
#include <span>
#include <string_view>

namespace Tusk {

/// One backend message. The body points into the buffer that it came from.
struct Frame
{
    char tag = 0;
    std::string_view body;
};

/// Cuts a byte stream into frames. It grows only with bytes that have arrived, never on a length field's word.
class FrameBuffer
{
public:
    /// PostgreSQL cannot build a message of over 1 GiB.
    static constexpr quint32 MaxMessageSize = 1U << 30;

    /// Room for `count` more bytes. Ends the life of earlier frames.
    std::span<char> reserve(qsizetype count);
    void commit(qsizetype count) { m_end += count; }

    /// The next whole frame. When there is none, check() tells "need more" from nonsense.
    std::optional<Frame> next()
    {
        const qsizetype available = m_end - m_begin;
        if (available < HeaderSize)
            return std::nullopt;
        const char *start = m_bytes.constData() + m_begin;
        const auto length = qFromBigEndian<quint32>(start + 1);
        if (length < 4 || length >= available)
            return std::nullopt;
        m_begin += length + 1;
        return Frame{*start, {start + HeaderSize, length - 4}};
    }

    /// Fails if the next frame claims an impossible length, or one over `limit`.
    Status check(quint32 limit = MaxMessageSize) const;
    std::string_view pending() const { return {m_bytes.constData() + m_begin, size_t(m_end - m_begin)}; }

private:
    static constexpr qsizetype HeaderSize = 5;

    QByteArray m_bytes;
    qsizetype m_begin = 0;
    qsizetype m_end = 0;
};

} // namespace Tusk
