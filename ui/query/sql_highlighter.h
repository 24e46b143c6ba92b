#pragma once

#include "ui/query/scintilla.h"

namespace Tusk {

/// Colours SQL with our own lexer, since QScintilla's knows neither dollar quotes nor nested comments.
class SqlHighlighter : public QsciLexerCustom
{
public:
    enum Style { Plain, Keyword, String, Number, Comment, QuotedName };
    /// Each style has a twin that looks the same, this much higher. Scintilla ignores a font's wish for no ligatures,
    /// but draws each run of one style apart; so punctuation takes turns between the two, and `<>` stays as typed.
    static constexpr int Twin = QuotedName + 1;

    using QsciLexerCustom::QsciLexerCustom;

    void applyTheme();

    const char *language() const override { return "PostgreSQL"; }
    QString description(int style) const override { return style < 2 * Twin ? QString::number(style) : QString(); }
    void styleText(int start, int end) override;
};

} // namespace Tusk
