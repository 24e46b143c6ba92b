#include "ui/widgets/basics.h"

#include "ui/theme/theme.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QTextDocument>

namespace Tusk {

QLabel *plainLabel(const QString &text, const char *look)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("look", look);
    return label;
}

QString plainTooltip(const QString &text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

ToolStrip::ToolStrip(QWidget *parent) : QFrame(parent), m_row(new QHBoxLayout(this))
{
    setLook(this, "toolbar");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_row->setContentsMargins(Space::Medium, Space::Small, Space::Medium, Space::Small);
    m_row->setSpacing(Space::Small);
}

QToolButton *ToolStrip::addButton(QAction *action, Qt::ToolButtonStyle style)
{
    if (action->text().endsWith(u'…') && !action->iconText().endsWith(u'…')) // Newer Qt drops it.
        action->setIconText(action->iconText() + u'…');
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setObjectName(action->objectName());
    button->setAccessibleName(action->iconText());
    m_row->addWidget(button);
    return button;
}

QVBoxLayout *flushColumn(QWidget *parent)
{
    auto *column = new QVBoxLayout(parent);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

void offerActionsAsMenu(QAbstractScrollArea *view)
{
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(view, &QWidget::customContextMenuRequested, view, [view](QPoint place) {
        auto *menu = new QMenu(view);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addActions(view->actions());
        menu->popup(view->viewport()->mapToGlobal(place));
    });
}

void setCopyHandler(QAbstractItemView *view, const std::function<void()> &copy)
{
    delete view->findChild<QAction *>("copyRows", Qt::FindDirectChildrenOnly);
    QAction *action = view->addAction(QObject::tr("Copy"), QKeySequence::Copy, view, copy);
    action->setObjectName("copyRows");
    action->setShortcutContext(Qt::WidgetShortcut);
}

void styleTable(QTableView *table, const QString &accessibleName)
{
    table->setAccessibleName(accessibleName);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setMinimumSectionSize(1);
    table->verticalHeader()->setDefaultSectionSize(Theme::rowHeight());
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setStretchLastSection(true);

    offerActionsAsMenu(table);
    setCopyHandler(table, [table] {
        QModelIndexList cells = table->selectionModel()->selectedIndexes();
        std::sort(cells.begin(), cells.end());
        QString text;
        for (qsizetype index = 0; index < cells.size(); ++index) {
            if (index > 0)
                text += cells[index].row() == cells[index - 1].row() ? '\t' : '\n';
            text += cells[index].data().toString();
        }
        QApplication::clipboard()->setText(text);
    });
}

} // namespace Tusk
