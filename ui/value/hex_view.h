#pragma once

#include <QAbstractScrollArea>

namespace Tusk {

/// Bytes as offsets, hex and ASCII. It paints only the lines on screen, so the size does not matter.
class HexView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    explicit HexView(QWidget *parent = nullptr);

    /// Also clears the highlight.
    void setBytes(const QByteArray &bytes);
    const QByteArray &bytes() const { return m_bytes; }

    /// Marks a range and scrolls to it; a length of 0 marks nothing. Ctrl+C copies it, or else everything, as hex.
    void setHighlight(qsizetype offset, qsizetype length);
    QByteArray highlighted() const { return m_bytes.mid(m_offset, m_length); }
    /// Where a byte's hex digits are in the viewport.
    QRect rectOf(qsizetype offset) const;

Q_SIGNALS:
    void byteClicked(qsizetype offset);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;

private:
    QRect cellsAt(qsizetype offset, int column, int count) const;
    QRect characterRectOf(qsizetype offset) const;
    int hexColumn(int index) const;
    int visibleLines() const;
    std::pair<qsizetype, qsizetype> visibleRange() const;
    void layOut();

    QByteArray m_bytes;
    qsizetype m_offset = 0;
    qsizetype m_length = 0;
    int m_bytesPerLine = 16;
    QSizeF m_cell;
};

} // namespace Tusk
