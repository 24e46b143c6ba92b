#include "core/doctor/notify_source.h"

#include "core/sql/lexer.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk::Doctor {
namespace {

struct Token
{
    bool isWord() const { return kind == SqlToken::Word; }
    bool isName() const { return isWord() || (kind == SqlToken::QuotedName && text.size() > 1); }
    QString name() const { return isWord() ? foldedName(text) : text.mid(1).chopped(1).replace("\"\"", "\""); }
    bool is(const char *word) const { return text.compare(word, Qt::CaseInsensitive) == 0; }

    SqlToken::Kind kind;
    QString text;
    qsizetype start = 0;
};

using Tokens = QList<Token>;

/// Without comments, and with `::` and `:=` in one piece.
Tokens tokensOf(const QString &source)
{
    Tokens tokens;
    SqlLexer lexer(source);
    while (const std::optional<SqlToken> token = lexer.next()) {
        if (!tokens.isEmpty() && tokens.last().is(":") && (token->isSymbol(':') || token->isSymbol('=')))
            tokens.last().text += token->text;
        else if (token->kind != SqlToken::Comment)
            tokens.append({token->kind, token->text.toString(), token->start});
    }
    return tokens;
}

bool tokenIs(const Tokens &tokens, qsizetype index, const char *word)
{
    return index >= 0 && index < tokens.size() && tokens[index].is(word);
}

/// The text of tokens `first` up to, but without, `end`.
QString spanOf(const QString &source, const Tokens &tokens, qsizetype first, qsizetype end)
{
    return first >= end ? QString()
                        : source.mid(tokens[first].start,
                                     tokens[end - 1].start + tokens[end - 1].text.size() - tokens[first].start);
}

/// The first token from `index` on that ends an expression.
qsizetype endOfExpression(const Tokens &tokens, qsizetype index)
{
    for (int depth = 0; index < tokens.size(); ++index) {
        const Token &token = tokens[index];
        depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
        if (depth < 0 || (depth == 0 && (token.is(",") || token.is(";") || token.is("into"))))
            break;
    }
    return index;
}

/// By variable, from `v := e;`, `v text = e;` and `SELECT e INTO v;`, each with earlier ones inlined.
using Assignments = QHash<QString, QString>;

QString substitute(const QString &expression, const Assignments &assignments)
{
    constexpr qsizetype LongestExpression = 100'000;
    const Tokens tokens = tokensOf(expression);
    QString result = expression;
    for (qsizetype index = tokens.size() - 1; index >= 0 && result.size() < LongestExpression; --index) {
        const Token &token = tokens[index];
        if (token.isWord() && assignments.contains(token.name()) && !tokenIs(tokens, index - 1, ".") &&
            !tokenIs(tokens, index - 1, "::") && !tokenIs(tokens, index + 1, "("))
            result.replace(token.start, token.text.size(), '(' + assignments[token.name()] + ')');
    }
    return result;
}

Assignments assignmentsIn(const QString &source)
{
    const Tokens tokens = tokensOf(source);
    const auto startsStatement = [&](qsizetype index) {
        return std::ranges::any_of(std::array{";", "declare", "begin", "then", "else", "loop"},
                                   [&](const char *word) { return tokenIs(tokens, index - 1, word); });
    };
    Assignments assignments;
    for (qsizetype index = 0; index < tokens.size(); ++index) {
        if (!startsStatement(index) || !tokens[index].isWord())
            continue;
        const bool isSelect = tokens[index].is("select");
        qsizetype sign = index + 1;
        while (!isSelect && sign < tokens.size() && tokens[sign].isWord() && !tokens[sign].is("default") &&
               !QStringList{"if", "elsif", "when", "case", "while", "update"}.contains(tokens[index].name()))
            ++sign;
        const bool isAssignment =
            tokenIs(tokens, sign, ":=") || tokenIs(tokens, sign, "=") || tokenIs(tokens, sign, "default");
        if (!isSelect && (!isAssignment || tokens[index].is("begin") || tokens[index].is("declare")))
            continue;
        const qsizetype first = isSelect ? index + 1 : sign + 1;
        const qsizetype end = endOfExpression(tokens, first);
        if (!isSelect || (tokenIs(tokens, end, "into") && tokenIs(tokens, end + 2, ";")))
            assignments.insert(tokens[isSelect ? end + 1 : index].name(),
                               substitute(spanOf(source, tokens, first, end), assignments));
    }
    return assignments;
}

} // namespace

QString foldedName(QString name)
{
    for (QChar &letter : name)
        letter = letter.unicode() < 128 ? letter.toLower() : letter;
    return name;
}

QStringList listenedChannels(const QString &script)
{
    const Tokens tokens = tokensOf(script);
    QStringList channels;
    for (qsizetype index = 0; index + 1 < tokens.size(); ++index) {
        if (tokens[index].is("listen") && (index == 0 || tokens[index - 1].is(";")) && tokens[index + 1].isName())
            channels.append(tokens[index + 1].name());
    }
    return channels;
}

QList<NotifyCall> notifyCalls(const QString &body)
{
    const Tokens tokens = tokensOf(body);
    QList<NotifyCall> calls;
    for (qsizetype index = 0; index + 1 < tokens.size(); ++index) {
        if (tokens[index].is("notify") && tokens[index + 1].isName() &&
            (index + 2 == tokens.size() || tokens[index + 2].is(";") || tokens[index + 2].is(",")))
            calls.append({spanOf(body, tokens, index, index + 2), quoteLiteral(tokens[index + 1].name())});
        if (!tokens[index].is("pg_notify") || !tokens[index + 1].is("("))
            continue;
        const qsizetype comma = endOfExpression(tokens, index + 2);
        const qsizetype end = endOfExpression(tokens, comma + 1);
        if (tokenIs(tokens, comma, ",") && tokenIs(tokens, end, ")"))
            calls.append({spanOf(body, tokens, index, end + 1), spanOf(body, tokens, index + 2, comma),
                          spanOf(body, tokens, comma + 1, end)});
    }
    return calls;
}

QString inlineVariables(const QString &expression, const QString &body, const NotifyCall &call)
{
    return substitute(expression, assignmentsIn(body.left(body.indexOf(call.text))));
}

QString literalText(const QString &expression)
{
    static const QRegularExpression literal(R"(^\(*'((?:[^']|'')*)'(?:::\w+)?\)*$)");
    return literal.match(expression).captured(1).replace("''", "'");
}

bool isPlainExpression(const QString &expression)
{
    static const QStringList callable =
        QString(
            "and array array_to_json array_to_string case cast clock_timestamp coalesce concat concat_ws convert_to "
            "else "
            "encode extract format greatest in json_build_array json_build_object json_strip_nulls jsonb_build_array "
            "jsonb_build_object jsonb_pretty jsonb_set jsonb_strip_nulls least left length lower md5 not now nullif "
            "octet_length or replace right row row_to_json substr substring text then to_char to_json to_jsonb trim "
            "upper "
            "varchar when")
            .split(' ');
    static const QStringList queryWords = {"select", "table", "values", "with", "union", "into"};
    const Tokens tokens = tokensOf(expression);
    int depth = 0;
    for (qsizetype index = 0; index < tokens.size(); ++index) {
        const Token &token = tokens[index];
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        // What our reading of the text and the server's could disagree on.
        const bool isDoubtful = token.text.contains('\\') || token.text.startsWith('$') || token.is("'") ||
                                token.is("\"") || token.is(";") || token.is("&");
        const bool isCall = token.isName() && tokenIs(tokens, index + 1, "(");
        const bool isQualifier = token.isName() && tokenIs(tokens, index + 1, ".");
        if (depth < 0 || isDoubtful || (isCall && !callable.contains(token.name())) ||
            (isQualifier && !token.is("new") && !token.is("old")) || (isCall && tokenIs(tokens, index - 1, ".")) ||
            (token.isWord() && queryWords.contains(token.name())))
            return false;
    }
    return depth == 0 && !tokens.isEmpty() && !expression.contains("/*");
}

} // namespace Tusk::Doctor
