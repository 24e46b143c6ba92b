#include "protocol/wire/frame_buffer.h"

#include <cstring>

namespace Tusk {

std::span<char> FrameBuffer::reserve(qsizetype count)
{
    constexpr qsizetype UsualSize = 4 << 20;
    if (m_begin > 0) {
        std::memmove(m_bytes.data(), m_bytes.constData() + m_begin, m_end - m_begin);
        m_end -= std::exchange(m_begin, 0);
        if (m_bytes.size() > UsualSize && m_end + count <= UsualSize) // A large message has passed.
            m_bytes = m_bytes.first(m_end);
    }
    if (m_bytes.size() < m_end + count)
        m_bytes.resize(m_end + count);
    return {m_bytes.data() + m_end, size_t(count)};
}

Status FrameBuffer::check(quint32 limit) const
{
    const std::string_view bytes = pending();
    if (qsizetype(bytes.size()) < HeaderSize)
        return {};
    const auto length = qFromBigEndian<quint32>(bytes.data() + 1);
    if (length < 4 || length > limit)
        return fail(Error::Kind::Protocol,
                    tr("A message claims a length of %1 bytes; it must be from 4 to %2.").arg(length).arg(limit));
    return {};
}

} // namespace Tusk
