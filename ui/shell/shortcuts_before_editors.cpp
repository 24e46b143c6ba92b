#include "ui/shell/main_window.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QKeyEvent>

namespace Tusk {
namespace {

/// Text fields claim some Ctrl keys ahead of any shortcut, and which ones depends on the desktop: on X11, Ctrl+E.
/// This withholds the claim. A key that is no shortcut at the moment still reaches the field.
class ShortcutsBeforeEditors : public QObject
{
public:
    explicit ShortcutsBeforeEditors(QObject *parent) : QObject(parent)
    {
        connect(qApp, &QApplication::focusChanged, this, [this](QWidget *, QWidget *focused) {
            if (focused)
                focused->installEventFilter(this);
        });
    }

private:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const auto *key = static_cast<QKeyEvent *>(event);
        // In a text of several lines, no other key goes to the end.
        const bool isNeeded = key->key() == Qt::Key_End && qobject_cast<QAbstractScrollArea *>(watched);
        if (isNeeded || !key->modifiers().testFlag(Qt::ControlModifier))
            return false;
        event->ignore();
        return true;
    }
};

const bool shortcutsBeforeEditors =
    MainWindow::addExtension([](MainWindow &window) { new ShortcutsBeforeEditors(&window); });

} // namespace
} // namespace Tusk
