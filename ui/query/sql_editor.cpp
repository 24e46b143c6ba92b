#include "ui/query/sql_editor.h"

#include "core/query/completion.h"
#include "core/query/result_cache.h"
#include "core/sql/lexer.h"
#include "ui/query/sql_highlighter.h"
#include "ui/theme/theme.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QRegularExpression>

namespace Tusk {

enum EditorIndicator { RunningIndicator = 8, ErrorIndicator };

SqlEditor::SqlEditor(ResultCache &cache, QWidget *parent)
    : QsciScintilla(parent), m_cache(cache), m_highlighter(new SqlHighlighter(this))
{
    setAccessibleName(tr("SQL"));
    setAccessibleDescription(tr("Ctrl+Return runs the statement at the cursor. F6 moves to the results."));
    setFrameShape(QFrame::NoFrame);
    setUtf8(true);
    setEolMode(EolUnix);
    setLexer(m_highlighter);
    setAutoIndent(true);
    m_highlighter->setAutoIndentStyle(AiMaintain);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, Space::Small);
    setExtraAscent(2);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    indicatorDefine(FullBoxIndicator, RunningIndicator);
    indicatorDefine(SquiggleIndicator, ErrorIndicator);
    setIndicatorDrawUnder(true, RunningIndicator);

    SendScintilla(SCI_AUTOCSETSEPARATOR, '\n');
    SendScintilla(SCI_AUTOCSETTYPESEPARATOR, '\r');
    SendScintilla(SCI_AUTOCSETIGNORECASE, 1);
    SendScintilla(SCI_AUTOCSETAUTOHIDE, 0L);
    SendScintilla(SCI_AUTOCSETORDER, SC_ORDER_CUSTOM);
    SendScintilla(SCI_AUTOCSETMAXHEIGHT, 10);

    connect(this, &QsciScintilla::textChanged, this, &SqlEditor::clearMarks, Qt::QueuedConnection);
    connect(this, &QsciScintilla::textChanged, this, [this] { m_isMarked = false; });
    connect(this, &QsciScintilla::linesChanged, this, &SqlEditor::fitMargin);
    connect(&Theme::instance(), &Theme::changed, this, &SqlEditor::applyTheme);
    applyTheme();
}

void SqlEditor::applyTheme()
{
    m_highlighter->applyTheme();
    setMarginsFont(Theme::monospace());
    setMarginsBackgroundColor(Theme::color(Tone::Surface));
    setMarginsForegroundColor(Theme::color(Tone::Muted));
    setCaretForegroundColor(Theme::color(Tone::Text));
    setSelectionBackgroundColor(Theme::color(Tone::Selection));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(Theme::color(Tone::Selection));
    setMatchedBraceForegroundColor(Theme::color(Tone::Text));
    setUnmatchedBraceBackgroundColor(Theme::color(Tone::Surface));
    setUnmatchedBraceForegroundColor(Theme::color(Tone::Danger));
    setIndicatorForegroundColor(Theme::color(Tone::Danger), ErrorIndicator);
    QColor tint = Theme::color(Tone::Accent);
    tint.setAlpha(18);
    setIndicatorForegroundColor(tint, RunningIndicator);
    setIndicatorOutlineColor(Qt::transparent, RunningIndicator);
    fitMargin();
}

void SqlEditor::fitMargin()
{
    setMarginWidth(0, QString::number(std::max(lines(), 10) * 100));
}

std::optional<SqlSpan> SqlEditor::chosenSpan() const
{
    const qsizetype start = characterAt(SendScintilla(SCI_GETSELECTIONSTART));
    const qsizetype end = characterAt(SendScintilla(SCI_GETSELECTIONEND));
    return start < end ? SqlSpan{start, end - start} : statementAt(text(), start);
}

void SqlEditor::mark(int indicator, qsizetype start, qsizetype end)
{
    const QString script = text();
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_INDICATORFILLRANGE, ulong(script.left(start).toUtf8().size()),
                  long(script.mid(start, end - start).toUtf8().size()));
}

void SqlEditor::clearMarks()
{
    if (m_isMarked)
        return;
    for (const int indicator : {RunningIndicator, ErrorIndicator}) {
        SendScintilla(SCI_SETINDICATORCURRENT, indicator);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, long(length()));
    }
}

void SqlEditor::markRunning(SqlSpan span)
{
    cancelList();
    ++m_keystrokes;
    m_isMarked = false;
    clearMarks();
    m_isMarked = true;
    mark(RunningIndicator, span.start, span.end());
}

void SqlEditor::underlineError(qsizetype position)
{
    const QString script = text();
    if (!m_isMarked || script.isEmpty())
        return;
    const std::optional<SqlToken> word = SqlLexer(QStringView(script).mid(position, 200)).next();
    const qsizetype start = word ? position : std::max<qsizetype>(std::min(position, script.size()) - 1, 0);
    mark(ErrorIndicator, start, word ? position + word->end() : start + 1);
    ensureLineVisible(int(script.left(start).count('\n')));
    SendScintilla(SCI_SCROLLRANGE, ulong(script.left(start).toUtf8().size()), long(script.left(start).toUtf8().size()));
}

QString SqlEditor::underlinedText() const
{
    const auto runEnd = [this](long position) {
        return SendScintilla(SCI_INDICATOREND, ulong(ErrorIndicator), position);
    };
    const long start = SendScintilla(SCI_INDICATORVALUEAT, ulong(ErrorIndicator), 0L) ? 0 : runEnd(0);
    return start < runEnd(start) ? text(int(start), int(runEnd(start))) : QString();
}

void SqlEditor::keyPressEvent(QKeyEvent *event)
{
    ++m_keystrokes;
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        return complete();
    QsciScintilla::keyPressEvent(event);
    // The list opens by itself only after a dot, so that Return at the end of a word stays a line break.
    const bool narrowsList = isListActive() && !event->text().isEmpty();
    if (narrowsList &&
        !event->text().contains(QRegularExpression(R"([\w."\x08])", QRegularExpression::UseUnicodePropertiesOption)))
        cancelList();
    else if (narrowsList || event->text() == u".")
        complete();
}

/// QScintilla crashes when it is to show a list at a place that no screen has.
static bool isOnAScreen(const QsciScintilla &editor, long position)
{
    const QPoint place(int(editor.SendScintilla(QsciScintilla::SCI_POINTXFROMPOSITION, 0UL, position)),
                       int(editor.SendScintilla(QsciScintilla::SCI_POINTYFROMPOSITION, 0UL, position)));
    return QGuiApplication::screenAt(editor.viewport()->mapToGlobal(place)) != nullptr;
}

void SqlEditor::complete()
{
    const long cursor = SendScintilla(SCI_GETCURRENTPOS);
    const std::optional<Completion> completion = Completion::at(text(), characterAt(cursor));
    if (!completion)
        return cancelList();
    m_cache.lookUp(completion->lookup(), this,
                   [this, completion, cursor, asked = m_keystrokes](const QList<QStringList> &found) {
                       if (asked != m_keystrokes || cursor != SendScintilla(SCI_GETCURRENTPOS))
                           return;
                       const QStringList choices = completion->choices(found);
                       cancelList();
                       if (choices.isEmpty() || choices == QStringList{completion->typed()})
                           return;
                       const qsizetype typedSize = completion->typed().toUtf8().size();
                       if (!isOnAScreen(*this, cursor - typedSize))
                           return;
                       SendScintilla(SCI_AUTOCSHOW, uintptr_t(typedSize), choices.join('\n').toUtf8().constData());
                       SendScintilla(SCI_AUTOCSELECT, uintptr_t(0), choices.first().toUtf8().constData());
                   });
}

} // namespace Tusk
