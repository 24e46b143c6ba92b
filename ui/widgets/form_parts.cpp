#include "ui/widgets/form_parts.h"

#include "protocol/base/result.h"
#include "ui/theme/theme.h"
#include "ui/widgets/file_choice.h"

#include <QAction>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace Tusk {

QLineEdit *namedEdit(const char *name, const QString &placeholder)
{
    auto *edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QLineEdit *pathEdit(const char *name, const QString &placeholder, PathKind kind)
{
    QLineEdit *edit = namedEdit(name, placeholder);
    QAction *browse = edit->addAction(themedIcon("folder", Tone::Muted), QLineEdit::TrailingPosition);
    browse->setText(tr("Browse"));
    QObject::connect(browse, &QAction::triggered, edit, [edit, kind] {
        const auto take = [edit](const QString &path) {
            edit->setText(path);
            Q_EMIT edit->editingFinished();
        };
        if (kind == PathKind::Folder)
            chooseFolder(edit, tr("Choose a folder"), take);
        else if (kind == PathKind::NewFile)
            chooseFileToSave(edit, tr("Choose a file"), {}, take);
        else
            chooseFileToOpen(edit, tr("Choose a file"), {}, take);
    });
    return edit;
}

QPlainTextEdit *readOnlyText(const char *name, const QString &accessibleName, const QString &placeholder)
{
    auto *text = new QPlainTextEdit;
    text->setObjectName(name);
    text->setAccessibleName(accessibleName);
    text->setPlaceholderText(placeholder);
    text->setFont(Theme::monospace());
    text->setReadOnly(true);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    return text;
}

QPushButton *dialogButton(const QString &text, const char *look)
{
    auto *button = new QPushButton(text);
    button->setAutoDefault(false);
    button->setProperty("look", look);
    return button;
}

} // namespace Tusk
