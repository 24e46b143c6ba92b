#include "ui/doctor/doctor_view.h"

#include "core/doctor/apply_fix.h"
#include "core/doctor/checkup.h"
#include "core/doctor/fault_tally.h"
#include "core/doctor/report.h"
#include "core/settings/preferences.h"
#include "ui/change/change_dialog.h"
#include "ui/compare/compare_pane.h"
#include "ui/doctor/finding_detail.h"
#include "ui/doctor/finding_list.h"
#include "ui/doctor/subscriber_picker.h"
#include "ui/widgets/background.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QLineEdit>
#include <QSplitter>
#include <QTabWidget>

namespace Tusk {

const bool isDoctorRegistered = ViewType::add<DoctorView>({"doctor", QT_TR_NOOP("Doctor"), 70, true});

DoctorView::DoctorView(ServerLink &server)
    : m_server(server), m_subscriber(new SubscriberPicker(server)), m_table(new QLineEdit), m_channel(new QLineEdit),
      m_banner(new Banner), m_tabs(new QTabWidget), m_list(new FindingList), m_detail(new FindingDetail),
      m_compare(new ComparePane(server.config()))
{
    auto *splitter = new QSplitter;
    splitter->addWidget(m_list);
    splitter->addWidget(m_detail);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({360, 700});
    m_states = new StateStack(splitter);
    m_states->setObjectName("doctorStates");
    m_banner->setObjectName("doctorBanner");
    m_tabs->setObjectName("doctorTabs");
    m_tabs->addTab(m_states, tr("Findings"));
    m_tabs->addTab(m_compare, tr("Compare"));
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(makeStrip());
    column->addWidget(m_banner);
    column->addWidget(m_tabs, 1);

    m_recheck.setSingleShot(true);
    connect(&m_recheck, &QTimer::timeout, this, &DoctorView::examine);
    connect(m_list, &QListWidget::currentRowChanged, this, &DoctorView::showEntry);
    connect(m_detail, &FindingDetail::navigationRequested, this, &View::navigationRequested);
    connect(m_detail, &FindingDetail::fixChosen, this, &DoctorView::previewFix);
    connect(m_detail, &FindingDetail::exportChosen, this, [this](int index) {
        saveTextAs(m_banner, tr("Export the discarded changes"), tr("SQL files (*.sql)"),
                   [changes = currentFinding().fixes[index].discarded] { return changes.join('\n') + '\n'; });
    });
    connect(m_compare, &ComparePane::subscriberWanted, m_subscriber, &SubscriberPicker::ask);
    connect(m_table, &QLineEdit::textChanged, this,
            [this](const QString &text) { m_compare->setTable(text.trimmed()); });
    connect(m_subscriber, &SubscriberPicker::chosen, this, [this] {
        m_compare->setSubscriber(m_subscriber->subscriber());
        examine();
    });
    auto &checkup = server.service<Doctor::Checkup>();
    connect(&checkup, &Doctor::Checkup::updated, this, [this, &checkup] { showBadge(checkup.findings()); });
    showIdle();
}

QWidget *DoctorView::makeStrip()
{
    auto *strip = new ToolStrip;
    QAction *run = addAction(themedIcon("refresh"), tr("Examine"), QKeySequence(Qt::Key_F5), this, [this] {
        m_tabs->setCurrentWidget(m_states);
        m_banner->hide();
        examine();
    });
    run->setObjectName("examine");
    run->setToolTip(tr("Examine again (F5). It changes nothing."));

    strip->addButton(run);
    strip->row()->addWidget(plainLabel(tr("Subscriber"), "muted"));
    strip->row()->addWidget(m_subscriber);

    const std::tuple<QLineEdit *, const char *, QString> fields[] = {
        {m_table, "table", tr("A table that does not arrive")}, {m_channel, "channel", tr("A channel that is silent")}};
    for (const auto &[field, name, purpose] : fields) {
        field->setObjectName(name);
        field->setPlaceholderText(purpose);
        field->setAccessibleName(purpose);
        field->setClearButtonEnabled(true);
        field->setMaximumWidth(260);
        strip->row()->addWidget(field, 2);
    }
    connect(m_channel, &QLineEdit::returnPressed, run, &QAction::trigger);
    connect(m_table, &QLineEdit::returnPressed, this,
            [this, run] { m_tabs->currentWidget() == m_compare ? m_compare->start() : run->trigger(); });
    strip->row()->addStretch(1);

    m_saveReport = addAction(themedIcon("save"), tr("Save report…"), this, [this] {
        saveTextAs(m_banner, tr("Save the report"), tr("Web pages (*.html)"),
                   [diagnosis = *m_diagnosis] { return QString::fromUtf8(Doctor::reportHtml(diagnosis)); });
    });
    m_saveReport->setObjectName("saveReport");
    m_saveReport->setEnabled(false);
    strip->addButton(m_saveReport);
    return strip;
}

void DoctorView::open(const QVariantMap &arguments)
{
    if (arguments.isEmpty())
        return;
    m_wantedFinding = arguments.value("finding").toString();
    m_table->setText(arguments.value("table", m_table->text()).toString());
    m_channel->setText(arguments.value("channel", m_channel->text()).toString());
    m_tabs->setCurrentWidget(m_states);
    examine();
}

void DoctorView::showEvent(QShowEvent *event)
{
    if (!m_hasStarted)
        examine();
    View::showEvent(event);
}

void DoctorView::showIdle()
{
    m_run.cancel();
    m_recheck.stop();
    m_fixed.reset();
    m_states->showEmpty("doctor", tr("Find out what is wrong"),
                        tr("Doctor reads the catalogs and a temporary copy of each slot. It changes nothing."));
    m_states->addButton(tr("Examine now"), [this] { examine(); });
}

void DoctorView::examine()
{
    m_hasStarted = true;
    m_run.cancel();
    m_recheck.stop();
    m_run = m_worker.token().child();
    m_states->showLoading(tr("Examining…"), tr("Connecting"));
    m_states->addButton(tr("Stop"), [this] {
        m_banner->hide();
        showIdle();
    });
    setStatus({});

    const Doctor::Options options{.subscriber = m_subscriber->subscriber(),
                                  .table = m_table->text().trimmed(),
                                  .channel = m_channel->text().trimmed(),
                                  .progress = relayTo(this, [this, run = m_run](const QString &step) {
                                      if (!run.isCancelled())
                                          m_states->setText(step);
                                  })};
    const auto task = [config = m_server.config(), options, context = Context{m_run}]() -> Result<Doctor::Diagnosis> {
        TUSK_TRY(connection, Connection::open(config, context));
        return Doctor::diagnose(*connection, options, context);
    };
    whenDone(m_worker.run(task), this, [this, run = m_run](const Result<Doctor::Diagnosis> &diagnosis) {
        if (run.isCancelled())
            return;
        if (diagnosis)
            return showDiagnosis(*diagnosis);
        if (std::exchange(m_fixed, std::nullopt))
            m_banner->showMessage(Tone::Warning, tr("The fix was applied, but its effect could not be checked."));
        m_saveReport->setEnabled(false);
        m_states->showError(tr("The examination failed"), diagnosis.error());
        m_states->addButton(tr("Try again"), [this] { examine(); });
    });
}

void DoctorView::showDiagnosis(const Doctor::Diagnosis &diagnosis)
{
    m_list->clear();
    m_diagnosis = diagnosis;
    m_list->showDiagnosis(diagnosis);
    const auto wanted = std::ranges::find(diagnosis.findings, std::exchange(m_wantedFinding, {}), &Doctor::Finding::id);
    m_list->selectEntry(wanted == diagnosis.findings.end() ? FindingList::Verdict
                                                           : int(wanted - diagnosis.findings.begin()));
    m_states->showContent();
    m_saveReport->setEnabled(true);
    setStatus(tr("Findings of %2: %1")
                  .arg(diagnosis.verdict(),
                       QLocale().toString(Preferences::current().display(diagnosis.time).time(), "HH:mm:ss")));
    m_server.service<Doctor::Checkup>().refresh();
    if (m_fixed)
        judgeFix();
}

void DoctorView::showEntry(int row)
{
    if (row < 0)
        return;
    switch (m_list->entryAt(row)) {
    case FindingList::Verdict: return m_detail->showVerdict(*m_diagnosis);
    case FindingList::Chain: return m_detail->showChain(*m_diagnosis);
    case FindingList::Unchecked: return m_detail->showUnchecked(*m_diagnosis);
    default: return m_detail->showFinding(m_diagnosis->findings[m_list->entryAt(row)]);
    }
}

void DoctorView::showBadge(const Doctor::Findings &findings)
{
    // What only a full examination finds counts for as long as that is recent.
    constexpr qint64 RecentMicros = 120'000'000;
    const bool isRecent = m_diagnosis && Timestamp::now().micros - m_diagnosis->time.micros < RecentMicros;
    const auto faults = Doctor::FaultTally::of(isRecent ? m_diagnosis->findings + findings : findings);
    Q_EMIT badgeChanged({faults.objects == 0 ? QString() : QString::number(faults.objects),
                         faults.hasError ? Tone::Danger : Tone::Warning});
}

const Doctor::Finding &DoctorView::currentFinding() const
{
    return m_diagnosis->findings.at(m_list->entryAt(m_list->currentRow()));
}

void DoctorView::previewFix(int index)
{
    m_recheck.stop();
    m_fixed.reset();
    const Doctor::Finding finding = currentFinding();
    const Doctor::Fix fix = finding.fixes[index];
    const Doctor::FixTargets targets{m_server.config(), m_subscriber->subscriber()};
    if (const Status possible = Doctor::checkCanApply(fix, targets); !possible)
        return m_banner->showError(possible.error());
    auto *dialog =
        new ChangeDialog(fix.steps.first().side == Doctor::Side::Publisher ? targets.publisher : *targets.subscriber,
                         fix.title, tr("Apply"), this);
    dialog->setConfirmsOnly();
    dialog->setPlan(Doctor::previewOf(fix, finding.object));
    connect(dialog, &QDialog::accepted, this, [this, finding, fix] { applyFix(finding, fix); });
    dialog->open();
}

void DoctorView::applyFix(const Doctor::Finding &finding, const Doctor::Fix &fix)
{
    // A failed worker starts again only after wal_retrieve_retry_interval, 5 s by default.
    constexpr int ChecksAfterFix = 6;
    m_run.cancel();
    m_banner->hide();
    const CancelToken token = m_worker.token().child();
    m_states->showLoading(tr("Applying the fix"), fix.title);
    m_states->addButton(tr("Stop"), [token] { token.cancel(); });
    const auto task = [fix, targets = Doctor::FixTargets{m_server.config(), m_subscriber->subscriber()}, token] {
        return Doctor::applyFix(fix, targets, {token});
    };
    whenDone(m_worker.run(task), this, [this, finding](const Status &applied) {
        if (applied) {
            m_banner->showMessage(Tone::Accent, tr("The fix was applied. Checking again…"));
            m_fixed = finding;
            m_checksLeft = ChecksAfterFix;
        } else {
            m_banner->showError(applied.error());
        }
        examine();
    });
}

void DoctorView::judgeFix()
{
    const Doctor::FixEffect effect = Doctor::effectOfFix(*m_fixed, m_diagnosis->findings);
    const bool remains = effect == Doctor::FixEffect::Remains;
    if (effect != Doctor::FixEffect::Cured && --m_checksLeft > 0) {
        m_states->showLoading(tr("Waiting for the fix to take effect"));
        m_states->addButton(tr("Stop waiting"), [this] {
            m_recheck.stop();
            m_checksLeft = 0;
            judgeFix();
        });
        m_recheck.start(1500ms);
        return;
    }
    m_fixed.reset();
    m_states->showContent();
    m_banner->showMessage(remains ? Tone::Warning : Tone::Good,
                          remains ? tr("The fix was applied, but the finding is still there.")
                                  : tr("The fix was applied, and the finding is gone."));
}

} // namespace Tusk
