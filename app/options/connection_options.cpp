#include "app/options/connection_options.h"

#include "core/profiles/keychain.h"
#include "core/profiles/profile_store.h"
#include "core/sql/log_entry.h"
#include "core/text/escaping.h"
#include "platform/account.h"

#include <cstdio>

namespace Tusk {
namespace {

void printNote(const QString &text)
{
    std::fputs((printableLines(text) + '\n').toUtf8().constData(), stderr);
}

void printStatement(const LoggedStatement &raw)
{
    const LoggedStatement entry = fitForLog(raw);
    const QString id = QString::number(entry.id);
    printNote(entry.seconds ? QString("sql %1: %2").arg(id, loggedOutcome(entry))
                            : QString("sql %1 on %2: %3").arg(id, entry.connection, loggedSql(entry)));
}

/// Asks once for each server, however many connections a command opens.
Result<QString> askOnTerminal(const ConnectionConfig &config, const Context &context)
{
    static std::mutex mutex;
    static QMap<QString, QString> answers;
    const std::lock_guard lock(mutex);
    const QString prompt = printableLines(
        tr("Password for %1 at %2:%3: ").arg(config.user(), config.host(), QString::number(config.port())));
    if (!answers.contains(prompt))
        answers[prompt] = Platform::askSecret(prompt, [&] { return context.token.isCancelled(); }).value_or(QString());
    TUSK_CHECK(context.check());
    return answers[prompt];
}

} // namespace

void ConnectionOptions::declare(Arguments &arguments)
{
    arguments.option("-d,--dbname", m_connection, tr("URI, keyword string or database name")).valueName("CONN");
    arguments.option("-h,--host", m_host, tr("Server host, or socket folder"));
    arguments.option("-p,--port", m_port, tr("Server port"));
    arguments.option("-U,--username", m_user, tr("Role to connect as"));
    arguments.flag("-w,--no-password", m_neverAsks, tr("Never ask for a password on the terminal"));
    arguments.option("--profile", m_profiles, tr("A saved connection")).valueName("NAME");
    arguments.option("--config", m_configFiles, tr("A YAML file with a pgsql: map; of several, the first that exists"))
        .valueName("FILE");
    arguments.option("--ssh", m_sshDestination, tr("Tunnel through this SSH destination")).valueName("USER@HOST");
    arguments.option("--password-command", m_passwordCommand, tr("A shell command that prints the password"))
        .valueName("COMMAND");
    arguments.flag("--read-only", m_readOnly, tr("Refuse every change to the server"));
    arguments.flag("--log-sql", m_logsSql, tr("Print every statement on standard error"));
}

bool ConnectionOptions::isGiven() const
{
    return !(m_connection + m_host + m_port + m_user + m_sshDestination).isEmpty() ||
           !(m_profiles + m_configFiles).isEmpty();
}

Result<ConnectionRequest> ConnectionOptions::request() const
{
    if (m_profiles.size() > 1)
        return fail(Error::Kind::Input, tr("This command takes one --profile."));
    return requestFor(m_profiles.value(0));
}

Result<ConnectionRequest> ConnectionOptions::requestFor(const QString &profileName) const
{
    if (m_logsSql && !m_sqlLog)
        m_sqlLog = std::make_shared<StatementObserver>(printStatement);

    TUSK_TRY(profile, profileName.isEmpty() ? Profile() : ProfileStore().findByName(profileName));
    profile.readOnly = profile.readOnly || m_readOnly;
    if (!m_sshDestination.isEmpty())
        profile.sshDestination = m_sshDestination;
    if (!m_passwordCommand.isEmpty())
        profile.passwordCommand = m_passwordCommand;

    TUSK_TRY(keywords, parseDatabaseArgument(m_connection));
    Keywords flags = {{"host", m_host}, {"port", m_port}, {"user", m_user}};
    flags.removeIf([](const auto &entry) { return entry.value().isEmpty(); });
    ConnectionRequest request{profile, {{"-d", keywords}, {tr("an option"), flags}}};
    if (!m_configFiles.isEmpty()) {
        TUSK_TRY(file, readConfigFile(m_configFiles));
        request.overrides.append(file);
    }
    return request;
}

Result<ResolvedConnection> ConnectionOptions::complete(const ConnectionRequest &request) const
{
    const QFuture<Result<Profile>> filling = Keychain::fillIn(request.profile);
    const Status waited = waitUntil([&] { return filling.isFinished(); }, Context().within(1min));
    const Result<Profile> filled =
        waited ? filling.result() : fail(Error::Kind::File, tr("The system keychain does not answer."));
    if (!filled)
        printNote(tr("note: %1").arg(filled.error().message));

    TUSK_TRY(resolved, resolveProfile(filled.value_or(request.profile), request.overrides));
    for (const QString &note : resolved.notes)
        printNote(tr("note: %1").arg(note));
    if (!m_neverAsks)
        resolved.config.askPassword = askOnTerminal;
    return resolved;
}

Result<ResolvedConnection> ConnectionOptions::resolveWithOrigins() const
{
    TUSK_TRY(wanted, request());
    return complete(wanted);
}

Result<ConnectionConfig> ConnectionOptions::resolve() const
{
    TUSK_TRY(resolved, resolveWithOrigins());
    return resolved.config;
}

Result<QList<std::pair<QString, ConnectionConfig>>> ConnectionOptions::resolveEach() const
{
    QList<std::pair<QString, ConnectionConfig>> servers;
    for (const QString &name : m_profiles.isEmpty() ? QStringList{QString()} : m_profiles) {
        TUSK_TRY(wanted, requestFor(name));
        TUSK_TRY(resolved, complete(wanted));
        servers.append({name.isEmpty() ? resolved.config.label() : wanted.profile.name, resolved.config});
    }
    return servers;
}

} // namespace Tusk
