#pragma once

#include <QString>

#include <cstring>
#include <memory>
#include <string_view>

namespace Tusk {

/// Output under construction. Unlike a string it lends out raw room, so that a field costs one bounds check.
class TextBuffer
{
public:
    /// At least `count` writable bytes; pass the end of what was written to commit().
    char *reserve(size_t count)
    {
        if (m_size + count > m_capacity) [[unlikely]]
            grow(m_size + count);
        return m_data.get() + m_size;
    }
    void commit(const char *end) { m_size = end - m_data.get(); }

    TextBuffer &operator<<(std::string_view text)
    {
        const size_t size = text.size();
        char *at = reserve(size);
        // Most pieces are names of a few bytes, for which two moves of a fixed size beat a call.
        if (size >= 4 && size < 8)
            copyEnds<4>(text, at);
        else if (size >= 8 && size <= 16)
            copyEnds<8>(text, at);
        else if (size > 0)
            std::memcpy(at, text.data(), size);
        commit(at + size);
        return *this;
    }
    TextBuffer &operator<<(char character)
    {
        *reserve(1) = character;
        ++m_size;
        return *this;
    }
    TextBuffer &number(qint64 value);
    /// For an Lsn or a Timestamp.
    template <typename Value>
    TextBuffer &write(const Value &value)
    {
        commit(value.writeTo(reserve(Value::MaxTextSize)));
        return *this;
    }

    std::string_view view() const { return {m_data.get(), m_size}; }
    QString toQString() const { return QString::fromUtf8(m_data.get(), qsizetype(m_size)); }
    size_t size() const { return m_size; }
    void truncate(size_t size) { m_size = size; }
    void clear() { m_size = 0; }

private:
    template <size_t Size>
    static void copyEnds(std::string_view text, char *to)
    {
        std::memcpy(to, text.data(), Size);
        std::memcpy(to + text.size() - Size, text.data() + text.size() - Size, Size);
    }

    void grow(size_t needed);

    std::unique_ptr<char[]> m_data;
    size_t m_size = 0;
    size_t m_capacity = 0;
};

} // namespace Tusk
