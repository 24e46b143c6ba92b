#include "ui/sandbox/migration_dialog.h"

#include "core/text/units.h"
#include "ui/start/connect_attempt.h"
#include "ui/widgets/background.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form_parts.h"
#include "ui/widgets/state_stack.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>

namespace Tusk {

MigrationDialog::MigrationDialog(const QList<MigrationTarget> &targets, QWidget *parent)
    : QDialog(parent), m_targets(targets), m_target(new QComboBox),
      m_changelog(pathEdit("changelog", "master.xml", PathKind::ExistingFile)),
      m_contexts(namedEdit("contexts", tr("All changesets"))),
      m_searchPath(pathEdit("searchPath", tr("The changelog's folder"), PathKind::Folder)),
      m_program(pathEdit("liquibase", tr("liquibase on PATH"), PathKind::ExistingFile)),
      m_driver(pathEdit("jdbcDriver", tr("The one that comes with Liquibase"), PathKind::ExistingFile)),
      m_changesets(new QListWidget), m_sql(readOnlyText("sqlPreview", tr("The changeset's SQL"), {})),
      m_banner(new Banner), m_progress(new QProgressBar), m_typedName(namedEdit("typedName", {})),
      m_close(dialogButton(tr("Close"))), m_preview(dialogButton(tr("Preview"))),
      m_apply(dialogButton(tr("Apply"), "primary"))
{
    setWindowTitle(tr("Migrate"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_apply->setObjectName("apply");
    m_progress->setTextVisible(false);
    m_typedName->setAccessibleName(tr("The database's name, to confirm"));
    m_typedName->setMinimumWidth(280);

    auto *buttons = new QHBoxLayout;
    buttons->setSpacing(Space::Small);
    buttons->addWidget(m_typedName);
    buttons->addStretch();
    for (QPushButton *button : {m_close, m_preview, m_apply})
        buttons->addWidget(button);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->setSpacing(Space::Medium);
    column->addWidget(plainLabel(tr("Migrate with Liquibase"), "title"));
    column->addWidget(m_form = createForm());
    column->addWidget(m_states = new StateStack(createPreview()), 1);
    column->addWidget(m_banner);
    column->addWidget(m_progress);
    column->addLayout(buttons);
    resize(980, 620);

    m_preview->setDefault(true);
    connect(m_close, &QPushButton::clicked, this, &MigrationDialog::reject);
    connect(m_preview, &QPushButton::clicked, this, &MigrationDialog::preview);
    connect(m_apply, &QPushButton::clicked, this, &MigrationDialog::apply);
    connect(m_typedName, &QLineEdit::textChanged, this, &MigrationDialog::updateControls);
    connect(m_target, &QComboBox::currentIndexChanged, this, &MigrationDialog::forgetPreview);
    for (const QLineEdit *edit : m_form->findChildren<QLineEdit *>())
        connect(edit, &QLineEdit::textChanged, this, &MigrationDialog::forgetPreview);
    forgetPreview();
}

QWidget *MigrationDialog::createForm()
{
    for (const MigrationTarget &each : std::as_const(m_targets))
        m_target->addItem(each.profile ? each.name : each.name + " · " + each.config.label());
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    const QSettings settings;
    for (QLineEdit *edit : {m_changelog, m_contexts, m_searchPath})
        edit->setText(settings.value("migration/" + edit->objectName()).toString());
    const LiquibaseSetup setup = LiquibaseSetup::saved();
    m_program->setText(setup.program);
    m_driver->setText(setup.jdbcDriver);

    auto *what = new QFormLayout;
    what->addRow(tr("&Server"), m_target);
    what->addRow(tr("&Changelog"), m_changelog);
    what->addRow(tr("Conte&xts"), m_contexts);
    auto *how = new QFormLayout;
    how->addRow(tr("Search &path"), m_searchPath);
    how->addRow(tr("&Liquibase"), m_program);
    how->addRow(tr("&JDBC driver"), m_driver);

    auto *form = new QWidget;
    auto *row = new QHBoxLayout(form);
    row->setContentsMargins({});
    row->setSpacing(Space::Huge);
    for (QFormLayout *half : {what, how}) {
        half->setSpacing(Space::Small);
        row->addLayout(half, 1);
    }
    return form;
}

QWidget *MigrationDialog::createPreview()
{
    m_changesets->setAccessibleName(tr("Pending changesets"));
    m_changesets->setIconSize({16, 16});
    connect(m_changesets, &QListWidget::currentRowChanged, this,
            [this](int row) { m_sql->setPlainText(m_pending.changesets.value(row).sql); });
    auto *preview = new QWidget;
    auto *row = new QHBoxLayout(preview);
    row->setContentsMargins({});
    row->addWidget(m_changesets, 2);
    row->addWidget(m_sql, 3);
    return preview;
}

Migration MigrationDialog::migration() const
{
    return {m_changelog->text(), m_searchPath->text(), m_contexts->text(), {m_program->text(), m_driver->text()}};
}

const ConnectionConfig &MigrationDialog::target() const
{
    return m_targets[m_target->currentIndex()].config;
}

void MigrationDialog::forgetPreview()
{
    m_work.cancel();
    for (ConnectAttempt *attempt : findChildren<ConnectAttempt *>()) {
        attempt->disconnect(this);
        attempt->deleteLater();
    }
    m_plan = {};
    m_banner->hide();
    m_typedName->clear();
    if (m_targets.isEmpty())
        m_states->showEmpty("server", tr("No server to migrate"), tr("Start a sandbox, or connect to a server."));
    else
        m_states->showEmpty("file", tr("Nothing has been read yet"),
                            tr("Preview lists the pending changesets with their SQL, and changes nothing."));
    updateControls();
}

void MigrationDialog::reachProfile()
{
    m_states->showLoading(tr("Connecting…"));
    auto *attempt = new ConnectAttempt({.profile = *m_targets[m_target->currentIndex()].profile}, this);
    connect(attempt, &ConnectAttempt::succeeded, this, [this](const ConnectionConfig &config) {
        MigrationTarget &reached = m_targets[m_target->currentIndex()];
        reached = {reached.name, config};
        preview();
    });
    connect(attempt, &ConnectAttempt::failed, this,
            [this](const Error &error) { m_states->showError(tr("Cannot connect"), error); });
}

void MigrationDialog::preview()
{
    forgetPreview();
    QSettings settings;
    for (const QLineEdit *edit : {m_changelog, m_contexts, m_searchPath})
        settings.setValue("migration/" + edit->objectName(), edit->text());
    migration().setup.save();
    if (m_targets[m_target->currentIndex()].profile)
        return reachProfile();

    m_states->showLoading(tr("Asking Liquibase what is pending…"));
    m_work = m_worker.token().child();
    const auto work = [migration = migration(), config = target(), context = Context{m_work}] {
        return previewMigration(migration, config, context);
    };
    whenDone(m_worker.run(work), this, [this, token = m_work](const Result<PendingChanges> &pending) {
        if (token.isCancelled())
            return;
        if (pending)
            showPending(*pending);
        else
            m_states->showError(tr("Cannot preview the migration"), pending.error());
    });
}

void MigrationDialog::showPending(const PendingChanges &pending)
{
    if (pending.changesets.isEmpty())
        return m_states->showEmpty("ok", tr("Up to date"), tr("No changeset in these contexts is pending."));
    m_pending = pending;
    m_changesets->clear();
    for (const Changeset &changeset : pending.changesets) {
        auto *item = new QListWidgetItem(themedIcon("ring", Tone::Muted), changeset.name, m_changesets);
        item->setSizeHint({0, Theme::rowHeight()});
        item->setToolTip(plainTooltip(changeset.name));
    }
    m_changesets->setCurrentRow(0);
    m_states->showContent();

    if (const Status writable = checkWritable(target()); !writable)
        return m_banner->showError(writable.error());
    m_plan = pending.plan(target());
    m_typedName->setPlaceholderText(tr("Type \"%1\" to go ahead").arg(m_plan.name));
    setLook(m_apply, m_plan.isDestructive() ? "danger" : "primary");
    if (m_plan.isDestructive())
        m_banner->showMessage(Tone::Danger, m_plan.loss);
    updateControls();
}

void MigrationDialog::apply()
{
    m_isApplying = true;
    m_running = -1;
    m_banner->hide();
    m_progress->setRange(0, 0);
    updateControls();

    const auto report = relayTo(this, [this](const QString &name) { markRunning(name); });
    m_work = m_worker.token().child();
    const auto work = [migration = migration(), config = target(), report, context = Context{m_work}] {
        return applyMigration(migration, config, report, context);
    };
    whenDone(m_worker.run(work), this, [this](const Status &outcome) { finish(outcome); });
}

void MigrationDialog::markCurrent(const QString &icon, Tone tone, const QString &state)
{
    if (QListWidgetItem *item = m_changesets->item(m_running)) {
        item->setIcon(themedIcon(icon, tone));
        item->setToolTip(state);
        item->setData(Qt::AccessibleDescriptionRole, state);
    }
}

void MigrationDialog::markRunning(const QString &name)
{
    markCurrent("ok", Tone::Good, tr("Applied"));
    m_running = m_changesets->row(m_changesets->findItems(name, Qt::MatchExactly).value(0));
    markCurrent("play", Tone::Accent, tr("Running"));
    m_changesets->setCurrentRow(m_running);
    m_progress->setRange(0, m_changesets->count());
    m_progress->setValue(m_running);
}

void MigrationDialog::finish(const Status &outcome)
{
    m_isApplying = false;
    m_plan = {};
    Q_EMIT migrated();
    if (outcome) {
        markCurrent("ok", Tone::Good, tr("Applied"));
        m_banner->showMessage(
            Tone::Good, tr("%1 applied.").arg(formatCount(m_changesets->count(), tr("changeset"), tr("changesets"))));
    } else {
        markCurrent("error", Tone::Danger, tr("Did not finish"));
        m_banner->showError(outcome.error());
    }
    updateControls();
}

void MigrationDialog::updateControls()
{
    const bool isConfirmed = !m_plan.isDestructive() || m_typedName->text() == m_plan.name;
    m_form->setEnabled(!m_isApplying);
    m_progress->setVisible(m_isApplying);
    m_typedName->setVisible(m_plan.isDestructive() && !m_isApplying);
    m_close->setText(m_isApplying ? tr("Cancel") : tr("Close"));
    m_preview->setEnabled(!m_isApplying && !m_targets.isEmpty() && !m_changelog->text().isEmpty());
    m_apply->setEnabled(!m_isApplying && !m_plan.statements.isEmpty() && isConfirmed);
}

void MigrationDialog::reject()
{
    m_work.cancel();
    if (!m_isApplying)
        QDialog::reject();
}

} // namespace Tusk
