#include "ui/shell/main_window.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPushButton>
#include <QToolButton>

namespace Tusk {
namespace {

/// Enter presses the button that has the focus, as Space does.
class EnterPressesButtons : public QObject
{
public:
    explicit EnterPressesButtons(QObject *parent) : QObject(parent)
    {
        connect(qApp, &QApplication::focusChanged, this, [this](QWidget *, QWidget *focused) {
            if (qobject_cast<QPushButton *>(focused) || qobject_cast<QToolButton *>(focused))
                focused->installEventFilter(this);
        });
    }

private:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
        if (key != Qt::Key_Return && key != Qt::Key_Enter)
            return false;
        static_cast<QAbstractButton *>(watched)->click();
        return true;
    }
};

const bool enterPressesButtons = MainWindow::addExtension([](MainWindow &window) { new EnterPressesButtons(&window); });

} // namespace
} // namespace Tusk
