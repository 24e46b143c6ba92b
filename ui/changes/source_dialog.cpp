#include "ui/changes/source_dialog.h"

#include "core/settings/preferences.h"
#include "core/settings/setting_text.h"
#include "core/text/units.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace Tusk {

SourceDialog::SourceDialog(const WatchRequest &request, const SourceChoices &choices, QWidget *parent)
    : QDialog(parent), m_original(request), m_form(new QFormLayout), m_problem(new Banner), m_mode(new QComboBox),
      m_slot(new QComboBox), m_create(new QCheckBox(tr("Create the slot if it is missing"))),
      m_publications(new QListWidget), m_plugin(new QComboBox), m_options(new QLineEdit), m_startLsn(new QLineEdit),
      m_walBudget(new QLineEdit), m_file(new QLineEdit(request.capturePath)), m_sizeLimit(new QLineEdit),
      m_keepsNewest(new QCheckBox(tr("Then drop the oldest events, rather than stop")))
{
    const WatchOptions &options = request.options;
    setWindowTitle(tr("What to watch"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(560);

    m_mode->setObjectName("mode");
    m_mode->addItems({tr("Live: new changes, through a temporary slot"),
                      tr("Copy of a slot: what it has pending, leaving it untouched"),
                      tr("Consume a slot: advances it for good")});
    m_mode->setCurrentIndex(int(options.mode));
    m_slot->setObjectName("slot");
    m_slot->setEditable(true);
    for (const SourceChoices::Slot &slot : choices.logicalSlots)
        m_slot->addItem(slot.name);
    m_slot->setCurrentText(options.slot);
    m_create->setChecked(options.createSlot);
    m_publications->setObjectName("publications");
    m_publications->setMaximumHeight(4 * Theme::rowHeight());
    for (const QString &name : choices.publications) {
        auto *item = new QListWidgetItem(name, m_publications);
        item->setCheckState(options.publications.contains(name) ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint({0, Theme::rowHeight()});
    }
    m_plugin->setEditable(true);
    m_plugin->addItems(QStringList{""} + knownPluginNames());
    m_plugin->setCurrentText(options.plugin);
    m_plugin->lineEdit()->setPlaceholderText(tr("Chosen to fit the source"));

    QMap<QString, QString> others = options.pluginOptions;
    QLayout *switches = makeSwitches(others, choices.serverVersion);
    m_options->setText(formatOptionPairs(others));
    m_options->setPlaceholderText(tr("KEY=VALUE KEY=VALUE"));
    m_startLsn->setObjectName("startLsn");
    m_startLsn->setText(options.startLsn ? options.startLsn.toString() : QString());
    m_startLsn->setPlaceholderText(tr("Where the slot stands"));
    m_walBudget->setText(formatBytes(double(options.walBudget)));
    m_walBudget->setToolTip(tr("The most WAL that watching may keep on the server. Past it, the watch stops."));

    m_form->setSpacing(Space::Small);
    m_form->addRow(tr("&Way"), m_mode);
    m_form->addRow(tr("&Slot"), m_slot);
    m_form->addRow({}, m_create);
    m_form->addRow(tr("&Publications"), m_publications);
    m_form->addRow(tr("P&lugin"), m_plugin);
    QLabel *switchesLabel = plainLabel(tr("With pgoutput"));
    switchesLabel->setAlignment(Qt::AlignLeft | Qt::AlignTop); // Level with the first box.
    m_form->addRow(switchesLabel, switches);
    m_form->addRow(tr("Plugin &options"), m_options);
    m_form->addRow(tr("Start at LS&N"), m_startLsn);
    m_form->addRow(tr("WAL &budget"), m_walBudget);
    m_form->addRow(tr("Record to"), makeFileRow());
    m_sizeLimit->setObjectName("sizeLimit");
    m_sizeLimit->setPlaceholderText(formatBytes(double(Preferences::current().captureLimit)));
    m_sizeLimit->setText(request.captureLimit.bytes ? formatBytes(double(request.captureLimit.bytes)) : QString());
    m_keepsNewest->setObjectName("keepNewest");
    m_keepsNewest->setChecked(request.captureLimit.keepsNewest);
    m_form->addRow(tr("Si&ze limit"), m_sizeLimit);
    m_form->addRow({}, m_keepsNewest);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    setLook(buttons->addButton(tr("Watch"), QDialogButtonBox::AcceptRole), "primary");
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->setSpacing(Space::Medium);
    column->addLayout(m_form);
    column->addWidget(m_problem);
    column->addWidget(buttons);

    connect(m_mode, &QComboBox::currentIndexChanged, this, &SourceDialog::adaptToMode);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        const Result<WatchRequest> entered = read();
        if (!entered) {
            m_problem->showError(entered.error());
            return;
        }
        accept();
        Q_EMIT chosen(*entered);
    });
    adaptToMode();
}

QLayout *SourceDialog::makeSwitches(QMap<QString, QString> &options, int serverVersion)
{
    const std::tuple<const char *, QString, int> switches[] = {
        {"streaming", tr("Show large transactions before they commit"), 14},
        {"two_phase", tr("Show prepared transactions before they commit"), 15},
        {"binary", tr("Transfer values in binary"), 14}};
    auto *column = new QVBoxLayout;
    for (const auto &[name, title, major] : switches) {
        const bool isOffered = serverVersion >= major * 10000;
        auto *box = new QCheckBox(isOffered ? title : tr("%1 (needs PostgreSQL %2)").arg(title).arg(major));
        box->setObjectName(name);
        box->setEnabled(isOffered);
        box->setChecked(options.value(name) == "on" && options.remove(name));
        m_switches.append(box);
        column->addWidget(box);
    }
    return column;
}

QLayout *SourceDialog::makeFileRow()
{
    m_file->setObjectName("file");
    m_file->setAccessibleName(tr("Capture file"));
    auto *browse = new QPushButton(tr("Choose…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        // A capture resumes a file or refuses it, and never overwrites it.
        chooseFileToSave(
            this, tr("Record to"), tr("Captures (*.tusk)"), [this](const QString &path) { m_file->setText(path); },
            IfFileExists::Accept);
    });
    auto *row = new QHBoxLayout;
    row->addWidget(m_file);
    row->addWidget(browse);
    return row;
}

void SourceDialog::adaptToMode()
{
    const auto mode = WatchMode(m_mode->currentIndex());
    m_slot->setEnabled(mode != WatchMode::Live);
    m_create->setEnabled(mode == WatchMode::Consume);
    m_keepsNewest->setEnabled(mode != WatchMode::Consume);
    m_walBudget->setEnabled(mode != WatchMode::Consume);
    m_file->setPlaceholderText(mode == WatchMode::Consume ? tr("Needed: only what is on disk is acknowledged")
                                                          : tr("A temporary file"));
}

Result<WatchRequest> SourceDialog::read() const
{
    WatchRequest request{m_original.options, m_file->text().trimmed()};
    WatchOptions &options = request.options;
    options.mode = WatchMode(m_mode->currentIndex());
    options.slot = m_slot->isEnabled() ? m_slot->currentText().trimmed() : QString();
    options.createSlot = m_create->isEnabled() && m_create->isChecked();
    options.plugin = m_plugin->currentText().trimmed();
    if (m_slot->isEnabled() && options.slot.isEmpty())
        return fail(Error::Kind::Input, tr("Name the slot."));
    if (options.mode == WatchMode::Consume && request.capturePath.isEmpty())
        return fail(Error::Kind::Input,
                    tr("Name a file to record to, so that nothing is acknowledged before it is on disk."));

    options.publications.clear();
    for (int row = 0; row < m_publications->count(); ++row) {
        if (m_publications->item(row)->checkState() == Qt::Checked)
            options.publications.append(m_publications->item(row)->text());
    }
    options.pluginOptions.clear();
    for (const QCheckBox *box : m_switches) {
        if (box->isChecked())
            options.pluginOptions.insert(box->objectName(), "on");
    }
    TUSK_TRY(typedOptions, parseOptionPairs(m_options->text()));
    options.pluginOptions.insert(typedOptions);
    const QString typedLsn = m_startLsn->text().trimmed();
    TUSK_TRY(startLsn, typedLsn.isEmpty() ? Lsn() : Lsn::parse(typedLsn));
    TUSK_TRY(walBudget, parseBytes(m_walBudget->text()));
    TUSK_TRY(sizeLimit, m_sizeLimit->text().trimmed().isEmpty() ? 0 : parseBytes(m_sizeLimit->text()));
    request.captureLimit = {sizeLimit, m_keepsNewest->isEnabled() && m_keepsNewest->isChecked()};
    options.startLsn = startLsn;
    options.walBudget = walBudget;
    return request;
}

} // namespace Tusk
