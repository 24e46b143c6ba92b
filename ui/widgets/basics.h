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

/// Gives a table the product's look, whole-row selection, and Ctrl+C for the selected rows.
void styleTable(QTableView *table, const QString &accessibleName);

} // namespace Tusk
