#pragma once

#include <charconv>
#include <string_view>

namespace Tusk {

/// Walks through a text. After a failure nothing is left, so that every loop ends, and failed() tells once.
class TextScanner
{
public:
    explicit TextScanner(std::string_view text = {}) : m_rest(text) {}

    bool accept(std::string_view expected)
    {
        const bool isThere = m_rest.starts_with(expected);
        m_rest.remove_prefix(isThere ? expected.size() : 0);
        return isThere;
    }
    void expect(std::string_view expected)
    {
        if (!accept(expected))
            fail();
    }
    /// As much of `count` bytes as there is.
    std::string_view take(size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }
    /// Up to the first of these characters, or the end.
    std::string_view takeUntil(std::string_view stops) { return take(m_rest.find_first_of(stops)); }
    void skip(std::string_view characters) { take(m_rest.find_first_not_of(characters)); }

    template <typename Integer>
    Integer number()
    {
        Integer value{};
        const auto [end, error] = std::from_chars(m_rest.data(), m_rest.data() + m_rest.size(), value);
        take(end - m_rest.data());
        if (error != std::errc())
            fail();
        return value;
    }

    /// What lies between SQL quotes, inner ones still doubled. The opening quote has been taken.
    std::string_view takeQuoted(char quote)
    {
        size_t end = m_rest.find(quote);
        while (end != std::string_view::npos && end + 1 < m_rest.size() && m_rest[end + 1] == quote)
            end = m_rest.find(quote, end + 2);
        const std::string_view inside = take(end);
        expect({&quote, 1});
        return inside;
    }

    char peek() const { return m_rest.empty() ? '\0' : m_rest.front(); }
    std::string_view rest() const { return m_rest; }
    /// What has been taken since rest() was `earlier`.
    std::string_view since(std::string_view earlier) const { return earlier.substr(0, earlier.size() - m_rest.size()); }
    bool atEnd() const { return m_rest.empty(); }
    bool failed() const { return m_failed; }
    void fail()
    {
        m_failed = true;
        take(m_rest.size());
    }

private:
    std::string_view m_rest;
    bool m_failed = false;
};

} // namespace Tusk
