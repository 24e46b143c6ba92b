#include "ui/query/message_log.h"

#include "core/settings/preferences.h"
#include "ui/theme/theme.h"

#include <QScrollBar>
#include <QSyntaxHighlighter>

namespace Tusk {
namespace {

constexpr int ClockWidth = 14;

/// Takes a line's tone from its block's format, so that a change of theme recolours old lines too.
class MessagePainter : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &text) override
    {
        setFormat(0, int(text.size()),
                  Theme::color(Tone(currentBlock().blockFormat().intProperty(QTextFormat::UserProperty))));
        setFormat(0, ClockWidth, Theme::color(Tone::Muted));
    }
};

Tone toneOf(ConsoleMessage::Kind kind)
{
    switch (kind) {
    case ConsoleMessage::Kind::Tag: break;
    case ConsoleMessage::Kind::Notice: return Tone::Accent;
    case ConsoleMessage::Kind::Warning: return Tone::Warning;
    case ConsoleMessage::Kind::Notification: return Tone::Special;
    case ConsoleMessage::Kind::Failure: return Tone::Danger;
    }
    return Tone::Text;
}

} // namespace

MessageLog::MessageLog(QWidget *parent) : QPlainTextEdit(parent)
{
    setObjectName("messages");
    setAccessibleName(tr("Messages"));
    setPlaceholderText(tr("Command tags, notices and notifications appear here."));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(Theme::monospace());
    setMaximumBlockCount(2 * RunLog::MostMessages);
    document()->setDocumentMargin(Space::Small);
    connect(&Theme::instance(), &Theme::changed, new MessagePainter(document()), &QSyntaxHighlighter::rehighlight);
}

void MessageLog::append(const QList<ConsoleMessage> &messages)
{
    if (messages.isEmpty())
        return;
    const bool follows = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    for (const ConsoleMessage &message : messages) {
        QTextBlockFormat format;
        format.setProperty(QTextFormat::UserProperty, int(toneOf(message.kind)));
        if (cursor.atStart())
            cursor.setBlockFormat(format);
        else
            cursor.insertBlock(format);
        const QString clock =
            Preferences::current().display(Timestamp::fromDateTime(message.time)).time().toString(Qt::ISODateWithMs);
        cursor.insertText(clock.leftJustified(ClockWidth) +
                          QString(message.text).replace('\n', '\n' + QString(ClockWidth, ' ')));
    }
    cursor.endEditBlock();
    if (follows)
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace Tusk
