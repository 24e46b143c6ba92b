#include "core/migrate/liquibase.h"

#include "platform/process.h"

#include <QDir>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>
#include <QUrl>

namespace Tusk {
namespace {

QString liquibaseProgram(const LiquibaseSetup &setup)
{
    const QString name = setup.program.isEmpty() ? "liquibase" : setup.program;
    return QStandardPaths::findExecutable(name.contains('/') ? QFileInfo(name).absoluteFilePath() : name);
}

bool hasJava(const QString &liquibase)
{
    const QString home = qEnvironmentVariable("JAVA_HOME");
    if (!home.isEmpty())
        return QFileInfo(home + "/bin/java").isExecutable();
    const bool isBundled = QFileInfo(QFileInfo(liquibase).canonicalFilePath()).dir().exists("jre");
    return isBundled || !QStandardPaths::findExecutable("java").isEmpty();
}

/// The search path, and the changelog's name within it.
std::pair<QDir, QString> locateChangelog(const Migration &migration)
{
    const QString path = QDir::cleanPath(migration.changelog);
    const bool isInWorkingFolder = QDir::isRelativePath(path) && !path.startsWith("../");
    const QDir root(!migration.searchPath.isEmpty() ? migration.searchPath
                    : isInWorkingFolder             ? QDir::currentPath()
                                                    : QFileInfo(path).absolutePath());
    if (isInWorkingFolder && root.exists(path))
        return {root, path};
    return {root, QDir(root.absolutePath()).relativeFilePath(QFileInfo(path).absoluteFilePath())};
}

QString jdbcUrl(const ConnectionConfig &target)
{
    QStringList parameters = {"ApplicationName=tuskscope"};
    static const std::pair<const char *, const char *> carriedOver[] = {
        {"sslmode", "sslmode"}, {"sslrootcert", "sslrootcert"}, {"sslcert", "sslcert"},
        {"sslkey", "sslkey"},   {"options", "options"},         {"channel_binding", "channelBinding"}};
    for (const auto &[keyword, name] : carriedOver) {
        const QString value = target.keywords.value(keyword);
        if (value == u"system")
            parameters.append("sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory");
        else if (!value.isEmpty())
            parameters.append(QString("%1=%2").arg(name, QUrl::toPercentEncoding(value)));
    }
    if (target.readOnly)
        parameters.append("readOnly=true&readOnlyMode=always");
    const QString host = target.host().contains(':') ? '[' + target.host() + ']' : target.host();
    return QString("jdbc:postgresql://%1:%2/%3?%4")
        .arg(host, QString::number(target.port()), QUrl::toPercentEncoding(target.database()), parameters.join('&'));
}

QStringList liquibaseArguments(const QString &command, const Migration &migration, const ConnectionConfig &target)
{
    const auto [root, changelog] = locateChangelog(migration);
    QStringList arguments = {"--show-banner=false", "--search-path=" + root.absolutePath()};
    if (!migration.setup.jdbcDriver.isEmpty())
        arguments.append("--classpath=" + QFileInfo(migration.setup.jdbcDriver).absoluteFilePath());
    arguments += {command, "--changelog-file=" + changelog, "--url=" + jdbcUrl(target), "--username=" + target.user()};
    if (!migration.contexts.trimmed().isEmpty())
        arguments.append("--contexts=" + migration.contexts.trimmed());
    return arguments;
}

/// Liquibase's own account of a failure, without its greeting and its summary.
QString failureText(const QStringList &lines)
{
    const QString all = lines.join('\n');
    const QString opening = "Unexpected error running Liquibase: ";
    if (!all.contains(opening))
        return all.trimmed().section('\n', -8);
    return all.section(opening, 1).section("For more information", 0, 0).trimmed();
}

} // namespace

LiquibaseSetup LiquibaseSetup::saved()
{
    const QSettings settings;
    return {settings.value("liquibase/program").toString(), settings.value("liquibase/jdbcDriver").toString()};
}

void LiquibaseSetup::save() const
{
    QSettings settings;
    settings.setValue("liquibase/program", program);
    settings.setValue("liquibase/jdbcDriver", jdbcDriver);
}

Status checkCanRun(const Migration &migration)
{
    const auto [root, changelog] = locateChangelog(migration);
    if (!QFileInfo(root.filePath(changelog)).isFile())
        return fail(Error::Kind::File, tr("There is no changelog at \"%1\".").arg(migration.changelog));
    if (changelog.startsWith("../"))
        return fail(Error::Kind::Input, tr("The changelog is not under the search path, %1.").arg(root.path()));
    const LiquibaseSetup &setup = migration.setup;
    const QString program = liquibaseProgram(setup);
    if (program.isEmpty())
        return fail(Error::Kind::Refused,
                    setup.program.isEmpty() ? tr("Liquibase is not on PATH.")
                                            : tr("%1 is not a Liquibase that can be run.").arg(setup.program),
                    tr("Install Liquibase 4.20 or newer from liquibase.com, or with: npm install --global liquibase\n"
                       "If it is somewhere else, name it in the dialog or with --liquibase."));
    if (!hasJava(program))
        return fail(Error::Kind::Refused, tr("Liquibase needs Java, which was not found."),
                    tr("Install it (on Debian: apt install default-jre-headless), or set JAVA_HOME to its folder."));
    if (!setup.jdbcDriver.isEmpty() && !QFileInfo(setup.jdbcDriver).isFile())
        return fail(Error::Kind::File, tr("There is no JDBC driver at %1.").arg(setup.jdbcDriver),
                    tr("Name PostgreSQL's jar file, or none to use the one that comes with Liquibase."));
    return {};
}

Result<QString> runLiquibase(const QString &command, const Migration &migration, const ConnectionConfig &target,
                             const std::function<void(const QString &)> &onLine, const Context &context)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LIQUIBASE_COMMAND_PASSWORD", target.keywords.value("password"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    Platform::prepareChild(process, std::nullopt, Platform::Lifetime::OutlivesUs);
    process.start(liquibaseProgram(migration.setup), liquibaseArguments(command, migration, target));
    if (!process.waitForStarted())
        return fail(Error::Kind::Refused, tr("Liquibase did not start: %1.").arg(process.errorString()));

    QStringList lines[2]; // By channel.
    const auto hasEnded = [&] {
        const bool ended = process.state() == QProcess::NotRunning;
        for (const auto channel : {QProcess::StandardOutput, QProcess::StandardError}) {
            process.setReadChannel(channel);
            while (process.canReadLine() || (ended && !process.atEnd()))
                onLine(lines[channel].emplace_back(QString::fromUtf8(process.readLine()).remove('\n')));
        }
        return ended;
    };
    if (const Status ended = waitUntil(hasEnded, context); !ended) {
        Platform::killGroup(process.processId()); // The program is a script, and Java is its child.
        std::ignore = waitUntil(hasEnded, Context().within(10s));
        return fail(ended.error());
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        return fail(Error::Kind::Refused, tr("Liquibase failed."),
                    failureText(lines[QProcess::StandardOutput] + lines[QProcess::StandardError]));
    return lines[QProcess::StandardOutput].join('\n') + '\n';
}

} // namespace Tusk
