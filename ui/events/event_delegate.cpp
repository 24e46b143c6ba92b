#include "ui/events/event_delegate.h"

#include "ui/events/event_model.h"

#include <QPainter>

namespace Tusk {
namespace {

constexpr int CellPadding = 6;

/// Where its begin or commit is not listed, a transaction's bracket ends at its first or last row that is.
void paintBracket(QPainter &painter, const QRect &cell, const EventRow &row, const EventRow *above,
                  const EventRow *below)
{
    const auto joins = [&row](const EventRow *other) {
        return !other || (other->inTransaction && other->xid == row.xid);
    };
    const bool goesUp = !row.is(OpeningKinds) && joins(above);
    const bool goesDown = !row.is(ClosingKinds) && joins(below);
    const int x = cell.left() + CellPadding;
    const int top = goesUp ? cell.top() : goesDown ? cell.center().y() : cell.top() + Space::Tiny;
    const int bottom = goesDown ? cell.bottom() : goesUp ? cell.center().y() : cell.bottom() - Space::Tiny;
    const QColor color = Theme::color(Tone::Muted);
    painter.fillRect(QRect(x, top, 1, bottom - top + 1), color);
    if (!goesUp)
        painter.fillRect(QRect(x, top, CellPadding, 1), color);
    if (!goesDown)
        painter.fillRect(QRect(x, bottom, CellPadding, 1), color);
}

/// Returns where the cell's own text may start.
int paintNote(QPainter &painter, QRect area, const QString &note, const QStyleOptionViewItem &option)
{
    themedIcon("bookmark", Tone::Special)
        .paint(&painter, QRect(area.left(), area.center().y() + 1 - Space::Small, Space::Large, Space::Large));
    area.setLeft(area.left() + Space::Large + Space::Tiny);
    const QString shown = option.fontMetrics.elidedText(note, Qt::ElideRight, area.width() / 2);
    painter.setFont(option.font);
    painter.setPen(Theme::color(Tone::Special));
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, shown);
    return area.left() + option.fontMetrics.horizontalAdvance(shown) + Space::Small;
}

} // namespace

void EventDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    using Look = EventColumn::Look;
    const auto &model = *static_cast<const EventModel *>(index.model());
    const EventRow *row = model.eventRow(index);
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, Theme::color(Tone::Selection));
    else if (row && row->kind == EventKind::Gap)
        painter->fillRect(option.rect, Theme::wash(Tone::Warning));
    if (!row)
        return;

    const EventColumn &column = model.columns().at(index.column());
    const bool isUndone = row->fate != Capture::Fate::Stands;
    QString text = column.text(*row);
    QRect area = option.rect.adjusted(CellPadding, 0, -Space::Tiny, 0);
    Tone tone = column.look == Look::Quiet || row->is(FramingKinds) || isUndone ? Tone::Muted : Tone::Text;
    QFont font = option.font;
    if (column.look == Look::Kind) {
        const auto neighbour = [&](int step) -> const EventRow * {
            static const EventRow pastTheEnd{};
            if (const QModelIndex other = index.siblingAtRow(index.row() + step); other.isValid())
                return model.eventRow(other);
            const bool mayGoOn = step < 0 ? model.offset() > 0 : model.rowCount() == EventModel::WindowSize;
            return mayGoOn ? nullptr : &pastTheEnd;
        };
        if (row->inTransaction)
            paintBracket(*painter, option.rect, *row, neighbour(-1), neighbour(1));
        area.adjust(Space::Medium, 0, 0, 0);
        text = kindSign(row->kind) + ' ' + text;
        tone = isUndone ? Tone::Muted : kindTone(row->kind);
        font.setStrikeOut(isUndone);
    }
    if (const std::optional<Tone> own = column.tone && !isUndone ? column.tone(*row) : std::nullopt) {
        tone = *own;
        font.setItalic(tone != Tone::Accent);
        font.setBold(tone == Tone::Accent);
    }
    if (const auto bookmark = model.bookmarks().find(row->number); bookmark != model.bookmarks().end()) {
        if (index.column() == 0)
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                              Theme::color(Tone::Special));
        if (column.look == Look::Summary)
            area.setLeft(paintNote(*painter, area, *bookmark, option));
    }
    painter->setFont(font);
    painter->setPen(Theme::color(tone));
    // Laying text out is most of a repaint, so leave out what cannot fit.
    const qsizetype room = qsizetype(area.width() / QFontMetricsF(font).horizontalAdvance('0'));
    if (text.size() > room)
        text = text.first(std::max<qsizetype>(room - 1, 0)) + "…";
    painter->drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, text);
}

} // namespace Tusk
