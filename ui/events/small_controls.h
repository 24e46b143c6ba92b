#pragma once

#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

class QMenu;

namespace Tusk {

/// An action of `owner`, named like its icon, whose tooltip tells its keys.
QAction *addIconAction(QWidget *owner, const char *name, const QString &title, const QString &keys,
                       const QString &help = {});
/// `fill` makes the menu's entries each time that it opens.
QToolButton *addMenuButton(ToolStrip *strip, const char *name, const char *icon, const QString &title,
                           const std::function<void(QMenu *)> &fill);
/// Any text as one short line of a menu, with no character taken for a shortcut.
QString menuText(const QString &text);
/// Returns at once, and calls `entered` unless the user cancels.
void askForText(QWidget *parent, const QString &title, const QString &label, const QString &text,
                const std::function<void(const QString &)> &entered);

} // namespace Tusk
