#pragma once

#include <QAction>
#include <QPointer>

namespace Tusk {

class MainWindow;

struct WindowCommand
{
    QString place; ///< The menu that has it, or the view.
    QString title;
    QPointer<QAction> action;
};

/// Every action of the menus and of the current view.
QList<WindowCommand> commandsOf(const MainWindow &window);

} // namespace Tusk
