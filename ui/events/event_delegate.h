#pragma once

#include <QStyledItemDelegate>

namespace Tusk {

/// Draws the cells of an EventModel, with a bracket around each transaction.
class EventDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
};

} // namespace Tusk
