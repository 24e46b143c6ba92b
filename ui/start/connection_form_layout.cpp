#include "core/profiles/connection_string.h"
#include "core/server/worker.h"
#include "protocol/client/keywords.h"
#include "ui/start/connection_form.h"
#include "ui/start/profile_color.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_choice.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTabWidget>
#include <QtConcurrentRun>

namespace Tusk {

ConnectionForm::ConnectionForm(QWidget *parent)
    : QWidget(parent), m_tabs(new QTabWidget), m_paste(new QLineEdit), m_name(new QLineEdit), m_color(new QComboBox),
      m_readOnly(new QCheckBox(tr("Read-&only"))),
      m_readOnlyNote(
          plainLabel(tr("Transactions are read-only, and Tuskscope refuses what those let through, such as NOTIFY and "
                        "moving a slot. Only a role without the right to write is a guarantee."),
                     "muted")),
      m_usesKeychain(new QCheckBox(tr("&Keep the password in the system keychain"))),
      m_inheritedOthers(plainLabel({}, "muted")), m_poolSize(new QSpinBox), m_poolIdle(new QSpinBox),
      m_problem(plainLabel())
{
    auto *column = flushColumn(this);
    column->setSpacing(Space::Medium);
    column->addLayout(makePasteRow());
    column->addLayout(makeNameRow());
    column->addWidget(m_readOnlyNote);
    column->addWidget(m_tabs, 1);
    column->addWidget(m_problem);
    makeTabs();
    m_problem->setObjectName("problem");
    m_inheritedOthers->setObjectName("inheritedOthers");
    for (QLabel *label : {m_readOnlyNote, m_inheritedOthers, m_problem})
        label->setWordWrap(true);

    for (QLineEdit *line : findChildren<QLineEdit *>()) {
        if (line == m_paste)
            continue;
        connect(line, &QLineEdit::textEdited, this, &ConnectionForm::refresh);
        connect(line, &QLineEdit::returnPressed, this, &ConnectionForm::submitted);
    }
    for (QCheckBox *box : {m_readOnly, m_usesKeychain})
        connect(box, &QCheckBox::clicked, this, &ConnectionForm::refresh);
    for (QLineEdit *line : {m_paste, m_name, m_fields["host"].line, m_fields["dbname"].line})
        line->installEventFilter(this);
    setFocusProxy(m_paste);
    setProfile({});
}

QLayout *ConnectionForm::makePasteRow()
{
    m_paste->setObjectName("paste");
    m_paste->setAccessibleName(tr("Connection string"));
    m_paste->setPlaceholderText(tr("Paste a URI, a JDBC URL or a keyword string to fill in the form"));
    connect(m_paste, &QLineEdit::returnPressed, this, [this] {
        if (m_paste->text().trimmed().isEmpty())
            Q_EMIT submitted();
    });
    connect(m_paste, &QLineEdit::editingFinished, this, [this] {
        if (!m_paste->text().trimmed().isEmpty())
            paste(m_paste->text());
    });
    connect(m_paste, &QLineEdit::textEdited, this, [this, before = qsizetype(0)](const QString &text) mutable {
        if (text.size() > before + 1) // Dropped, or pasted with the mouse.
            paste(text);
        else if (text.isEmpty())
            refresh();
        before = m_paste->text().size();
    });

    auto *load = new QPushButton(themedIcon("file", Tone::Muted), tr("&YAML file…"));
    load->setObjectName("loadYaml");
    connect(load, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(this, tr("Read a connection from a file"), tr("YAML files (*.yml *.yaml)"),
                         [this](const QString &path) {
                             whenDone(QtConcurrent::run(readConfigFile, QStringList{path}), this,
                                      [this](const Result<KeywordSource> &source) { fill(source); });
                         });
    });
    auto *row = new QHBoxLayout;
    row->setSpacing(Space::Small);
    row->addWidget(m_paste, 1);
    row->addWidget(load);
    return row;
}

QLayout *ConnectionForm::makeNameRow()
{
    m_name->setObjectName("name");
    m_name->setAccessibleName(tr("Name"));
    m_name->setPlaceholderText(tr("Name it to keep it in the list"));
    m_color->setObjectName("color");
    m_color->setAccessibleName(tr("Colour"));
    m_readOnly->setObjectName("readOnly");
    for (const auto &[title, color] : profileColors())
        m_color->addItem(profileDot(color), title, color);

    QLabel *label = plainLabel(tr("&Name"));
    label->setBuddy(m_name);
    label->setMinimumWidth(LabelWidth);
    auto *row = new QHBoxLayout;
    row->setSpacing(Space::Small);
    row->addWidget(label);
    row->addWidget(m_name, 1);
    row->addWidget(m_color);
    row->addWidget(m_readOnly);
    return row;
}

void ConnectionForm::makeTabs()
{
    m_tabs->setAccessibleName(tr("Connection settings"));
    addTab(tr("Server"));
    addKeyword(tr("Host"), "host");
    addKeyword(tr("Port"), "port");
    addKeyword(tr("Database"), "dbname");
    addKeyword(tr("User"), "user");
    addKeyword(tr("Password"), "password");
    m_usesKeychain->setObjectName("usesKeychain");
    m_grid->addWidget(m_usesKeychain, m_grid->rowCount(), 1, 1, 2);
    addKeyword(tr("Service"), "service");

    addTab(tr("TLS"));
    addKeyword(tr("Mode"), "sslmode");
    addKeyword(tr("Root certificate"), "sslrootcert");
    addKeyword(tr("Client certificate"), "sslcert");
    addKeyword(tr("Client key"), "sslkey");
    addKeyword(tr("Key passphrase"), "sslpassword");
    addKeyword(tr("Channel binding"), "channel_binding");

    addTab(tr("Tunnel and token"));
    m_ssh = addLine(tr("SSH tunnel"), "ssh", tr("user@bastion, or a Host of ~/.ssh/config"));
    addNote(tr("Runs your own ssh, with its config, agent, jump hosts and known_hosts. The server's host is then as "
               "seen from there."));
    m_passwordCommand = addLine(tr("Password command"), "passwordCommand", "gcloud sql generate-login-token");
    addNote(tr(
        "Run at each connect; its first line is the password. PGHOST, PGPORT, PGUSER and PGDATABASE are set for it."));

    addTab(tr("Advanced"));
    addKeyword(tr("Of several hosts"), "target_session_attrs");
    m_others = addLine(tr("Other parameters"), "others", "connect_timeout=5 require_auth=scram-sha-256");
    m_grid->addWidget(m_inheritedOthers, m_grid->rowCount(), 1, 1, 2);
    m_walVolume = addLine(tr("WAL volume size"), "walVolume", tr("Such as 200 GB, to forecast a full disk"));
    m_poolSize->setRange(1, Profile::LargestPool);
    addRow(tr("Pool size"), m_poolSize, "poolSize");
    m_poolIdle->setRange(1, 86'400);
    m_poolIdle->setSuffix(tr(" s"));
    addRow(tr("Close when idle for"), m_poolIdle, "poolIdle");
}

void ConnectionForm::addTab(const QString &title)
{
    auto *page = new QWidget;
    auto *column = flushColumn(page);
    column->setContentsMargins(0, Space::Medium, 0, 0);
    m_grid = new QGridLayout;
    m_grid->setSpacing(Space::Small);
    m_grid->setColumnMinimumWidth(0, LabelWidth);
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnMinimumWidth(2, 150);
    column->addLayout(m_grid);
    column->addStretch();
    m_tabs->addTab(page, title);
}

QLabel *ConnectionForm::addRow(const QString &label, QWidget *editor, const QString &objectName)
{
    editor->setObjectName(objectName);
    editor->setAccessibleName(label);
    QLabel *origin = plainLabel({}, "muted");
    origin->setObjectName(objectName + "Origin");
    const int row = m_grid->rowCount();
    m_grid->addWidget(plainLabel(label), row, 0);
    m_grid->addWidget(editor, row, 1);
    m_grid->addWidget(origin, row, 2);
    return origin;
}

QLineEdit *ConnectionForm::addLine(const QString &label, const QString &objectName, const QString &placeholder)
{
    auto *line = new QLineEdit;
    line->setPlaceholderText(placeholder);
    addRow(label, line, objectName);
    return line;
}

void ConnectionForm::addKeyword(const QString &label, const char *name)
{
    const Keyword &keyword = *Keyword::find(name);
    Field &field = m_fields[name];
    if (keyword.choices) {
        field.choice = new QComboBox;
        field.choice->addItem({});
        for (const QString &value : QString(keyword.choices).split(' '))
            field.choice->addItem(value, value);
        connect(field.choice, &QComboBox::activated, this, &ConnectionForm::refresh);
        field.origin = addRow(label, field.choice, name);
        return;
    }
    QLineEdit *line = field.line = new QLineEdit;
    field.origin = addRow(label, line, name);
    if (keyword.kind == Keyword::Secret) {
        line->setEchoMode(QLineEdit::Password);
    } else if (QLatin1String(name).startsWith(QLatin1String("ssl"))) {
        QAction *browse = line->addAction(themedIcon("folder", Tone::Muted), QLineEdit::TrailingPosition);
        browse->setText(tr("Choose a file"));
        connect(browse, &QAction::triggered, this, [this, line, label] {
            chooseFileToOpen(this, label, tr("All files (*)"), [this, line](const QString &path) {
                line->setText(path);
                refresh();
            });
        });
    }
}

void ConnectionForm::addNote(const QString &text)
{
    QLabel *note = plainLabel(text, "muted");
    note->setWordWrap(true);
    m_grid->addWidget(note, m_grid->rowCount(), 1, 1, 2);
}

} // namespace Tusk
