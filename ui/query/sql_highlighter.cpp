#include "ui/query/sql_highlighter.h"

#include "core/query/completion.h"
#include "core/sql/lexer.h"
#include "ui/theme/theme.h"

#include <cctype>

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

/// Brackets are left out, since Scintilla pairs only those of one style.
bool mayJoinALigature(char byte)
{
    return std::ispunct(quint8(byte)) && std::string_view("()[]{}").find(byte) == std::string_view::npos;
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
    for (const Tone tone : {Tone::Text, Tone::Accent, Tone::Good, Tone::Special, Tone::Muted, Tone::Warning}) {
        setColor(Theme::color(tone), style + Twin);
        setColor(Theme::color(tone), style++);
    }
}

void SqlHighlighter::styleText(int start, int end)
{
    while (start > 0 && editor()->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, start - 1) % Twin != Plain)
        --start; // Back to the start of a string or comment that began on an earlier line.
    const QString text = editor()->text(start, end);
    startStyling(start);
    qsizetype styled = 0;
    int byteAt = start;
    const auto styleUpTo = [&](qsizetype position, Style style) {
        int run = 0;
        for (const char byte : QStringView(text).sliced(styled, position - styled).toUtf8()) {
            if (byteAt++ % 2 == 1 && mayJoinALigature(byte)) {
                setStyling(std::exchange(run, 0), style);
                setStyling(1, style + Twin);
            } else {
                ++run;
            }
        }
        setStyling(run, style);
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
