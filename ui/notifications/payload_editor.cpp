#include "ui/notifications/payload_editor.h"

#include "core/notify/json_payload.h"
#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QPlainTextEdit>
#include <QTextDocument>

namespace Tusk {

PayloadEditor::PayloadEditor() : m_text(new QPlainTextEdit), m_verdict(plainLabel()), m_counter(plainLabel())
{
    m_text->setObjectName("payload");
    m_text->setAccessibleName(tr("Payload"));
    m_text->setPlaceholderText(tr("Payload"));
    m_text->setFont(Theme::monospace());
    setLook(m_text, "field");
    m_text->setTabChangesFocus(true);
    m_text->setMinimumHeight(2 * Theme::rowHeight());
    m_verdict->setObjectName("jsonVerdict");
    m_verdict->setWordWrap(true);
    m_counter->setObjectName("byteCounter");

    auto *row = new QHBoxLayout;
    row->addWidget(m_verdict, 1);
    row->addWidget(m_counter, 0, Qt::AlignTop);
    QVBoxLayout *column = flushColumn(this);
    column->setSpacing(Space::Tiny);
    column->addWidget(m_text, 1);
    column->addLayout(row);
    setFocusProxy(m_text);
    connect(m_text, &QPlainTextEdit::textChanged, this, &PayloadEditor::check);
    check();
}

QString PayloadEditor::text() const
{
    // toPlainText() would turn a no-break space into a plain one.
    return m_text->document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

void PayloadEditor::setText(const QString &text)
{
    m_text->setPlainText(text);
}

void PayloadEditor::setLimit(qsizetype limit)
{
    if (std::exchange(m_limit, limit) != limit)
        check();
}

bool PayloadEditor::isTooLong() const
{
    return m_limit > 0 && text().toUtf8().size() > m_limit;
}

void PayloadEditor::check()
{
    const QString payload = text();
    const QString trimmed = payload.trimmed();
    const Status json = checkJson(payload);
    m_isBrokenJson = !json && (trimmed.startsWith('{') || trimmed.startsWith('['));
    m_verdict->setText(json                ? tr("Valid JSON")
                       : m_isBrokenJson    ? json.error().message
                       : payload.isEmpty() ? QString()
                                           : tr("Plain text"));
    setLook(m_verdict, m_isBrokenJson ? "danger" : "muted");

    const qsizetype size = payload.toUtf8().size();
    m_counter->setText(m_limit == 0  ? formatCount(size, tr("byte"), tr("bytes"))
                       : isTooLong() ? tr("Too long: %1 of %2 bytes").arg(formatCount(size), formatCount(m_limit))
                                     : tr("%1 of %2 bytes").arg(formatCount(size), formatCount(m_limit)));
    setLook(m_counter, isTooLong() ? "danger" : "muted");
    Q_EMIT changed();
}

} // namespace Tusk
