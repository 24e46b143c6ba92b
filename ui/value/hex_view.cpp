#include "ui/value/hex_view.h"

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace Tusk {

HexView::HexView(QWidget *parent) : QAbstractScrollArea(parent)
{
    setAccessibleName(tr("Bytes"));
    setFrameShape(QFrame::NoFrame);
    offerActionsAsMenu(this);
    QAction *copy = addAction(tr("Copy as hex"), QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    connect(copy, &QAction::triggered, this,
            [this] { QApplication::clipboard()->setText((m_length > 0 ? highlighted() : m_bytes).toHex()); });
    connect(&Theme::instance(), &Theme::changed, this, &HexView::layOut);
    layOut();
}

void HexView::setBytes(const QByteArray &bytes)
{
    m_bytes = bytes;
    m_offset = m_length = 0;
    layOut();
    verticalScrollBar()->setValue(0);
}

void HexView::setHighlight(qsizetype offset, qsizetype length)
{
    m_offset = offset;
    m_length = length;
    const auto [first, end] = visibleRange();
    if (length > 0 && (offset < first || offset >= first + visibleLines() * m_bytesPerLine))
        verticalScrollBar()->setValue(int(offset / m_bytesPerLine));
    viewport()->update();
}

int HexView::hexColumn(int index) const
{
    return 10 + 3 * index + index / 8;
}

QRect HexView::cellsAt(qsizetype offset, int column, int count) const
{
    const qsizetype line = offset / m_bytesPerLine - verticalScrollBar()->value();
    // Each edge is rounded by itself, so that neighbours meet without a seam.
    const auto edge = [this](int at) {
        return Space::Small + qRound(at * m_cell.width()) - horizontalScrollBar()->value();
    };
    return {edge(column), Space::Tiny + qRound(double(line) * m_cell.height()), edge(column + count) - edge(column),
            qRound(m_cell.height())};
}

QRect HexView::rectOf(qsizetype offset) const
{
    return cellsAt(offset, hexColumn(int(offset % m_bytesPerLine)), 3);
}

QRect HexView::characterRectOf(qsizetype offset) const
{
    return cellsAt(offset, hexColumn(m_bytesPerLine) + int(offset % m_bytesPerLine), 1);
}

int HexView::visibleLines() const
{
    return std::max(1, int((viewport()->height() - Space::Tiny) / m_cell.height()));
}

std::pair<qsizetype, qsizetype> HexView::visibleRange() const
{
    const qsizetype first = qsizetype(verticalScrollBar()->value()) * m_bytesPerLine;
    return {first, std::min(m_bytes.size(), first + (visibleLines() + 1) * m_bytesPerLine)};
}

void HexView::layOut()
{
    const QFontMetricsF metrics(Theme::monospace());
    m_cell = {metrics.horizontalAdvance('0'), std::ceil(metrics.height()) + 2};
    const auto widthFor = [this](int count) { return int((hexColumn(count) + count) * m_cell.width()) + Space::Large; };
    m_bytesPerLine = widthFor(16) + verticalScrollBar()->sizeHint().width() <= width() ? 16 : 8;

    const int lines = int((m_bytes.size() + m_bytesPerLine - 1) / m_bytesPerLine);
    verticalScrollBar()->setRange(0, std::max(0, lines - visibleLines()));
    verticalScrollBar()->setPageStep(visibleLines());
    horizontalScrollBar()->setRange(0, std::max(0, widthFor(m_bytesPerLine) - viewport()->width()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    viewport()->update();
}

void HexView::resizeEvent(QResizeEvent *)
{
    layOut();
}

void HexView::paintEvent(QPaintEvent *)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), Theme::color(Tone::Surface));
    painter.setFont(Theme::monospace());
    const auto draw = [&painter](const QRect &rect, const QString &text, Tone tone, bool marked) {
        if (marked)
            painter.fillRect(rect, Theme::color(Tone::Selection));
        painter.setPen(Theme::color(marked ? Tone::Accent : tone));
        painter.drawText(rect, Qt::AlignCenter | Qt::TextDontClip, text);
    };
    const auto [first, end] = visibleRange();
    for (qsizetype offset = first; offset < end; ++offset) {
        if (offset % m_bytesPerLine == 0)
            draw(cellsAt(offset, 0, 8), QString("%1").arg(offset, 8, 16, QChar('0')), Tone::Muted, false);
        const quint8 byte = m_bytes.at(offset);
        const bool marked = offset >= m_offset && offset < m_offset + m_length;
        const bool printable = byte >= ' ' && byte < 0x7f;
        draw(rectOf(offset), QString("%1").arg(byte, 2, 16, QChar('0')), byte ? Tone::Text : Tone::Muted, marked);
        draw(characterRectOf(offset), QChar(printable ? byte : 0xb7), printable ? Tone::Text : Tone::Muted, marked);
    }
}

void HexView::mousePressEvent(QMouseEvent *event)
{
    const auto [first, end] = visibleRange();
    for (qsizetype offset = first; offset < end; ++offset) {
        if (rectOf(offset).contains(event->pos()) || characterRectOf(offset).contains(event->pos())) {
            Q_EMIT byteClicked(offset);
            return;
        }
    }
}

} // namespace Tusk
