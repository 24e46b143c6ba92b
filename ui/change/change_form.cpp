#include "ui/change/change_form.h"

#include "ui/change/change_dialog.h"
#include "ui/theme/theme.h"

namespace Tusk {

ChangeForm::ChangeForm(ChangeDialog *dialog, int serverVersion)
    : QWidget(dialog), m_dialog(dialog), m_serverVersion(serverVersion), m_rows(new QFormLayout(this))
{
    m_rows->setContentsMargins(0, Space::Small, 0, Space::Small);
    m_rows->setHorizontalSpacing(Space::Medium);
}

QLineEdit *ChangeForm::addText(const char *name, const QString &label, const QString &text, const QString &hint)
{
    auto *field = new QLineEdit(text);
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->setPlaceholderText(hint);
    m_rows->addRow(label, field);
    connect(field, &QLineEdit::textChanged, this, &ChangeForm::replan);
    return field;
}

QComboBox *ChangeForm::addChoice(const char *name, const QString &label, const QStringList &choices)
{
    auto *field = new QComboBox;
    field->setObjectName(name);
    field->setAccessibleName(label);
    field->addItems(choices);
    m_rows->addRow(label, field);
    connect(field, &QComboBox::currentTextChanged, this, &ChangeForm::replan);
    return field;
}

QCheckBox *ChangeForm::makeCheck(const char *name, const QString &text, bool isOn, int sinceMajor)
{
    const bool isSupported = m_serverVersion / 10000 >= sinceMajor;
    auto *field = new QCheckBox(isSupported ? text : tr("%1 (needs PostgreSQL %2)").arg(text).arg(sinceMajor));
    field->setObjectName(name);
    field->setEnabled(isSupported);
    field->setChecked(isSupported && isOn);
    connect(field, &QCheckBox::toggled, this, &ChangeForm::replan);
    return field;
}

QCheckBox *ChangeForm::addCheck(const char *name, const QString &text, bool isOn, int sinceMajor)
{
    QCheckBox *field = makeCheck(name, text, isOn, sinceMajor);
    m_rows->addRow(QString(), field);
    return field;
}

void ChangeForm::start(std::function<Planner()> planner)
{
    m_planner = std::move(planner);
    m_dialog->setForm(this);
    replan();
}

void ChangeForm::replan()
{
    if (m_planner)
        m_dialog->setPlanner(m_planner());
}

} // namespace Tusk
