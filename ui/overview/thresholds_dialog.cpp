#include "ui/overview/thresholds_dialog.h"

#include "core/text/units.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace Tusk {

ThresholdsDialog::ThresholdsDialog(QWidget *parent) : QDialog(parent), m_problem(new Banner)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Alerts"));
    auto *form = new QFormLayout(this);
    form->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    form->setHorizontalSpacing(Space::Medium);
    form->addRow(plainLabel(tr("Alerts"), "title"));
    form->addRow(plainLabel(tr("For every server. A limit of 0 is off."), "muted"));
    const auto addLimit = [form](const char *name, const QString &label, const QString &text) {
        auto *field = new QLineEdit(text);
        field->setObjectName(name);
        field->setAccessibleName(label);
        form->addRow(label, field);
        return field;
    };
    const auto addSwitch = [form](const QString &text, bool isOn) {
        auto *box = new QCheckBox(text);
        box->setChecked(isOn);
        form->addRow(box);
        return box;
    };
    const Thresholds now = Thresholds::load();
    m_retained = addLimit("retained", tr("A slot retains"), formatBytes(double(now.retainedBytes)));
    m_lagTime = addLimit("lagTime", tr("A slot lags by"), formatSeconds(double(now.lagTime.count()) / 1000));
    m_inactivity =
        addLimit("inactivity", tr("A slot is inactive for"), formatSeconds(double(now.inactivity.count()) / 1000));
    m_slotLost = addSwitch(tr("A slot is lost, or within a day of being lost or filling the disk"), now.onSlotLost);
    m_subscriptionErrors = addSwitch(tr("A subscription has errors"), now.onSubscriptionErrors);
    m_desktop = addSwitch(tr("Also notify the desktop, once for each problem"), now.notifiesDesktop);
    form->addRow(m_problem);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    setLook(buttons->button(QDialogButtonBox::Save), "primary");
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &ThresholdsDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

Result<Thresholds> ThresholdsDialog::read() const
{
    // A field shows its value rounded, so one that was not edited keeps what is stored.
    const Thresholds now = Thresholds::load();
    TUSK_TRY(retained, m_retained->isModified() ? parseBytes(m_retained->text()) : now.retainedBytes);
    TUSK_TRY(lagTime, m_lagTime->isModified() ? parseDuration(m_lagTime->text()) : now.lagTime);
    TUSK_TRY(inactivity, m_inactivity->isModified() ? parseDuration(m_inactivity->text()) : now.inactivity);
    return Thresholds{retained,
                      lagTime,
                      inactivity,
                      m_slotLost->isChecked(),
                      m_subscriptionErrors->isChecked(),
                      m_desktop->isChecked()};
}

void ThresholdsDialog::accept()
{
    const Result<Thresholds> thresholds = read();
    if (!thresholds) {
        m_problem->showError(thresholds.error());
        return;
    }
    thresholds->save();
    QDialog::accept();
}

} // namespace Tusk
