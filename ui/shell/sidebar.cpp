#include "ui/shell/sidebar.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace Tusk {
namespace {

enum SidebarRole { BadgeTextRole = Qt::UserRole, BadgeToneRole };

class RoomyRows : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;
    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, Theme::rowHeight() + 6};
    }
};

} // namespace

void SidebarItem::setBadge(const Badge &badge)
{
    setData(0, BadgeTextRole, badge.text);
    setData(0, BadgeToneRole, int(badge.tone));
    setData(0, Qt::AccessibleDescriptionRole, badge.text);
}

Sidebar::Sidebar(QWidget *parent) : QTreeWidget(parent)
{
    setObjectName("sidebar");
    setAccessibleName(tr("Connections and captures"));
    setHeaderHidden(true);
    setIndentation(0);
    setItemsExpandable(false);
    setItemDelegate(new RoomyRows(this));
    setMinimumWidth(150);
}

QList<SidebarItem *> Sidebar::lines(SidebarItem *root) const
{
    QList<SidebarItem *> found;
    const QTreeWidgetItem *parent = root ? root : invisibleRootItem();
    for (int index = 0; index < parent->childCount(); ++index)
        found += lines(static_cast<SidebarItem *>(parent->child(index)));
    if (root)
        found.append(root);
    return found;
}

QModelIndex Sidebar::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    // A server's line only leads to its first view, which would trap the Up key.
    const QModelIndex next = QTreeWidget::moveCursor(action, modifiers);
    return action == MoveUp && model()->hasChildren(next) && indexAbove(next).isValid() ? indexAbove(next) : next;
}

void Sidebar::drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    constexpr int IconSize = 16;
    const bool isCurrent = index == currentIndex();
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (isCurrent) {
        painter->setPen(hasFocus() ? QPen(Theme::color(Tone::Accent)) : Qt::NoPen);
        painter->setBrush(Theme::color(Tone::Selection));
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6);
    }

    QRect rest = option.rect.adjusted(index.parent().isValid() ? Space::Large : Space::Small, 0, -Space::Small, 0);
    index.data(Qt::DecorationRole)
        .value<QIcon>()
        .paint(painter, rest.left(), rest.center().y() - IconSize / 2 + 1, IconSize, IconSize);
    rest.setLeft(rest.left() + IconSize + Space::Small);

    if (const QString badge = index.data(BadgeTextRole).toString(); !badge.isEmpty()) {
        const auto tone = Tone(index.data(BadgeToneRole).toInt());
        const int width = std::max(fontMetrics().horizontalAdvance(badge) + Space::Medium, 20);
        const QRect pill(rest.right() - width, rest.center().y() - 8, width, 18);
        painter->setPen(Qt::NoPen);
        painter->setBrush(Theme::wash(tone));
        painter->drawRoundedRect(pill, 9, 9);
        painter->setPen(Theme::color(tone));
        painter->drawText(pill, Qt::AlignCenter, badge);
        rest.setRight(pill.left() - Space::Tiny);
    }

    QFont titleFont = font();
    titleFont.setWeight(model()->hasChildren(index) ? QFont::DemiBold : QFont::Normal);
    painter->setFont(titleFont);
    painter->setPen(Theme::color(Tone::Text));
    painter->drawText(rest, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, rest.width()));
    painter->restore();
}

} // namespace Tusk
