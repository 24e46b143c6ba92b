#include "ui/events/small_controls.h"

#include <QInputDialog>
#include <QMenu>

namespace Tusk {

QAction *addIconAction(QWidget *owner, const char *name, const QString &title, const QString &keys, const QString &help)
{
    QAction *action = owner->addAction(themedIcon(name), title, QKeySequence(keys));
    action->setObjectName(name);
    action->setToolTip(QString("%1 (%2)").arg(help.isEmpty() ? action->iconText() : help,
                                              action->shortcut().toString(QKeySequence::NativeText)));
    return action;
}

QToolButton *addMenuButton(ToolStrip *strip, const char *name, const char *icon, const QString &title,
                           const std::function<void(QMenu *)> &fill)
{
    auto *action = new QAction(themedIcon(icon), title, strip);
    action->setObjectName(name);
    QToolButton *button = strip->addButton(action, Qt::ToolButtonIconOnly);
    auto *menu = new QMenu(button);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        qDeleteAll(menu->findChildren<QMenu *>(Qt::FindDirectChildrenOnly));
        menu->clear();
        fill(menu);
    });
    return button;
}

QString menuText(const QString &text)
{
    constexpr qsizetype Longest = 90;
    const QString line = text.simplified();
    return QString(line.size() > Longest ? line.first(Longest) + "…" : line).replace('&', "&&");
}

void askForText(QWidget *parent, const QString &title, const QString &label, const QString &text,
                const std::function<void(const QString &)> &entered)
{
    auto *dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(label);
    dialog->setTextValue(text);
    dialog->resize(420, dialog->sizeHint().height());
    QObject::connect(dialog, &QInputDialog::textValueSelected, parent,
                     [entered](const QString &value) { entered(value.trimmed()); });
    dialog->open();
}

} // namespace Tusk
