#include "ui/sandbox/sandbox_dialog.h"

#include "core/settings/setting_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/form_parts.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSpinBox>
#include <QStandardPaths>
#include <QTabBar>
#include <QTimer>

namespace Tusk {
namespace {

QString defaultSandboxFolder()
{
    if (Platform::unprivilegedAccount()) // The server cannot enter root's home.
        return "/var/tmp/tuskscope-sandbox-" + generatePassword().left(8);
    return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/sandbox";
}

} // namespace

SandboxDialog::SandboxDialog(QWidget *parent)
    : QDialog(parent), m_folder(pathEdit("folder", tr("A new or empty folder"), PathKind::Folder)),
      m_version(new QComboBox), m_user(namedEdit("user", "postgres")),
      m_password(namedEdit("password", tr("Generated"))), m_database(namedEdit("database", "postgres")),
      m_port(new QSpinBox), m_settings(new QPlainTextEdit),
      m_connectionFile(pathEdit("connectionFile", tr("connection.yml in the folder"), PathKind::NewFile)),
      m_subscriber(new QCheckBox(tr("Add a second server, subscribed to the first"))),
      m_fresh(new QCheckBox(tr("Fresh start: delete this sandbox's data"))), m_banner(new Banner),
      m_logChoice(new QTabBar), m_log(readOnlyText("log", tr("Server log"), tr("The server's log appears here."))),
      m_progress(new QProgressBar), m_start(dialogButton(tr("Start"), "primary")), m_stop(dialogButton(tr("Stop"))),
      m_open(dialogButton(tr("Open")))
{
    setWindowTitle(tr("Sandbox"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_logChoice->addTab(tr("Server log"));
    m_logChoice->addTab(tr("Subscriber log"));
    m_logChoice->setExpanding(false);

    QScrollBar *bar = m_log->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, this, [bar, end = 0](int, int newEnd) mutable {
        if (bar->value() >= std::exchange(end, newEnd))
            bar->setValue(newEnd);
    });
    m_progress->setRange(0, 0);
    m_progress->hide();

    auto *logColumn = new QVBoxLayout;
    logColumn->addWidget(m_logChoice);
    logColumn->addWidget(m_log);
    auto *body = new QHBoxLayout;
    body->setSpacing(Space::Large);
    body->addLayout(createForm(), 1);
    body->addLayout(logColumn, 1);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(Space::Large, Space::Large, Space::Large, Space::Large);
    column->addWidget(plainLabel(tr("Sandbox"), "title"));
    column->addWidget(plainLabel(tr("A throwaway PostgreSQL on this computer. It runs until you stop it."), "muted"));
    column->addSpacing(Space::Small);
    column->addLayout(body, 1);
    column->addSpacing(Space::Tiny);
    column->addWidget(m_banner);
    column->addWidget(m_progress);
    column->addLayout(createButtons());
    resize(1000, 560);

    m_folder->setText(QSettings().value("sandbox/folder", defaultSandboxFolder()).toString());
    connect(m_folder, &QLineEdit::editingFinished, this, [this] {
        if (m_folder->text() != m_loadedFolder)
            loadFolder();
    });
    listInstallations();
    loadFolder();
    poll();
}

QFormLayout *SandboxDialog::createForm()
{
    m_password->setEchoMode(QLineEdit::Password);
    m_port->setRange(0, 65535);
    m_port->setSpecialValueText(tr("A free one"));
    m_settings->setObjectName("settings");
    m_settings->setPlaceholderText("max_slot_wal_keep_size = 64MB");
    m_settings->setFont(Theme::monospace());
    m_settings->setTabChangesFocus(true);

    auto *form = new QFormLayout;
    form->setSpacing(Space::Small);
    form->addRow(tr("&Folder"), m_folder);
    form->addRow(tr("&Version"), m_version);
    form->addRow(tr("&User"), m_user);
    form->addRow(tr("Pass&word"), m_password);
    form->addRow(tr("&Database"), m_database);
    form->addRow(tr("&Port"), m_port);
    form->addRow(tr("S&ettings"), m_settings);
    form->addRow(tr("&YAML file"), m_connectionFile);
    form->addRow(QString(), m_subscriber);
    form->addRow(QString(), m_fresh);
    return form;
}

QLayout *SandboxDialog::createButtons()
{
    QPushButton *close = dialogButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_start, &QPushButton::clicked, this, &SandboxDialog::start);
    connect(m_stop, &QPushButton::clicked, this, &SandboxDialog::stop);
    connect(m_open, &QPushButton::clicked, this, &SandboxDialog::openServers);
    connect(m_fresh, &QCheckBox::toggled, this, &SandboxDialog::updateButtons);
    m_start->setObjectName("start");
    m_start->setToolTip(tr("Also applies changed settings, and replicates new tables to the subscriber."));

    auto *row = new QHBoxLayout;
    row->addStretch();
    for (QPushButton *button : {close, m_stop, m_open, m_start})
        row->addWidget(button);
    return row;
}

void SandboxDialog::listInstallations()
{
    using Found = QList<std::pair<int, QString>>;
    const auto list = [] {
        Found found;
        for (const Installation &installation : Installation::all())
            found.append({installation.version(), installation.binFolder});
        return found;
    };
    m_version->addItem(tr("The newest, or as before"));
    whenDone(m_reader.run(list), this, [this](const Found &found) {
        for (const auto &[version, binFolder] : found)
            m_version->addItem(QString("PostgreSQL %1").arg(version), binFolder);
    });
}

void SandboxDialog::loadFolder()
{
    m_loadedFolder = m_folder->text();
    m_record.reset();
    const SandboxFolder folder(m_loadedFolder);
    const auto show = [this, path = m_loadedFolder](const Result<std::optional<SandboxRecord>> &record) {
        if (path != m_loadedFolder || !record || !*record)
            return;
        m_record = *record;
        const SandboxOptions &server = m_record->server;
        m_settings->setPlainText(formatSettingLines(server.settings));
        m_version->setCurrentIndex(std::max(0, m_version->findData(server.binFolder)));
        m_user->setText(server.user);
        m_password->setText(server.password);
        m_database->setText(server.database);
        m_port->setValue(server.port);
        m_subscriber->setChecked(m_record->subscriberPort != 0);
        updateButtons();
    };
    whenDone(m_reader.run([folder] { return folder.read(); }), this, show);
    updateButtons();
}

void SandboxDialog::poll()
{
    const auto look = [folder = SandboxFolder(m_loadedFolder), ofSubscriber = m_logChoice->currentIndex() == 1] {
        return std::pair(isRunning(folder.primary()),
                         readLogTail((ofSubscriber ? folder.subscriber() : folder.primary()).logFile()).trimmed());
    };
    whenDone(m_reader.run(look), this, [this](const std::pair<bool, QString> &seen) {
        m_isRunning = seen.first;
        QScrollBar *bar = m_log->verticalScrollBar();
        if (seen.second != m_log->toPlainText() && !m_log->textCursor().hasSelection()) {
            const int line = bar->value() == bar->maximum() ? INT_MAX : bar->value();
            m_log->setPlainText(seen.second);
            bar->setValue(line);
        }
        updateButtons();
        QTimer::singleShot(400ms, this, &SandboxDialog::poll);
    });
}

Result<SandboxRequest> SandboxDialog::request() const
{
    SandboxRequest request{.folder = m_folder->text(),
                           .fresh = m_fresh->isChecked(),
                           .server = {.binFolder = m_version->currentData().toString(),
                                      .user = m_user->text(),
                                      .password = m_password->text(),
                                      .database = m_database->text(),
                                      .port = quint16(m_port->value())},
                           .replacesSettings = true,
                           .withSubscriber = m_subscriber->isChecked(),
                           .connectionFile = m_connectionFile->text()};
    TUSK_TRY(settings, parseSettingLines(m_settings->toPlainText()));
    request.server.settings = settings;
    return request;
}

void SandboxDialog::start()
{
    const Result<SandboxRequest> wanted = request();
    if (!wanted)
        return m_banner->showError(wanted.error());
    QSettings().setValue("sandbox/folder", m_loadedFolder = wanted->folder);
    setBusy(true);
    const auto work = [request = *wanted, context = Context{m_worker.token()}] {
        return startSandbox(request, context);
    };
    whenDone(m_worker.run(work), this, [this](const Result<SandboxRecord> &record) {
        setBusy(false);
        if (!record)
            return m_banner->showError(record.error());
        m_fresh->setChecked(false);
        loadFolder();
        QString text = tr("Running on 127.0.0.1, port %1.").arg(record->server.port);
        if (record->subscriberPort)
            text += ' ' + tr("The subscriber is on port %1.").arg(record->subscriberPort);
        m_banner->showMessage(Tone::Good, text);
        m_banner->addButton(tr("Copy URI"), [uri = record->server.uri()] { QApplication::clipboard()->setText(uri); });
    });
}

void SandboxDialog::stop()
{
    setBusy(true);
    const auto work = [folder = SandboxFolder(m_loadedFolder)] { return stopSandbox(folder, {}); };
    whenDone(m_worker.run(work), this, [this](const Result<bool> &stopped) {
        setBusy(false);
        if (stopped)
            m_banner->showMessage(Tone::Accent, tr("Stopped. Its data is kept."));
        else
            m_banner->showError(stopped.error());
    });
}

void SandboxDialog::openServers()
{
    if (const std::optional<SandboxOptions> subscriber = m_record->subscriber())
        Q_EMIT openRequested(tr("Sandbox subscriber"), subscriber->config());
    Q_EMIT openRequested(tr("Sandbox"), m_record->server.config());
    accept();
}

void SandboxDialog::setBusy(bool busy)
{
    m_isBusy = busy;
    m_progress->setVisible(busy);
    m_banner->hide();
    updateButtons();
}

void SandboxDialog::updateButtons()
{
    m_start->setText(m_fresh->isChecked() ? tr("Delete and start") : m_isRunning ? tr("Apply") : tr("Start"));
    if (const char *look = m_fresh->isChecked() ? "danger" : "primary"; m_start->property("look") != look)
        setLook(m_start, look);
    m_start->setEnabled(!m_isBusy);
    m_stop->setEnabled(!m_isBusy && m_isRunning);
    m_open->setEnabled(!m_isBusy && m_isRunning && m_record);
    m_logChoice->setTabVisible(1, m_record && m_record->subscriberPort);
}

} // namespace Tusk
