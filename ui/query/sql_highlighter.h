#pragma once

#include "ui/query/scintilla.h"

namespace Tusk {

/// Colours SQL with our own lexer, since QScintilla's knows neither dollar quotes nor nested comments.
class SqlHighlighter : public QsciLexerCustom
{
public:
    enum Style { Plain, Keyword, String, Number, Comment, QuotedName };

    using QsciLexerCustom::QsciLexerCustom;

    void applyTheme();

    const char *language() const override { return "PostgreSQL"; }
    QString description(int style) const override { return style <= QuotedName ? QString::number(style) : QString(); }
    void styleText(int start, int end) override;
};

} // namespace Tusk
