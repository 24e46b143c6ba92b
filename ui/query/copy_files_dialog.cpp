#include "ui/query/copy_files_dialog.h"

#include "core/query/script_outline.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form_parts.h"

#include <QDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace Tusk {
namespace {

class CopyFilesDialog : public QDialog
{
public:
    CopyFilesDialog(const QList<CopyStep> &steps, QWidget *parent) : QDialog(parent), m_run(dialogButton({}, "primary"))
    {
        setWindowTitle(Tusk::tr("Files for COPY"));
        setAttribute(Qt::WA_DeleteOnClose);
        auto *fields = new QWidget;
        auto *list = new QVBoxLayout(fields);
        list->setContentsMargins({});
        for (const CopyStep &step : steps)
            addStep(step, *list);
        list->addStretch();
        auto *scroller = new QScrollArea;
        scroller->setWidget(fields);
        scroller->setWidgetResizable(true);
        scroller->setFocusPolicy(Qt::NoFocus);

        QPushButton *cancel = dialogButton(Tusk::tr("Cancel"));
        connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
        connect(m_run, &QPushButton::clicked, this, &QDialog::accept);
        m_run->setDefault(true);
        auto *buttons = new QHBoxLayout;
        buttons->addStretch();
        buttons->addWidget(cancel);
        buttons->addWidget(m_run);
        auto *column = new QVBoxLayout(this);
        column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
        column->addWidget(scroller);
        column->addLayout(buttons);
        resize(620, std::min(fields->sizeHint().height() + 70, 600));
        updateRunButton();
    }

    Script withFiles(Script script) const
    {
        for (const auto &[isInbound, edit] : m_fields)
            (isInbound ? script.copyFrom : script.copyTo).append(QFileInfo(edit->text()).absoluteFilePath());
        return script;
    }

private:
    void addStep(const CopyStep &step, QVBoxLayout &list)
    {
        QLabel *label = plainLabel(step.statement.simplified().left(200));
        label->setFont(Theme::monospace());
        label->setWordWrap(true);
        QLineEdit *edit = pathEdit(qPrintable(QString("copyFile%1").arg(m_fields.size() + 1)),
                                   step.isInbound ? Tusk::tr("The file to read") : Tusk::tr("The file to write"),
                                   step.isInbound ? PathKind::ExistingFile : PathKind::NewFile);
        edit->setAccessibleName(label->text());
        connect(edit, &QLineEdit::textChanged, this, [this] { updateRunButton(); });
        list.addWidget(label);
        list.addWidget(edit);
        list.addSpacing(Space::Small);
        m_fields.append({step.isInbound, edit});
    }

    void updateRunButton()
    {
        const auto isEmpty = [](const auto &field) { return field.second->text().isEmpty(); };
        const auto replaces = [](const auto &field) { return !field.first && QFileInfo::exists(field.second->text()); };
        m_run->setEnabled(std::ranges::none_of(m_fields, isEmpty));
        m_run->setText(std::ranges::any_of(m_fields, replaces) ? Tusk::tr("Replace and copy") : Tusk::tr("Copy"));
    }

    QPushButton *m_run;
    QList<std::pair<bool, QLineEdit *>> m_fields;
};

} // namespace

void askForCopyFiles(QWidget *parent, const Script &script, const std::function<void(const Script &)> &proceed)
{
    QList<CopyStep> steps = ScriptOutline(script.sql).copies;
    steps.removeIf([](const CopyStep &step) { return step.inlineData.has_value(); });
    if (steps.isEmpty())
        return proceed(script);
    auto *dialog = new CopyFilesDialog(steps, parent);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { proceed(dialog->withFiles(script)); });
    dialog->open();
}

} // namespace Tusk
