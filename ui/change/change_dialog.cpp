#include "ui/change/change_dialog.h"

#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>

namespace Tusk {

ChangeDialog::ChangeDialog(const ConnectionConfig &config, const QString &title, const QString &verb, QWidget *parent)
    : QDialog(parent), m_config(config), m_session(config), m_column(new QVBoxLayout(this)), m_sql(new QPlainTextEdit),
      m_notes(plainLabel({}, "muted")), m_loss(new Banner), m_problem(new Banner), m_prompt(plainLabel()),
      m_typedName(new QLineEdit), m_progress(new QProgressBar), m_apply(new QPushButton(verb))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(640);

    m_sql->setObjectName("sqlPreview");
    m_sql->setAccessibleName(tr("SQL that will run"));
    m_sql->setPlaceholderText(tr("The SQL appears here once the change can be made."));
    m_sql->setReadOnly(true);
    m_sql->setTabChangesFocus(true);
    m_sql->setFont(Theme::monospace());
    m_sql->setMinimumHeight(4 * Theme::rowHeight());
    m_sql->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_notes->setWordWrap(true);
    m_loss->findChild<QToolButton *>()->hide(); // What would be lost is not to be dismissed.
    m_loss->setObjectName("loss");
    m_problem->setObjectName("problem");
    m_typedName->setObjectName("typedName");
    m_typedName->setAccessibleName(tr("Name, to confirm"));
    m_progress->setRange(0, 0);
    m_progress->setTextVisible(false);
    m_apply->setObjectName("apply");
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_apply, QDialogButtonBox::AcceptRole);

    m_column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    m_column->setSpacing(Space::Small);
    m_column->addWidget(plainLabel(title, "title"));
    m_column->addWidget(plainLabel(tr("On %1").arg(config.label()), "muted"));
    m_column->addWidget(m_sql, 1);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{m_notes, m_loss, m_problem, m_prompt, m_typedName, m_progress, buttons})
        m_column->addWidget(widget);

    m_apply->setDefault(true); // Only a button that is in the dialog by now can tell it so.

    m_typingPause.setSingleShot(true);
    connect(&m_typingPause, &QTimer::timeout, this, &ChangeDialog::runPlanner);
    connect(m_typedName, &QLineEdit::textChanged, this, &ChangeDialog::updateControls);
    connect(buttons, &QDialogButtonBox::accepted, this, &ChangeDialog::apply);
    connect(buttons, &QDialogButtonBox::rejected, this, &ChangeDialog::reject);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_notes, m_prompt, m_typedName})
        widget->hide();
    updateControls();
}

void ChangeDialog::setForm(QWidget *form, int stretch)
{
    m_form = form;
    m_column->insertWidget(m_column->indexOf(m_sql), form, stretch);
    for (QWidget *field : form->findChildren<QWidget *>()) {
        if ((field->focusPolicy() & Qt::TabFocus) && field->isEnabled())
            return field->setFocus();
    }
}

void ChangeDialog::putPreviewBesideForm()
{
    auto *row = new QHBoxLayout;
    m_column->insertLayout(m_column->indexOf(m_form), row, 1);
    m_column->removeWidget(m_form);
    m_column->removeWidget(m_sql);
    row->setSpacing(Space::Large);
    m_form->layout()->setContentsMargins({});
    row->addWidget(m_form, 2);
    row->addWidget(m_sql, 1);
}

void ChangeDialog::setPlan(const ChangePlan &plan)
{
    showPlan(plan);
}

void ChangeDialog::setPlanner(Planner planner)
{
    m_typingPause.start(m_planner ? 150ms : 0ms);
    m_planner = std::move(planner);
    m_work.cancel();
    m_plan.reset();
    updateControls();
}

void ChangeDialog::runPlanner()
{
    m_work = m_session.newToken();
    whenDone(m_session.run(m_planner, m_work), this, [this, work = m_work](const Result<ChangePlan> &plan) {
        if (!work.isCancelled())
            showPlan(plan);
    });
}

void ChangeDialog::showPlan(const Result<ChangePlan> &plan)
{
    const ChangePlan shown = plan.value_or(ChangePlan());
    m_plan = plan ? std::optional(shown) : std::nullopt;
    m_sql->setPlainText(shown.sql().trimmed());
    m_notes->setText(shown.notes.join('\n'));
    m_notes->setVisible(!shown.notes.isEmpty());
    m_loss->showMessage(Tone::Warning, shown.loss);
    m_prompt->setText(tr("Type %1 to confirm:").arg(shown.name));
    for (QWidget *widget : std::initializer_list<QWidget *>{m_loss, m_prompt, m_typedName})
        widget->setVisible(shown.isDestructive());
    if (shown.isDestructive() && !m_form)
        m_typedName->setFocus();
    setLook(m_apply, shown.isDestructive() ? "danger" : "primary");

    m_problem->hide();
    if (!plan && plan.error().kind == Error::Kind::Input) {
        m_problem->showMessage(Tone::Accent, plan.error().toString()); // A form that is not filled in yet is no fault.
    } else if (!plan) {
        Error brief = plan.error();
        brief.fix =
            brief.fix.count('\n') < 6 ? brief.fix : QString(); // A long one would push the dialog off the screen.
        m_problem->showError(brief);
        Q_EMIT refused(plan.error(), m_problem);
    } else if (m_config.readOnly) {
        m_problem->showMessage(Tone::Accent, tr("This connection is read-only. You can copy the SQL, but not run it."));
    }
    updateControls();
    m_column->activate();
    const int room = screen()->availableSize().height() - 2 * Theme::rowHeight(); // Less the title bar.
    // The layout's least height leaves out what wraps, and its height for a width may leave out the SQL.
    const int needed = std::max(m_column->totalHeightForWidth(width()),
                                m_column->totalMinimumSize().height() + 2 * Theme::rowHeight());
    resize(width(), std::min(std::max(height(), needed), room));
}

void ChangeDialog::apply()
{
    if (!m_plan || !m_apply->isEnabled())
        return;
    if (m_confirmsOnly) {
        accept();
        return;
    }
    m_isApplying = true;
    m_problem->hide();
    updateControls();

    // Gives the new plan instead of applying, if the server has changed since the preview.
    using Outcome = Result<std::optional<Result<ChangePlan>>>;
    const auto task = [seen = *m_plan, planner = m_planner](Connection &connection, const Context &context) -> Outcome {
        const Result<ChangePlan> fresh = planner ? planner(connection, context) : seen;
        if (!fresh || fresh->statements != seen.statements || fresh->isDestructive() != seen.isDestructive())
            return std::optional(fresh);
        TUSK_CHECK(applyChange(connection, seen, context));
        return std::nullopt;
    };
    m_work = m_session.newToken();
    whenDone(m_session.run(task, m_work), this, [this](const Outcome &outcome) {
        m_isApplying = false;
        updateControls();
        if (!outcome) {
            m_problem->showError(outcome.error());
        } else if (const auto &fresh = *outcome) {
            showPlan(*fresh);
            if (*fresh)
                m_problem->showMessage(Tone::Warning, tr("The server has changed since the preview. Check it again."));
        } else {
            accept();
        }
    });
}

void ChangeDialog::reject()
{
    m_work.cancel();
    if (!m_isApplying)
        QDialog::reject();
}

void ChangeDialog::updateControls()
{
    const bool isConfirmed = m_plan && (!m_plan->isDestructive() || m_typedName->text() == m_plan->name);
    const bool hasWork = m_confirmsOnly || (m_plan && !m_plan->statements.isEmpty());
    m_apply->setEnabled(isConfirmed && hasWork && !m_isApplying && !m_config.readOnly);
    m_progress->setVisible(m_isApplying);
    if (m_form)
        m_form->setEnabled(!m_isApplying);
}

} // namespace Tusk
