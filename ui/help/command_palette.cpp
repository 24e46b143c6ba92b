#include "ui/help/commands.h"
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace Tusk {
namespace {

/// Finds a command by typing, and runs it. With only the commands that have keys, it is the list of shortcuts.
class CommandPalette : public QDialog
{
public:
    CommandPalette(MainWindow &window, const QString &title, QList<WindowCommand> commands)
        : QDialog(&window), m_commands(std::move(commands)), m_search(new QLineEdit), m_list(new QTreeWidget)
    {
        setObjectName("commandPalette");
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        resize(600, 460);
        m_search->setPlaceholderText(Tusk::tr("Type to find a command"));
        m_search->setAccessibleName(m_search->placeholderText());
        m_search->installEventFilter(this);
        m_list->setAccessibleName(title);
        m_list->setColumnCount(3);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        auto *column = new QVBoxLayout(this);
        column->setSpacing(Space::Small);
        column->addWidget(m_search);
        column->addWidget(m_list);

        connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::list);
        connect(m_search, &QLineEdit::returnPressed, this, [this] { run(m_list->currentItem()); });
        connect(m_list, &QTreeWidget::itemClicked, this, &CommandPalette::run);
        list();
    }

private:
    bool eventFilter(QObject *, QEvent *event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
        const bool movesInList =
            key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        return movesInList && QApplication::sendEvent(m_list, event);
    }

    void list()
    {
        m_list->clear();
        const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
        for (const WindowCommand &command : m_commands) {
            const auto isFound = [&](const QString &word) {
                return (command.title + ' ' + command.place).contains(word, Qt::CaseInsensitive);
            };
            if (!command.action || !std::ranges::all_of(words, isFound))
                continue;
            auto *item = new QTreeWidgetItem(
                m_list, {command.title, command.place, command.action->shortcut().toString(QKeySequence::NativeText)});
            item->setData(0, Qt::UserRole, int(&command - m_commands.constData()));
            item->setSizeHint(0, {0, Theme::rowHeight() + Space::Tiny});
            item->setForeground(1, Theme::color(Tone::Muted));
            item->setFont(2, Theme::monospace());
            item->setDisabled(!command.action->isEnabled());
            if (!m_list->currentItem() && !item->isDisabled())
                m_list->setCurrentItem(item);
        }
        if (m_list->topLevelItemCount() == 0)
            (new QTreeWidgetItem(m_list, {Tusk::tr("No command of this view matches")}))->setDisabled(true);
    }

    void run(const QTreeWidgetItem *item)
    {
        const QPointer<QAction> action =
            item && !item->isDisabled() ? m_commands.at(item->data(0, Qt::UserRole).toInt()).action : nullptr;
        if (!action || !action->isEnabled())
            return;
        accept();
        action->trigger();
    }

    const QList<WindowCommand> m_commands;
    QLineEdit *m_search;
    QTreeWidget *m_list;
};

const bool paletteRegistered = MainWindow::addExtension([](MainWindow &window) {
    QMenu *help = window.menu(MainWindow::Menu::Help);
    const auto add = [&](const QString &title, const QString &keys, bool (*leavesOut)(const WindowCommand &)) {
        QAction *action = help->addAction(title, QKeySequence(keys));
        QObject::connect(action, &QAction::triggered, &window, [&window, action, leavesOut] {
            QList<WindowCommand> commands = commandsOf(window);
            commands.removeIf(leavesOut);
            (new CommandPalette(window, action->iconText(), commands))->open();
        });
    };
    add(tr("Command &palette…"), tr("Ctrl+K"),
        [](const WindowCommand &command) { return !command.action->isEnabled(); });
    add(tr("&Shortcuts"), tr("F1"), [](const WindowCommand &command) { return command.action->shortcut().isEmpty(); });
});

} // namespace
} // namespace Tusk
