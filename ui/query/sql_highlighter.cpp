#include "ui/query/sql_highlighter.h"

#include "core/query/completion.h"
#include "core/sql/lexer.h"
#include "ui/theme/theme.h"

namespace Tusk {
namespace {

SqlHighlighter::Style styleOf(const SqlToken &token)
{
    switch (token.kind) {
    case SqlToken::Word: return isSqlKeyword(token.text) ? SqlHighlighter::Keyword : SqlHighlighter::Plain;
    case SqlToken::QuotedName: return SqlHighlighter::QuotedName;
    case SqlToken::String: return SqlHighlighter::String;
    case SqlToken::Number: return SqlHighlighter::Number;
    case SqlToken::Comment: return SqlHighlighter::Comment;
    case SqlToken::Symbol: break;
    }
    return SqlHighlighter::Plain;
}

} // namespace

void SqlHighlighter::applyTheme()
{
    setDefaultFont(Theme::monospace());
    setDefaultPaper(Theme::color(Tone::Surface));
    setDefaultColor(Theme::color(Tone::Text));
    setFont(Theme::monospace());
    setPaper(Theme::color(Tone::Surface));
    int style = Plain;
    for (const Tone tone : {Tone::Text, Tone::Accent, Tone::Good, Tone::Special, Tone::Muted, Tone::Warning})
        setColor(Theme::color(tone), style++);
}

void SqlHighlighter::styleText(int start, int end)
{
    while (start > 0 && editor()->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, start - 1) != Plain)
        --start; // Back to the start of a string or comment that began on an earlier line.
    const QString text = editor()->text(start, end);
    startStyling(start);
    qsizetype styled = 0;
    const auto styleUpTo = [&](qsizetype position, Style style) {
        setStyling(int(QStringView(text).sliced(styled, position - styled).toUtf8().size()), style);
        styled = position;
    };
    SqlLexer lexer(text);
    while (const std::optional<SqlToken> token = lexer.next()) {
        if (const Style style = styleOf(*token); style != Plain) {
            styleUpTo(token->start, Plain);
            styleUpTo(token->end(), style);
        }
    }
    styleUpTo(text.size(), Plain);
}

} // namespace Tusk
