#pragma once

#include "core/change/change_plan.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace Tusk {

class ChangeDialog;

/// The fields of a ChangeDialog. Each edit plans the change again.
class ChangeForm : public QWidget
{
    Q_OBJECT

public:
    ChangeForm(ChangeDialog *dialog, int serverVersion);

    /// `name` is the object name. Fields have their label as their accessible name.
    QLineEdit *addText(const char *name, const QString &label, const QString &text = {}, const QString &hint = {});
    QComboBox *addChoice(const char *name, const QString &label, const QStringList &choices);
    /// On a server older than `sinceMajor` it is off and disabled, and says what it needs.
    QCheckBox *makeCheck(const char *name, const QString &text, bool isOn, int sinceMajor = 10);
    QCheckBox *addCheck(const char *name, const QString &text, bool isOn = false, int sinceMajor = 10);
    QFormLayout *rows() const { return m_rows; }

    /// Puts the form in its dialog. `planner` reads the fields.
    void start(std::function<Planner()> planner);
    void replan();

private:
    ChangeDialog *m_dialog;
    int m_serverVersion;
    QFormLayout *m_rows;
    std::function<Planner()> m_planner;
};

} // namespace Tusk
