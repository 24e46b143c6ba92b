#include "core/notify/notify_source.h"

#include "core/notify/sending.h"
#include "core/schema/typed_name.h"
#include "core/sql/lexer.h"
#include "protocol/base/quoting.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

struct Token
{
    bool isWord() const { return kind == SqlToken::Word; }
    bool isName() const { return isWord() || (kind == SqlToken::QuotedName && text.size() > 1); }
    QString name() const { return nameAsRead(text); }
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

bool startsStatement(const Tokens &tokens, qsizetype index)
{
    return index == 0 ||
           std::ranges::any_of(std::array{";", "declare", "begin", "then", "else", "loop", "do", "also", "instead"},
                               [&](const char *word) { return tokens[index - 1].is(word); });
}

/// Whether a LISTEN or NOTIFY starts here, with its channel next. A rule may have its statements in brackets.
bool isChannelCommand(const Tokens &tokens, qsizetype index, const char *verb)
{
    if (index + 1 >= tokens.size() || !tokens[index].is(verb) || !tokens[index + 1].isName())
        return false;
    return (startsStatement(tokens, index) || tokens[index - 1].is("(")) &&
           (index + 2 == tokens.size() || tokens[index + 2].is(";") || tokens[index + 2].is(",") ||
            tokens[index + 2].is(")"));
}

/// What stands between a string's quotes or dollar tags.
QString stringContent(const QString &text)
{
    const bool hasTags = text.startsWith('$');
    const QString opening = text.left(hasTags ? text.indexOf('$', 1) + 1 : text.indexOf('\'') + 1);
    QString content = text.mid(opening.size());
    const QString closing = hasTags ? opening : QString("'");
    content.chop(content.endsWith(closing) ? closing.size() : 0);
    return hasTags ? content : content.replace("''", "'");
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
    Assignments assignments;
    for (qsizetype index = 0; index < tokens.size(); ++index) {
        if (!startsStatement(tokens, index) || !tokens[index].isWord())
            continue;
        const bool isSelect = tokens[index].is("select");
        qsizetype sign = index + 1;
        while (!isSelect && sign < tokens.size() && tokens[sign].isWord() && !tokens[sign].is("default") &&
               !QStringList{"if", "elsif", "when", "case", "while", "update"}.contains(tokens[index].name()))
            ++sign;
        if (sign > index + 1 && tokenIs(tokens, sign, "(") && tokenIs(tokens, sign + 2, ")")) // A type's length.
            sign += 3;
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

void collectMentions(const QString &source, const std::optional<TriggerCall> &trigger, int depth,
                     ChannelMentions &mentions)
{
    constexpr int DeepestString = 3;
    if (!source.contains("notify", Qt::CaseInsensitive) && !source.contains("listen", Qt::CaseInsensitive))
        return;
    for (const NotifyCall &call : notifyCalls(source)) {
        const std::optional<QString> name = evaluateChannel(inlineVariables(call.channel, source, call), trigger);
        mentions.hasComputedOne = mentions.hasComputedOne || !name;
        mentions.channels.append(name.value_or(QString()));
    }
    mentions.channels += listenedChannels(source);
    for (const Token &token : tokensOf(source)) {
        if (token.kind == SqlToken::String && depth < DeepestString)
            collectMentions(stringContent(token.text), trigger, depth + 1, mentions);
    }
}

} // namespace

QStringList listenedChannels(const QString &script)
{
    const Tokens tokens = tokensOf(script);
    QStringList channels;
    for (qsizetype index = 0; index + 1 < tokens.size(); ++index) {
        if (isChannelCommand(tokens, index, "listen"))
            channels.append(tokens[index + 1].name());
    }
    return channels;
}

QList<NotifyCall> notifyCalls(const QString &body)
{
    const Tokens tokens = tokensOf(body);
    QList<NotifyCall> calls;
    for (qsizetype index = 0; index + 1 < tokens.size(); ++index) {
        if (isChannelCommand(tokens, index, "notify"))
            calls.append({spanOf(body, tokens, index, index + 2), quoteLiteral(tokens[index + 1].name())});
        if (!tokens[index].is("pg_notify") || !tokens[index + 1].is("("))
            continue;
        const qsizetype comma = endOfExpression(tokens, index + 2);
        const qsizetype end = endOfExpression(tokens, comma + 1);
        // pg_stat_activity cuts a long statement short.
        if (tokenIs(tokens, comma, ",") && (end == tokens.size() || tokenIs(tokens, end, ")")))
            calls.append({spanOf(body, tokens, index, std::min(end + 1, tokens.size())),
                          spanOf(body, tokens, index + 2, comma), spanOf(body, tokens, comma + 1, end)});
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

QStringList TriggerCall::argumentsFrom(const QString &hex)
{
    QStringList arguments;
    for (const QByteArray &argument : QByteArray::fromHex(hex.toLatin1()).split('\0'))
        arguments.append(QString::fromUtf8(argument));
    arguments.removeLast(); // Each ends in a NUL.
    return arguments;
}

std::optional<QString> evaluateChannel(const QString &expression, const std::optional<TriggerCall> &trigger)
{
    const Tokens tokens = tokensOf(expression);
    QString name;
    for (qsizetype index = 0; index < tokens.size(); ++index) {
        const Token &token = tokens[index];
        const bool isArgument =
            token.is("tg_argv") && tokenIs(tokens, index + 3, "]") && tokens[index + 2].kind == SqlToken::Number;
        if (token.text.startsWith('\'')) {
            name += stringContent(token.text);
        } else if (token.text.startsWith("E'") && !QString(token.text).remove("\\\\").contains('\\')) {
            name += stringContent(token.text).replace("\\\\", "\\"); // As quoteLiteral() writes a backslash.
        } else if (trigger && isArgument) {
            name += trigger->arguments.value(tokens[index + 2].text.toInt());
            index += 3;
        } else if (trigger && (token.is("tg_table_name") || token.is("tg_relname"))) {
            name += trigger->table;
        } else if (trigger && token.is("tg_table_schema")) {
            name += trigger->schema;
        } else if (token.is("::")) {
            ++index;
        } else if (!token.is("(") && !token.is(")") && !token.is("|")) {
            return std::nullopt;
        }
    }
    return name;
}

ChannelMentions channelsMentionedIn(const QString &source, const std::optional<TriggerCall> &trigger)
{
    ChannelMentions mentions;
    collectMentions(source, trigger, 0, mentions);
    mentions.channels.removeIf([](const QString &name) { return !checkChannel(name); });
    mentions.channels.removeDuplicates();
    return mentions;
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

} // namespace Tusk
