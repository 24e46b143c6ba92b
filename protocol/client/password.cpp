#include "protocol/client/password.h"

#include "platform/account.h"
#include "platform/process.h"
#include "platform/sockets.h"
#include "protocol/base/text_file.h"

#include <QDir>
#include <QProcess>

namespace Tusk {
namespace {

const char *const InvalidPassword = "28P01";

/// A line's fields. An unescaped `*` on its own is a wildcard, and comes back with no value.
QList<std::optional<QString>> passwordFields(const QString &line)
{
    QList<std::optional<QString>> fields;
    QString field;
    qsizetype start = 0;
    for (qsizetype at = 0; at <= line.size(); ++at) {
        if (at == line.size() || line[at] == ':') {
            const bool isWildcard = fields.size() < 4 && field == "*" && at == start + 1;
            fields.append(isWildcard ? std::nullopt : std::optional(field));
            field.clear();
            start = at + 1;
        } else {
            field += line[line[at] == '\\' && at + 1 < line.size() ? ++at : at];
        }
    }
    return fields;
}

Result<FoundPassword> runPasswordCommand(const ConnectionConfig &config, const Context &context)
{
    constexpr qint64 OutputLimit = 64 << 10;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PGHOST", config.host());
    environment.insert("PGPORT", QString::number(config.port()));
    environment.insert("PGUSER", config.user());
    environment.insert("PGDATABASE", config.database());

    QByteArray lastComplaints;
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    Platform::prepareChild(process, std::nullopt, Platform::Lifetime::EndsWithThread);
    QObject::connect(&process, &QProcess::readyReadStandardError,
                     [&] { lastComplaints = (lastComplaints + process.readAllStandardError()).right(2000); });
    process.start("/bin/sh", {"-c", config.passwordCommand});
    const Status ended =
        waitUntil([&] { return process.state() == QProcess::NotRunning || process.bytesAvailable() > OutputLimit; },
                  context.within(2min));
    if (process.state() != QProcess::NotRunning) {
        Platform::killGroup(process.processId());
        process.waitForFinished();
    }
    if (!ended && ended.error().kind == Error::Kind::Cancelled)
        return fail(ended.error());
    if (!ended)
        return fail(Error::Kind::Input, tr("The password command did not finish in time."));
    if (process.bytesAvailable() > OutputLimit)
        return fail(Error::Kind::Input, tr("The password command printed more than 64 kB."));
    if (process.error() != QProcess::UnknownError || process.exitCode() != 0)
        return fail(Error::Kind::Input, tr("The password command failed with status %1.").arg(process.exitCode()),
                    QString::fromLocal8Bit(lastComplaints).trimmed());
    const QString password = QString::fromUtf8(process.readLine()).remove('\n').remove('\r');
    if (password.isEmpty())
        return fail(Error::Kind::Input, tr("The password command printed no password on its first line."));
    return FoundPassword{password, tr("the password command")};
}

} // namespace

Result<FoundPassword> lookUpPasswordFile(const ConnectionConfig &config)
{
    const QString path = config.value("passfile", QDir::homePath() + "/.pgpass");
    if (!QFileInfo(path).isFile())
        return FoundPassword();
    if (!Platform::isPrivateFile(path))
        return fail(Error::Kind::File, tr("%1 is ignored, because others can read it.").arg(path),
                    tr("Run chmod 600 on it."));
    TUSK_TRY(text, readTextFile(path));
    const QStringList wanted = {config.host() == Platform::defaultSocketFolder() ? "localhost" : config.host(),
                                QString::number(config.port()), config.database(), config.user()};
    for (const QString &line : text.split('\n')) {
        const QList<std::optional<QString>> fields = passwordFields(line);
        const auto matches = [](const QString &value, const std::optional<QString> &field) {
            return !field || *field == value;
        };
        if (!line.startsWith('#') && fields.size() > 4 &&
            std::equal(wanted.begin(), wanted.end(), fields.begin(), matches))
            return FoundPassword{fields[4].value_or(QString()), path};
    }
    return FoundPassword();
}

Result<FoundPassword> findPassword(const ConnectionConfig &config, const Context &context)
{
    if (!config.passwordCommand.isEmpty())
        return runPasswordCommand(config, context);
    if (!config.value("password").isEmpty())
        return FoundPassword{config.value("password")};
    const Result<FoundPassword> stored = lookUpPasswordFile(config);
    if (stored && !stored->text.isEmpty())
        return stored;
    if (config.askPassword) {
        TUSK_TRY(answer, config.askPassword(config, context));
        if (!answer.isEmpty())
            return FoundPassword{answer};
    }
    return fail(
        {.kind = Error::Kind::Input,
         .message = tr("The server asks for the password of %1, and none was given.").arg(config.user()),
         .hint = stored ? tr("Type it, or put it in ~/.pgpass.") : stored.error().message + ' ' + stored.error().hint,
         .server = {{{'C', InvalidPassword}}}});
}

bool wantsPassword(const Error &error)
{
    // PgBouncer reports every failure under one code.
    return error.sqlState() == InvalidPassword ||
           (error.sqlState() == "08P01" && error.message.contains("authentication failed"));
}

} // namespace Tusk
