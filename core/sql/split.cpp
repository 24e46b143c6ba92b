#include "core/sql/split.h"

#include "core/sql/lexer.h"

namespace Tusk {

QList<SqlSpan> splitStatements(QStringView script)
{
    QList<SqlSpan> statements;
    SqlSpan current;
    SqlToken previous;
    int parentheses = 0;
    int blocks = 0; // BEGIN ATOMIC, and each CASE inside it, wait for an END.
    SqlLexer lexer(script);
    while (const std::optional<SqlToken> token = lexer.next()) {
        if (token->kind == SqlToken::Comment)
            continue;
        if (token->isSymbol(';') && parentheses == 0 && blocks == 0) {
            if (current.length > 0)
                statements.append(std::exchange(current, {}));
            previous = {};
            continue;
        }
        if (current.length == 0)
            current.start = token->start;
        current.length = token->end() - current.start;

        if (token->isSymbol('('))
            ++parentheses;
        else if (token->isSymbol(')') && parentheses > 0)
            --parentheses;
        else if (blocks > 0)
            blocks += int(token->isWord(u"case")) - int(token->isWord(u"end"));
        else if (token->isWord(u"atomic") && previous.isWord(u"begin") && parentheses == 0)
            blocks = int(script.sliced(current.start).startsWith(u"create", Qt::CaseInsensitive));
        previous = *token;
    }
    if (current.length > 0)
        statements.append(current);
    return statements;
}

std::optional<SqlSpan> statementAt(QStringView script, qsizetype position)
{
    std::optional<SqlSpan> before;
    for (const SqlSpan &span : splitStatements(script)) {
        if (position < span.start && before && !script.sliced(before->end(), position - before->end()).contains('\n'))
            break;
        if (position <= span.end())
            return span;
        before = span;
    }
    return before;
}

} // namespace Tusk
