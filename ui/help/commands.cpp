#include "ui/help/commands.h"

#include "ui/shell/main_window.h"

#include <QMenuBar>

namespace Tusk {
namespace {

void gatherCommands(const QList<QAction *> &actions, const QString &place, QList<WindowCommand> &commands)
{
    for (QAction *action : actions) {
        const QString title = QAction(action->text()).iconText(); // The text with no mnemonic or ellipsis.
        const auto isSame = [&](const WindowCommand &other) {
            return other.action == action || (other.place == place && other.title == title);
        };
        if (title.isEmpty() || !action->isVisible() || std::ranges::any_of(commands, isSame))
            continue;
        if (const QMenu *menu = action->menu())
            gatherCommands(menu->actions(), place.isEmpty() ? title : place + " › " + title, commands);
        else
            commands.append({place, title, action});
    }
}

} // namespace

QList<WindowCommand> commandsOf(const MainWindow &window)
{
    QList<WindowCommand> commands;
    if (const View *view = window.currentView()) {
        gatherCommands(view->actions(), tr("This view"), commands);
        for (const QWidget *part : view->findChildren<QWidget *>()) {
            if (part->isVisible() && part->isEnabled() && !part->isWindow())
                gatherCommands(part->actions(), tr("This view"), commands);
        }
    }
    gatherCommands(window.menuBar()->actions(), {}, commands);
    return commands;
}

} // namespace Tusk
