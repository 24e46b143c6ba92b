#include "core/sql/lexer.h"

namespace Tusk {
namespace {

bool isAsciiDigit(QChar character)
{
    return character >= '0' && character <= '9';
}

bool isNameStart(QChar character)
{
    return character.unicode() >= 128 || character.isLetter() || character == '_';
}

} // namespace

std::optional<SqlToken> SqlLexer::next()
{
    while (peek().unicode() < 128 && peek().isSpace())
        ++m_at;
    if (m_at >= m_sql.size())
        return std::nullopt;
    const qsizetype start = m_at;
    const SqlToken::Kind kind = scan();
    m_at = std::min(m_at, m_sql.size());
    return SqlToken{kind, start, m_sql.sliced(start, m_at - start)};
}

SqlToken::Kind SqlLexer::scan()
{
    const QChar first = peek();
    if (first == '-' && peek(1) == '-') {
        while (m_at < m_sql.size() && peek() != '\n' && peek() != '\r')
            ++m_at;
        return SqlToken::Comment;
    }
    if (first == '/' && peek(1) == '*') {
        skipBlockComment();
        return SqlToken::Comment;
    }
    if ((first == 'e' || first == 'E') && peek(1) == '\'') {
        ++m_at;
        skipQuoted(true);
        return SqlToken::String;
    }
    if (first == '\'' || first == '"') {
        skipQuoted(false);
        return first == '"' ? SqlToken::QuotedName : SqlToken::String;
    }
    if (first == '$' && skipDollarQuoted())
        return SqlToken::String;
    ++m_at;
    if (isNameStart(first)) {
        while (isNameStart(peek()) || isAsciiDigit(peek()) || peek() == '$')
            ++m_at;
        return SqlToken::Word;
    }
    if (!isAsciiDigit(first))
        return SqlToken::Symbol;
    while (isAsciiDigit(peek()) || peek() == '.')
        ++m_at;
    return SqlToken::Number;
}

void SqlLexer::skipQuoted(bool hasEscapes)
{
    const QChar quote = m_sql[m_at++];
    while (m_at < m_sql.size()) {
        const QChar character = m_sql[m_at++];
        if (character == quote && peek() != quote)
            return;
        if (character == quote || (hasEscapes && character == '\\'))
            ++m_at;
    }
}

void SqlLexer::skipBlockComment()
{
    int depth = 0;
    do {
        const int change = peek() == '/' && peek(1) == '*' ? 1 : peek() == '*' && peek(1) == '/' ? -1 : 0;
        depth += change;
        m_at += change == 0 ? 1 : 2;
    } while (depth > 0 && m_at < m_sql.size());
}

bool SqlLexer::skipDollarQuoted()
{
    qsizetype length = 1;
    while (isNameStart(peek(length)) || (length > 1 && isAsciiDigit(peek(length))))
        ++length;
    if (peek(length) != '$')
        return false;
    const QStringView tag = m_sql.sliced(m_at, length + 1);
    const qsizetype closing = m_sql.indexOf(tag, m_at + tag.size());
    m_at = closing < 0 ? m_sql.size() : closing + tag.size();
    return true;
}

} // namespace Tusk
