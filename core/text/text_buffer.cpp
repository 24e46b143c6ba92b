#include "core/text/text_buffer.h"

#include <charconv>

namespace Tusk {

TextBuffer &TextBuffer::number(qint64 value)
{
    constexpr size_t MaxDigits = 20;
    char *out = reserve(MaxDigits);
    commit(std::to_chars(out, out + MaxDigits, value).ptr);
    return *this;
}

void TextBuffer::grow(size_t needed)
{
    m_capacity = std::max({needed, m_capacity * 2, size_t(256)});
    auto larger = std::make_unique_for_overwrite<char[]>(m_capacity);
    std::copy_n(m_data.get(), m_size, larger.get());
    m_data = std::move(larger);
}

} // namespace Tusk
