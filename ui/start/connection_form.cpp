#include "ui/start/connection_form.h"

#include "core/profiles/connection_string.h"
#include "core/profiles/saved_profiles.h"
#include "core/server/worker.h"
#include "core/text/units.h"
#include "protocol/client/keywords.h"
#include "protocol/client/password.h"
#include "ui/start/profile_color.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSpinBox>
#include <QTabWidget>

namespace Tusk {

/// What the service file, the variables and the password file add to the form.
struct ConnectionForm::Lookup
{
    ResolvedConnection resolved;
    Result<FoundPassword> inFile;
};

QString ConnectionForm::Field::value() const
{
    if (choice)
        return choice->currentData().toString();
    return line->echoMode() == QLineEdit::Password ? line->text() : line->text().trimmed();
}

void ConnectionForm::Field::setValue(const QString &value) const
{
    if (line) {
        line->setText(value);
        return;
    }
    if (!value.isEmpty() && choice->findData(value) < 0) // Shown and refused, rather than replaced by the default.
        choice->addItem(value, value);
    choice->setCurrentIndex(std::max(choice->findData(value), 0));
}

void ConnectionForm::Field::showInherited(const QString &value) const
{
    if (line)
        line->setPlaceholderText(value);
    else
        choice->setItemText(0, tr("Not set (%1)").arg(value));
}

void ConnectionForm::setProfile(const Profile &profile)
{
    m_profile = profile;
    m_filledFrom = {};
    m_paste->clear();
    m_name->setText(profile.name);
    if (m_color->findData(profile.color) < 0 && !profile.color.isEmpty())
        m_color->addItem(profileDot(profile.color), profile.color, profile.color);
    m_color->setCurrentIndex(std::max(m_color->findData(profile.color), 0));
    m_readOnly->setChecked(profile.readOnly);
    m_usesKeychain->setChecked(profile.usesKeychain);
    m_ssh->setText(profile.sshDestination);
    m_passwordCommand->setText(profile.passwordCommand);
    m_walVolume->setText(profile.walVolumeBytes > 0 ? formatBytes(double(profile.walVolumeBytes)) : QString());
    m_poolSize->setValue(profile.poolSize);
    m_poolIdle->setValue(int(profile.poolIdleTimeout.count()));
    showKeywords(profile.keywords);
}

void ConnectionForm::showKeywords(Keywords keywords)
{
    for (const auto &[name, field] : m_fields.asKeyValueRange())
        field.setValue(keywords.take(name));
    m_others->setText(formatConnectionString(keywords));
    refresh();
}

Result<Profile> ConnectionForm::profile() const
{
    Profile profile = m_profile;
    if (!m_paste->text().trimmed().isEmpty())
        return fail(Error::Kind::Input, tr("The connection string has not been read in."),
                    tr("Press Enter in its field, or clear it."));
    TUSK_TRY(keywords, parseConnectionString(m_others->text()));
    for (const auto &[name, field] : m_fields.asKeyValueRange()) {
        if (!field.value().isEmpty())
            keywords[name] = field.value();
    }
    if (m_walVolume->isModified()) { // The text that we showed is rounded.
        TUSK_TRY(bytes, m_walVolume->text().trimmed().isEmpty() ? 0 : parseBytes(m_walVolume->text()));
        profile.walVolumeBytes = bytes;
    }
    profile.keywords = keywords;
    profile.name = m_name->text().trimmed();
    profile.color = m_color->currentData().toString();
    profile.readOnly = m_readOnly->isChecked();
    profile.usesKeychain = m_usesKeychain->isChecked();
    profile.sshDestination = m_ssh->text().trimmed();
    profile.passwordCommand = m_passwordCommand->text().trimmed();
    profile.poolSize = m_poolSize->value();
    profile.poolIdleTimeout = std::chrono::seconds(m_poolIdle->value());
    return profile;
}

bool ConnectionForm::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent *>(event)->matches(QKeySequence::Paste))
        return false;
    const QString text = QApplication::clipboard()->text();
    if (watched != m_paste && !isConnectionString(text))
        return false;
    paste(text);
    return true;
}

void ConnectionForm::paste(const QString &text)
{
    const Result<Keywords> keywords = parsePastedConnection(text);
    m_paste->setText(keywords ? QString() : text);
    fill(keywords.transform([](const Keywords &found) { return KeywordSource{tr("the pasted string"), found}; }));
}

void ConnectionForm::fill(const Result<KeywordSource> &source)
{
    if (!source) {
        showProblem(source.error().toString());
        return;
    }
    m_filledFrom = *source;
    m_tabs->setCurrentIndex(0);
    showKeywords(source->keywords);
    m_fields["host"].line->setFocus();
}

void ConnectionForm::showProblem(const QString &text, bool isError)
{
    ++m_revision;
    m_problem->setText(text);
    m_problem->setVisible(!text.isEmpty());
    setLook(m_problem, isError ? "danger" : "muted");
}

void ConnectionForm::refresh()
{
    m_readOnlyNote->setVisible(m_readOnly->isChecked());
    const Result<Profile> edited = profile();
    if (!edited)
        return showProblem(edited.error().toString());
    const auto lookUp = [edited = *edited](const ProfileStore &) -> Result<Lookup> {
        TUSK_TRY(resolved, resolveProfile(edited));
        return Lookup{resolved, lookUpPasswordFile(resolved.config.eachHost().value().first())};
    };
    whenDone(withProfiles(lookUp), this,
             [this, edited = *edited, revision = ++m_revision](const Result<Lookup> &found) {
                 if (revision != m_revision)
                     return;
                 if (found)
                     showOrigins(edited, *found);
                 else
                     showProblem(found.error().toString());
             });
}

void ConnectionForm::showOrigins(const Profile &edited, const Lookup &lookup)
{
    const auto &[resolved, inFile] = lookup;
    showProblem(inFile ? resolved.notes.join('\n') : inFile.error().toString(), !inFile);
    const ConnectionConfig &config = resolved.config;
    const bool trustsSystem = config.value("sslrootcert") == "system";
    const Keywords defaults = {{"host", config.host()},
                               {"port", "5432"},
                               {"dbname", config.database()},
                               {"user", config.user()},
                               {"password", tr("Asked for when needed")},
                               {"sslmode", trustsSystem ? "verify-full" : "prefer"},
                               {"sslrootcert", tr("~/.postgresql/root.crt, a file, or system")},
                               {"sslcert", "~/.postgresql/postgresql.crt"},
                               {"sslkey", "~/.postgresql/postgresql.key"},
                               {"channel_binding", "prefer"},
                               {"target_session_attrs", "any"}};
    QMap<QString, QString> origins = resolved.origins;
    if (!config.passwordCommand.isEmpty())
        origins["password"] = tr("the password command");
    else if (m_profile.usesKeychain && edited.usesKeychain && !edited.keywords.contains("password"))
        origins["password"] = tr("the keychain");
    else if (!origins.contains("password") && inFile && !inFile->text.isEmpty())
        origins["password"] = QFileInfo(inFile->origin).fileName();

    for (const auto &[name, field] : m_fields.asKeyValueRange()) {
        QString origin = origins.take(name);
        const bool isInherited = field.value().isEmpty() && !origin.isEmpty();
        field.showInherited(!isInherited              ? defaults.value(name)
                            : Keyword::isSecret(name) ? "••••••••"
                                                      : config.keywords.value(name));
        if (!field.value().isEmpty() && (name != "password" || config.passwordCommand.isEmpty()))
            origin = m_filledFrom.keywords.value(name) == field.value() ? m_filledFrom.origin : QString();
        field.origin->setText(origin.isEmpty() ? origin : tr("from %1").arg(origin));
    }

    QStringList inherited;
    for (const auto &[name, origin] : origins.asKeyValueRange()) {
        if (!edited.keywords.contains(name))
            inherited.append(tr("%1=%2 from %3").arg(name, config.keywords.value(name), origin));
    }
    m_inheritedOthers->setText(inherited.join("; "));
    m_inheritedOthers->setVisible(!inherited.isEmpty());
}

} // namespace Tusk
