#include "core/filter/lexer.h"

#include <QStringList>

namespace Tusk {
namespace {

bool isBlank(QChar character)
{
    return character.isSpace() || character == QChar::ByteOrderMark;
}

bool endsWord(QChar character)
{
    return isBlank(character) || QStringView(u"()',=!<>~\".&|").contains(character);
}

/// Reads from an opening quote to past its closing one. Curly quotes come with text pasted from a document.
QString readQuotedText(const QString &text, qsizetype &at, FilterToken &token)
{
    const QChar opening = text[at++];
    const QChar closing = opening == u'‘' ? u'’' : opening == u'“' ? u'”' : opening;
    QString inside;
    token.hasQuotes = true;
    while (at < text.size()) {
        if (text[at] == closing && (++at == text.size() || text[at] != closing))
            return inside;
        inside += text[at++];
    }
    token.isUnclosed = true;
    return inside;
}

void readPath(const QString &text, qsizetype &at, FilterToken &token)
{
    for (;; ++at) {
        FilterToken::Part part{.isQuoted = at < text.size() && (text[at] == '"' || text[at] == u'“')};
        if (part.isQuoted)
            part.text = readQuotedText(text, at, token);
        while (!part.isQuoted && at < text.size() && !endsWord(text[at]))
            part.text += text[at++];
        token.text += (token.parts.isEmpty() ? "" : ".") + part.text;
        token.parts.append(part);
        if (at == text.size() || text[at] != '.')
            return;
    }
}

} // namespace

QList<FilterToken> tokenizeFilter(const QString &text)
{
    static const QStringList pairs = {"==", "!=", "<>", "<=", ">=", "!~", "&&", "||"};
    QList<FilterToken> tokens;
    for (qsizetype at = 0; at < text.size();) {
        const QChar first = text[at];
        if (isBlank(first)) {
            ++at;
            continue;
        }
        FilterToken token{.type = FilterToken::Path, .position = at};
        if (first == '\'' || first == u'‘') {
            token.type = FilterToken::String;
            token.text = readQuotedText(text, at, token);
        } else if (endsWord(first) && first != '"' && first != '.') {
            token.type = FilterToken::Symbol;
            token.text = text.mid(at, pairs.contains(text.mid(at, 2)) ? 2 : 1);
            at += token.text.size();
        } else {
            readPath(text, at, token);
        }
        token.length = at - token.position;
        tokens.append(token);
    }
    tokens.append(FilterToken{.position = text.size()});
    return tokens;
}

} // namespace Tusk
