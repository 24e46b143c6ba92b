#include "core/sql/mask.h"

#include "core/sql/lexer.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

const QString Mask = QStringLiteral("********");

bool mayHoldSecret(QStringView text)
{
    return text.contains(u"password", Qt::CaseInsensitive) || text.contains(u"://");
}

QString maskSql(QStringView sql, int depth);

/// The content of a string or comment may be SQL or a connection string.
QString maskContent(const QString &content, int depth)
{
    constexpr int DeepestNesting = 8;
    return depth < DeepestNesting ? maskSql(maskConnectionSecrets(content), depth + 1) : Mask;
}

QString maskInside(const SqlToken &token, int depth)
{
    const QStringView text = token.text;
    if (token.kind == SqlToken::Comment)
        return text.first(2).toString() + maskContent(text.sliced(2).toString(), depth);

    const bool isDollarQuoted = text.startsWith('$');
    const QStringView opening = text.first(text.indexOf(isDollarQuoted ? '$' : '\'', isDollarQuoted ? 1 : 0) + 1);
    const QStringView closing = isDollarQuoted ? opening : opening.last(1);
    const bool isClosed = text.sliced(opening.size()).endsWith(closing);
    QString content = text.sliced(opening.size()).chopped(isClosed ? closing.size() : 0).toString();
    const bool hasEscapes = !isDollarQuoted && opening.size() > 1;
    static const QRegularExpression escaped(R"(\\([\\'])|'('))");
    if (hasEscapes)
        content.replace(escaped, "\\1\\2");
    else if (!isDollarQuoted)
        content.replace("''", "'");

    QString masked = maskContent(content, depth);
    if (masked == content)
        return text.toString();
    if (!isDollarQuoted)
        masked.replace('\'', "''");
    return opening.toString() + masked + (isClosed ? closing : QStringView()).toString();
}

QString maskSql(QStringView sql, int depth)
{
    QString masked;
    qsizetype copied = 0;
    bool followsPassword = false;
    SqlLexer lexer(sql);
    while (const std::optional<SqlToken> token = lexer.next()) {
        const bool isText = token->kind == SqlToken::String || token->kind == SqlToken::Comment;
        // A password in double quotes is a mistake, but still a password.
        const bool isSecret =
            followsPassword && (token->kind == SqlToken::String || token->kind == SqlToken::QuotedName);
        if (isSecret || (isText && mayHoldSecret(token->text))) {
            masked += sql.sliced(copied, token->start - copied);
            masked += isSecret ? '\'' + Mask + '\'' : maskInside(*token, depth);
            copied = token->end();
        }
        // Strings on following lines continue the first, and U& may come before one.
        const bool continues = isText || token->isWord(u"u") || token->isSymbol('&') || token->isSymbol('=');
        if (!continues)
            followsPassword =
                token->kind != SqlToken::String && (token->text.endsWith(u"password", Qt::CaseInsensitive) ||
                                                    token->text.endsWith(u"password\"", Qt::CaseInsensitive));
    }
    return masked.append(sql.sliced(copied));
}

} // namespace

QString maskSecrets(const QString &sql)
{
    return mayHoldSecret(sql) ? maskSql(sql, 0) : sql;
}

QString maskConnectionSecrets(QString text)
{
    if (!mayHoldSecret(text))
        return text;
    static const QRegularExpression inUri(R"((://[^:/\s]*+:)[^\s"]{0,4096}@)");
    static const QRegularExpression inKeyword(R"((password\s*+=\s*+)(?:'(?:[^'\\]++|\\.)*+'?|(?:[^\s\\]++|\\.)++))",
                                              QRegularExpression::CaseInsensitiveOption |
                                                  QRegularExpression::DotMatchesEverythingOption);
    return text.replace(inUri, "\\1" + Mask + '@').replace(inKeyword, "\\1" + Mask);
}

} // namespace Tusk
