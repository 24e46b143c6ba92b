#include "core/query/script_outline.h"

#include "core/sql/lexer.h"
#include "core/sql/parameters.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

struct FoundCopy
{
    CopyStep step;
    qsizetype end = 0; ///< After the semicolon.
};

std::optional<FoundCopy> nextCopy(QStringView script, qsizetype from)
{
    SqlLexer lexer(script.mid(from));
    std::optional<SqlToken> first;
    std::optional<bool> isInbound;
    SqlToken previous;
    for (int depth = 0;;) {
        const std::optional<SqlToken> token = lexer.next();
        if (!token || token->isSymbol(';')) {
            if (isInbound)
                return FoundCopy{
                    {script.mid(from + first->start, previous.end() - first->start).toString(), *isInbound},
                    token ? from + token->end() : script.size()};
            if (!token)
                return std::nullopt;
            first.reset();
        } else if (token->kind != SqlToken::Comment) {
            first = first.value_or(*token);
            depth += token->isSymbol('(') - token->isSymbol(')');
            if (depth == 0 && first->isWord(u"copy") && (token->isWord(u"stdin") || token->isWord(u"stdout")) &&
                (previous.isWord(u"from") || previous.isWord(u"to")))
                isInbound = previous.isWord(u"from");
            previous = *token;
        }
    }
}

} // namespace

ScriptOutline::ScriptOutline(const QString &script)
{
    static const QRegularExpression endOfData(R"(^\\\.$)", QRegularExpression::MultilineOption);
    qsizetype kept = 0;
    bool mayHaveData = true;
    for (qsizetype at = 0; std::optional<FoundCopy> found = nextCopy(script, at);) {
        at = found->end;
        const qsizetype start = found->step.isInbound && mayHaveData ? script.indexOf('\n', at) + 1 : 0;
        const qsizetype end = start > 0 ? script.indexOf(endOfData, start) : -1;
        if (end >= 0) {
            found->step.inlineData = {start, end - start};
            sql += QStringView(script).mid(kept, start - kept);
            kept = at = end + 2;
            m_removed.append({start, kept - start});
        }
        mayHaveData = mayHaveData && (end >= 0 || !found->step.isInbound);
        copies.append(found->step);
    }
    sql += script.mid(kept);

    for (const SqlSpan &span : splitStatements(sql)) {
        const QStringView statement = QStringView(sql).mid(span.start, span.length);
        const SqlToken verb = SqlLexer(statement).next().value_or(SqlToken());
        const auto isOneOf = [&verb](std::initializer_list<QStringView> words) {
            return std::ranges::any_of(words, [&verb](QStringView word) { return verb.isWord(word); });
        };
        mayCommit = mayCommit || isOneOf({u"commit", u"end", u"prepare"});
        controlsTransaction = controlsTransaction || mayCommit || isOneOf({u"begin", u"start", u"rollback", u"abort"});
        for (const int number : statement.contains('$') ? parametersIn(statement) : QList<int>())
            parameterCount = std::max(parameterCount, number);
    }
}

QList<CopyStep> ScriptOutline::fileSteps(bool inbound) const
{
    QList<CopyStep> steps = copies;
    steps.removeIf([inbound](const CopyStep &step) { return step.isInbound != inbound || step.inlineData; });
    return steps;
}

qsizetype ScriptOutline::scriptPosition(qsizetype position) const
{
    for (const SqlSpan &removed : m_removed)
        position += position >= removed.start ? removed.length : 0;
    return position;
}

} // namespace Tusk
