#include "core/sandbox/standing_sandbox.h"

#include "core/sandbox/sandbox_subscriber.h"

#include <QRegularExpression>

namespace Tusk {
namespace {

/// 0 unless it is running. After a reboot the number in the file may be some other program's.
qint64 serverPid(const Cluster &cluster)
{
    QFile file(cluster.dataFolder() + "/postmaster.pid");
    const qint64 pid = file.open(QFile::ReadOnly) ? file.readLine().trimmed().toLongLong() : 0;
    const QStringList command = Platform::commandLineOf(pid);
    const QFileInfo served(command.value(command.indexOf("-D") + 1));
    return command.contains("-D") && served == QFileInfo(cluster.dataFolder()) ? pid : 0;
}

bool hasData(const Cluster &cluster)
{
    return QFile::exists(cluster.dataFolder() + "/sandbox.conf");
}

Status stopCluster(const Cluster &cluster, const Context &context)
{
    const qint64 pid = serverPid(cluster);
    // A replication client that has stopped reading holds up a fast shutdown, so an immediate one follows.
    for (const auto signal : {Platform::Signal::Interrupt, Platform::Signal::Quit}) {
        Platform::sendSignal(pid, signal);
        for (const Context patience = context.within(15s); Platform::isRunning(pid) && patience.check();)
            context.token.sleepFor(20ms);
        if (!Platform::isRunning(pid))
            return {};
        TUSK_CHECK(context.check());
    }
    return fail(Error::Kind::Refused,
                tr("The server in %1 (process %2) did not stop.").arg(cluster.folder, QString::number(pid)));
}

Status startCluster(const Cluster &cluster, const SandboxOptions &options, const Context &context)
{
    if (!hasData(cluster))
        TUSK_CHECK(cluster.initialize(options, context));
    if (!isRunning(cluster)) {
        QMap<QString, QString> settings = options.settings;
        settings.insert("port", QString::number(options.port));
        TUSK_CHECK(cluster.configure(settings));
        TUSK_CHECK(cluster.run("pg_ctl", {"start", "-D", cluster.dataFolder(), "--wait", "--silent"},
                               tr("The sandbox server did not start."), context));
    }
    return ensureDatabase(options.config(), context);
}

Status checkRequest(const SandboxRequest &request)
{
    static const QRegularExpression settingName(R"(\A[A-Za-z_][\w.]*\z)");
    for (const QString &name : request.server.settings.keys()) {
        if (!name.contains(settingName))
            return fail(Error::Kind::Input, tr("\"%1\" is not the name of a server setting.").arg(name));
        if (name.toLower() == u"port")
            return fail(Error::Kind::Input, tr("Give the port on its own, not among the settings."));
    }
    if (request.folder.isEmpty())
        return fail(Error::Kind::Input, tr("Name a folder for the sandbox."));
    if (request.server.password.contains('\n') || request.server.password.contains('\r'))
        return fail(Error::Kind::Input, tr("A sandbox's password cannot hold a line break."));
    return checkConnectionFileIsOurs(request.connectionFile);
}

/// The request laid over what is kept from earlier starts.
Result<SandboxRecord> recordFor(const SandboxRequest &request, const std::optional<SandboxRecord> &kept)
{
    SandboxRecord record = kept.value_or(SandboxRecord{.server = {.password = generatePassword()}});
    const SandboxOptions &wanted = request.server;
    const auto take = [](QString &value, const QString &given) { value = given.isEmpty() ? value : given; };
    take(record.server.binFolder, wanted.binFolder);
    take(record.server.user, wanted.user);
    take(record.server.password, wanted.password);
    take(record.server.database, wanted.database);
    TUSK_TRY(installation, Installation::find(record.server.binFolder));
    record.server.binFolder = installation.binFolder;
    if (request.replacesSettings)
        record.server.settings.clear();
    record.server.settings.insert(wanted.settings);
    record.server.port = wanted.port ? wanted.port : record.server.port ? record.server.port : freeLoopbackPort();
    while (request.withSubscriber && (!record.subscriberPort || record.subscriberPort == record.server.port))
        record.subscriberPort = freeLoopbackPort();
    if (!kept)
        return record;

    const SandboxOptions &before = kept->server;
    const QString fresh = tr("A fresh start makes it anew, and deletes its data.");
    if (before.user != record.server.user || (!before.password.isEmpty() && before.password != record.server.password))
        return fail(Error::Kind::Refused, tr("This sandbox was made with another user or password."), fresh);
    if (record.server.password.isEmpty())
        return fail(Error::Kind::Refused, tr("This sandbox's connection.yml is lost; give its password."), fresh);
    if (kept->subscriberPort && before.database != record.server.database)
        return fail(Error::Kind::Refused, tr("This sandbox replicates the database %1.").arg(before.database), fresh);
    const int madeWith = before.binFolder == installation.binFolder ? 0 : Installation{before.binFolder}.version();
    if (madeWith && madeWith != installation.version())
        return fail(Error::Kind::Refused, tr("This sandbox was made with PostgreSQL %1.").arg(madeWith), fresh);
    return record;
}

} // namespace

bool isRunning(const Cluster &cluster)
{
    return serverPid(cluster) != 0;
}

Result<SandboxRecord> startSandbox(const SandboxRequest &request, const Context &context)
{
    TUSK_CHECK(checkRequest(request));
    const SandboxFolder folder(request.folder);
    TUSK_TRY(earlier, folder.read());
    const std::optional<SandboxRecord> kept = !request.fresh && hasData(folder.primary()) ? earlier : std::nullopt;
    TUSK_TRY(record, recordFor(request, kept));

    if (earlier && (!kept || kept->server != record.server))
        TUSK_CHECK(stopSandbox(folder, context));
    if (earlier && !kept)
        TUSK_CHECK(folder.removeClusters());
    if (!kept) { // Settings and ports are remembered only once the server has started with them.
        SandboxRecord bare{record.server};
        bare.server.settings.clear();
        bare.server.port = 0;
        TUSK_CHECK(folder.write(bare));
    }
    TUSK_CHECK(startCluster(folder.primary(record), record.server, context));
    TUSK_CHECK(folder.write(record));
    if (!request.connectionFile.isEmpty())
        TUSK_CHECK(writeConnectionFile(request.connectionFile, record.server));

    if (const std::optional<SandboxOptions> subscriber = record.subscriber()) {
        TUSK_CHECK(startCluster(folder.subscriber(record), *subscriber, context));
        TUSK_CHECK(replicateTables(record.server, *subscriber, folder.subscriber(record), context));
    }
    return record;
}

Result<bool> stopSandbox(const SandboxFolder &folder, const Context &context)
{
    TUSK_TRY(record, folder.read());
    if (!record)
        return fail(Error::Kind::Input, tr("There is no sandbox in %1.").arg(folder.path()));
    const bool wasRunning = isRunning(folder.primary()) || isRunning(folder.subscriber());
    TUSK_CHECK(stopCluster(folder.subscriber(), context));
    TUSK_CHECK(stopCluster(folder.primary(), context));
    return wasRunning;
}

} // namespace Tusk
