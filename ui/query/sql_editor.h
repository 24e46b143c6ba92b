#pragma once

#include "core/sql/split.h"

#include "ui/query/scintilla.h"

namespace Tusk {

class ResultCache;
class SqlHighlighter;

/// The console's editor. Its positions count QChars, as the rest of the program does, and not Scintilla's bytes.
class SqlEditor : public QsciScintilla
{
    Q_OBJECT

public:
    explicit SqlEditor(ResultCache &cache, QWidget *parent = nullptr);

    /// The selection, or else the statement at the cursor.
    std::optional<SqlSpan> chosenSpan() const;
    /// Tints what is being run. The next edit clears it, and the underline.
    void markRunning(SqlSpan span);
    /// Underlines the word there, unless the text has been edited since markRunning().
    void underlineError(qsizetype position);
    QString underlinedText() const;

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void applyTheme();
    void fitMargin();
    void complete();
    void clearMarks();
    void mark(int indicator, qsizetype start, qsizetype end);
    qsizetype characterAt(long bytePosition) const { return text(0, int(bytePosition)).size(); }

    ResultCache &m_cache;
    SqlHighlighter *m_highlighter;
    bool m_isMarked = false;
    int m_keystrokes = 0;
};

} // namespace Tusk
