#include "ui/widgets/file_choice.h"

#include "protocol/base/result.h"
#include "ui/widgets/question.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QRegularExpression>

namespace Tusk {
namespace {

QFileDialog *openFileDialog(QWidget *parent, const QString &title, const QString &filter, QFileDialog::FileMode mode,
                            const PathHandler &chosen)
{
    auto *dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    if (mode == QFileDialog::AnyFile) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
    }
    QObject::connect(dialog, &QFileDialog::accepted, parent,
                     [dialog, chosen] { chosen(dialog->selectedFiles().value(0)); });
    dialog->open();
    return dialog;
}

} // namespace

QFileDialog *chooseFileToOpen(QWidget *parent, const QString &title, const QString &filter, const PathHandler &chosen)
{
    return openFileDialog(parent, title, filter, QFileDialog::ExistingFile, chosen);
}

QFileDialog *chooseFileToSave(QWidget *parent, const QString &title, const QString &filter, const PathHandler &chosen,
                              IfFileExists ifExists)
{
    // A desktop's own dialog would ask about the name as typed, before Qt adds the suffix.
    const auto confirm = [parent, chosen, ifExists](const QString &path) {
        if (ifExists == IfFileExists::Accept || !QFileInfo::exists(path))
            return chosen(path);
        askQuestion(parent, tr("Replace the file?"), tr("%1 already exists.").arg(path),
                    {{tr("&Replace"), QMessageBox::DestructiveRole, [chosen, path] { chosen(path); }}});
    };
    return openFileDialog(parent, title, filter, QFileDialog::AnyFile, confirm);
}

QFileDialog *chooseFolder(QWidget *parent, const QString &title, const PathHandler &chosen)
{
    return openFileDialog(parent, title, {}, QFileDialog::Directory, chosen);
}

} // namespace Tusk
