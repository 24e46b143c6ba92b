#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QTableView>
#include <QToolButton>

namespace Tusk {

/// A label that never reads its text as markup.
QLabel *plainLabel(const QString &text = {}, const char *look = nullptr);
/// Makes any text safe as a tooltip.
QString plainTooltip(const QString &text);

/// The strip of controls at the top of a view.
class ToolStrip : public QFrame
{
public:
    explicit ToolStrip(QWidget *parent = nullptr);
    QToolButton *addButton(QAction *action, Qt::ToolButtonStyle style = Qt::ToolButtonTextBesideIcon);
    QHBoxLayout *row() const { return m_row; }

private:
    QHBoxLayout *m_row;
};

/// A vertical layout with no margins or spacing.
QVBoxLayout *flushColumn(QWidget *parent);

/// Offers the view's actions on a right click or the menu key. Qt::ActionsContextMenu would run a nested event loop.
void offerActionsAsMenu(QAbstractScrollArea *view);
/// Makes `copy` what Ctrl+C and the view's Copy entry do. The action is named "copyRows".
void setCopyHandler(QAbstractItemView *view, const std::function<void()> &copy);

/// Gives a table the product's look, whole-row selection, a context menu, and Ctrl+C for the selected rows.
void styleTable(QTableView *table, const QString &accessibleName);

} // namespace Tusk
