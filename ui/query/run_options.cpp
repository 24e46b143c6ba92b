#include "ui/query/run_options.h"

#include "core/text/units.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form_parts.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QSpinBox>

namespace Tusk {

RunOptions::RunOptions(QWidget *parent)
    : QWidget(parent), m_timeLimit(namedEdit("timeLimit", tr("None, or 30s"))),
      m_exemption(namedEdit("exemption", tr("A regular expression"))), m_retries(new QSpinBox),
      m_cache(new QCheckBox(tr("Use cached results")))
{
    m_retries->setObjectName("retries");
    m_retries->setRange(0, 10);
    m_retries->setValue(Retries().count);
    m_retries->setToolTip(tr("Only for statements known to read and no more, and never in a transaction."));
    m_cache->setToolTip(tr("A plain SELECT from tables is answered from memory for up to a minute. Other clients' "
                           "changes are noticed only while Changes is watching those tables."));
    m_timeLimit->setFixedWidth(120);
    m_exemption->setMaximumWidth(200);

    auto *strip = new ToolStrip;
    const auto add = [strip](const QString &name, QWidget *field) {
        QLabel *label = plainLabel(name, "muted");
        label->setBuddy(field);
        strip->row()->addWidget(label);
        strip->row()->addWidget(field);
        strip->row()->addSpacing(Space::Small);
    };
    add(tr("Time limit"), m_timeLimit);
    add(tr("except for"), m_exemption);
    add(tr("Retries"), m_retries);
    strip->row()->addWidget(m_cache);
    strip->row()->addStretch();
    flushColumn(this)->addWidget(strip);
    hide();
}

Result<StatementPolicy> RunOptions::policy() const
{
    StatementPolicy policy{.retries = {m_retries->value()}};
    if (!m_timeLimit->text().trimmed().isEmpty()) {
        TUSK_TRY(duration, parseDuration(m_timeLimit->text()));
        policy.timeLimit.duration = duration;
    }
    if (!m_exemption->text().isEmpty()) {
        TUSK_TRY(exemption, TimeLimit::parseExemption(m_exemption->text()));
        policy.timeLimit.exemptions = {exemption};
    }
    return policy;
}

bool RunOptions::usesCache() const
{
    return m_cache->isChecked();
}

} // namespace Tusk
