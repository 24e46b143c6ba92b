#include "core/sql/parameters.h"

#include "core/sql/lexer.h"

namespace Tusk {

QList<int> parametersIn(QStringView statement)
{
    QList<int> numbers;
    SqlLexer lexer(statement);
    bool isDefinition = false;
    int word = -1;
    while (const std::optional<SqlToken> token = lexer.next()) {
        word += token->kind == SqlToken::Word;
        isDefinition = isDefinition || (word == 0 && token->isWord(u"create"));
        if ((word == 0 && token->isWord(u"prepare")) ||
            (isDefinition && word < 4 && (token->isWord(u"function") || token->isWord(u"procedure"))))
            return {};
        if (token->kind == SqlToken::String || !token->text.startsWith('$'))
            continue;
        const QStringView rest = statement.mid(token->start + 1, 6);
        if (const int number =
                rest.first(std::ranges::find_if_not(rest, [](QChar each) { return each.isDigit(); }) - rest.begin())
                    .toInt())
            numbers.append(number);
    }
    return numbers;
}

} // namespace Tusk
