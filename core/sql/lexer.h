#pragma once

#include <QString>

#include <optional>

namespace Tusk {

struct SqlToken
{
    enum Kind { Word, QuotedName, String, Number, Comment, Symbol };

    qsizetype end() const { return start + text.size(); }
    bool isWord(QStringView word) const { return kind == Word && text.compare(word, Qt::CaseInsensitive) == 0; }
    bool isSymbol(char symbol) const { return kind == Symbol && text[0] == QLatin1Char(symbol); }

    Kind kind = Symbol;
    qsizetype start = 0;
    QStringView text;
};

/// Cuts SQL into tokens, and never fails: libpg_query's scanner gives nothing for text that is still being typed.
/// An unclosed string or comment runs to the end.
class SqlLexer
{
public:
    explicit SqlLexer(QStringView sql) : m_sql(sql) {}

    std::optional<SqlToken> next();

private:
    SqlToken::Kind scan();
    QChar peek(qsizetype ahead = 0) const { return m_at + ahead < m_sql.size() ? m_sql[m_at + ahead] : QChar(); }
    void skipQuoted(bool hasEscapes);
    void skipBlockComment();
    bool skipDollarQuoted();

    QStringView m_sql;
    qsizetype m_at = 0;
};

} // namespace Tusk
