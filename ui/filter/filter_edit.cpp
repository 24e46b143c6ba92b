#include "ui/filter/filter_edit.h"

#include "core/settings/preferences.h"
#include "ui/theme/style_sheet.h"
#include "ui/theme/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QPainter>
#include <QStringListModel>

namespace Tusk {

QTimeZone typingZone()
{
    return Preferences::current().showsUtc ? QTimeZone::utc() : QTimeZone::systemTimeZone();
}

FilterEdit::FilterEdit() : m_choices(new QStringListModel(this)), m_completer(new QCompleter(m_choices, this))
{
    setFont(Theme::monospace());
    setMaxLength(INT_MAX); // The parser refuses what is too long; Qt would cut it silently.
    m_completer->setWidget(this);
    m_completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    connect(m_completer, qOverload<const QString &>(&QCompleter::activated), this, &FilterEdit::complete);
    connect(this, &QLineEdit::textChanged, this, &FilterEdit::check);
    connect(this, &QLineEdit::textEdited, this,
            [this](const QString &typed) { typed.isEmpty() ? popup()->hide() : offerCompletions(); });
}

/// Made at its first use, since it needs a style sheet of its own.
QAbstractItemView *FilterEdit::popup()
{
    QAbstractItemView *popup = m_completer->popup();
    if (popup->styleSheet().isEmpty()) {
        popup->setFont(font());
        setLook(popup, "popup");
        useThemeStyleSheet(popup);
        popup->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        popup->setAccessibleName(tr("Completions"));
    }
    return popup;
}

void FilterEdit::setVocabulary(const Vocabulary &vocabulary)
{
    m_vocabulary = vocabulary;
    if (m_filter)
        m_remark = m_vocabulary.doubt(*m_filter);
    update();
    Q_EMIT checked();
}

void FilterEdit::check()
{
    const auto parsed = Filter::parse(text(), typingZone());
    m_filter = parsed ? std::optional(*parsed) : std::nullopt;
    m_remark = parsed ? m_vocabulary.doubt(*parsed) : parsed.error();
    update();
    Q_EMIT checked();
}

void FilterEdit::offerCompletions()
{
    constexpr int PopupWidth = 280;
    const Vocabulary::Completion completion = m_vocabulary.complete(text().first(cursorPosition()));
    if (completion.choices.isEmpty()) {
        popup()->hide();
        return;
    }
    m_wordStart = int(completion.position);
    m_choices->setStringList(completion.choices);
    const int typedWidth = fontMetrics().horizontalAdvance(text().mid(m_wordStart, cursorPosition() - m_wordStart));
    m_completer->complete({cursorRect().left() - typedWidth, 0, PopupWidth, height()});
    popup()->setCurrentIndex({});
}

void FilterEdit::complete(const QString &choice)
{
    setSelection(m_wordStart, cursorPosition() - m_wordStart);
    insert(choice);
}

bool FilterEdit::focusNextPrevChild(bool next)
{
    return !popup()->isVisible() && QLineEdit::focusNextPrevChild(next); // Tab completes.
}

void FilterEdit::keyPressEvent(QKeyEvent *event)
{
    QAbstractItemView *popup = this->popup();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (popup->isVisible() && isEnter && popup->currentIndex().isValid()) {
        event->ignore(); // The completer takes it.
    } else if (!popup->isVisible() && event->key() == Qt::Key_Down && !isModified() && !text().isEmpty()) {
        Q_EMIT leftDownwards();
    } else if (!popup->isVisible() && event->key() == Qt::Key_Down) {
        offerCompletions();
    } else if (popup->isVisible() && event->key() == Qt::Key_Tab) {
        const QString choice = m_choices->stringList().value(std::max(popup->currentIndex().row(), 0));
        popup->hide();
        complete(choice);
    } else {
        if (isEnter)
            popup->hide();
        QLineEdit::keyPressEvent(event);
    }
}

void FilterEdit::paintEvent(QPaintEvent *event)
{
    QLineEdit::paintEvent(event);
    if (!m_remark)
        return;
    const auto widthOf = [this](qsizetype length) { return fontMetrics().horizontalAdvance(text().left(length)); };
    const int origin = cursorRect().center().x() - widthOf(cursorPosition());
    const int left = widthOf(m_remark->position);
    const int width = std::max(widthOf(m_remark->position + m_remark->length) - left, fontMetrics().averageCharWidth());
    QPainter(this).fillRect(origin + left, cursorRect().bottom() - 1, width, 2,
                            Theme::color(m_filter ? Tone::Warning : Tone::Danger));
}

} // namespace Tusk
