#include "ui/widgets/file_choice.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace Tusk {
namespace {

QFileDialog *openFileDialog(QWidget *parent, const QString &title, const QString &filter, QFileDialog::FileMode mode,
                            const PathHandler &chosen, IfFileExists ifExists = IfFileExists::Ask)
{
    auto *dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    if (mode == QFileDialog::AnyFile) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setOption(QFileDialog::DontConfirmOverwrite, ifExists == IfFileExists::Accept);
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
    return openFileDialog(parent, title, filter, QFileDialog::AnyFile, chosen, ifExists);
}

QFileDialog *chooseFolder(QWidget *parent, const QString &title, const PathHandler &chosen)
{
    return openFileDialog(parent, title, {}, QFileDialog::Directory, chosen);
}

} // namespace Tusk
