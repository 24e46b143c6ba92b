#pragma once

#include "ui/shell/view.h"

#include <QTreeWidget>

namespace Tusk {

/// One line of the sidebar: a server, one of its views, or a page of its own such as a capture.
struct SidebarItem : QTreeWidgetItem
{
    void setBadge(const Badge &badge);

    ServerLink *server = nullptr;
    const ViewType *type = nullptr;
    View *view = nullptr;
    bool closable = true;
};

class Sidebar : public QTreeWidget
{
    Q_OBJECT

public:
    explicit Sidebar(QWidget *parent = nullptr);

    SidebarItem *current() const { return static_cast<SidebarItem *>(currentItem()); }
    /// Every line under `root`, and `root` itself; with none, every line.
    QList<SidebarItem *> lines(SidebarItem *root = nullptr) const;

protected:
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
};

} // namespace Tusk
