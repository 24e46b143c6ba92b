#include "core/sandbox/installation.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QVersionNumber>

namespace Tusk {
namespace {

bool hasServer(const Installation &installation)
{
    return QFileInfo(installation.program("postgres")).isExecutable() &&
           QFileInfo(installation.program("initdb")).isExecutable();
}

} // namespace

int Installation::version() const
{
    QProcess server;
    server.start(program("postgres"), {"--version"});
    server.waitForFinished();
    const QString number = QString::fromUtf8(server.readAll()).section(' ', 2, 2); // postgres (PostgreSQL) 15.20
    return QVersionNumber::fromString(number).majorVersion();
}

Result<Installation> Installation::ofVersion(int major)
{
    QStringList others;
    for (const Installation &installation : all()) {
        const int version = installation.version();
        if (version == major)
            return installation;
        others.append(QString::number(version));
    }
    return fail(Error::Kind::Refused, tr("PostgreSQL %1 is not installed here.").arg(major),
                tr("Installed versions: %1.").arg(others.isEmpty() ? tr("none") : others.join(", ")));
}

QList<Installation> Installation::all()
{
    const QDir debian("/usr/lib/postgresql");
    QStringList versions = debian.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    std::ranges::sort(versions, std::greater(), [](const QString &name) { return QVersionNumber::fromString(name); });

    QList<Installation> found;
    for (const QString &version : versions)
        found.append({debian.filePath(version + "/bin")});
    const QFileInfo onPath(QFileInfo(QStandardPaths::findExecutable("initdb")).canonicalFilePath());
    if (onPath.exists() && !onPath.path().startsWith(debian.path()))
        found.append({onPath.path()});
    found.removeIf(std::not_fn(hasServer));
    return found;
}

Result<Installation> Installation::find(QString binFolder)
{
    if (binFolder.isEmpty())
        binFolder = qEnvironmentVariable("TUSKSCOPE_PG_BIN");
    if (!binFolder.isEmpty()) {
        const Installation named{QDir(binFolder).absolutePath()};
        if (!hasServer(named))
            return fail(Error::Kind::Input,
                        tr("%1 does not hold PostgreSQL's postgres and initdb programs.").arg(binFolder));
        return named;
    }
    const QList<Installation> found = all();
    if (found.isEmpty())
        return fail(Error::Kind::Refused, tr("No PostgreSQL server is installed here."),
                    tr("Install one (on Debian: apt install postgresql), or set TUSKSCOPE_PG_BIN to its bin folder."));
    return found.first();
}

} // namespace Tusk
