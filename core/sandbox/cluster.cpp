#include "core/sandbox/cluster.h"

#include "protocol/base/quoting.h"

#include <QProcess>

namespace Tusk {
namespace {

Status writeClusterFile(const QString &path, QFile::OpenMode mode, const QString &text)
{
    QFile file(path);
    if (!file.open(mode, QFile::ReadOwner | QFile::WriteOwner) || file.write(text.toUtf8()) < 0 || !file.flush())
        return fail(Error::Kind::File, tr("Cannot write %1: %2.").arg(path, file.errorString()));
    if (const auto account = Platform::unprivilegedAccount())
        Platform::giveTo(*account, path);
    return {};
}

} // namespace

Status Cluster::initialize(const SandboxOptions &options, const Context &context) const
{
    const QString passwordFile = folder + "/password";
    const auto removePassword = qScopeGuard([&] { QFile::remove(passwordFile); });
    QDir().mkdir(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    TUSK_CHECK(writeClusterFile(passwordFile, QFile::WriteOnly, options.password + '\n'));
    TUSK_CHECK(writeClusterFile(logFile(), QFile::Append, {}));
    if (const auto account = Platform::unprivilegedAccount())
        Platform::giveTo(*account, folder);

    TUSK_CHECK(run("initdb",
                   {"--pgdata", dataFolder(), "--username", options.user, "--pwfile", passwordFile,
                    "--auth=scram-sha-256", "--encoding", options.encoding, "--locale=C", "--nosync"},
                   tr("initdb could not make the sandbox."), context));
    TUSK_CHECK(writeClusterFile(dataFolder() + "/postgresql.conf", QFile::Append, "include 'sandbox.conf'\n"));
    return configure(options.settings);
}

Status Cluster::configure(const QMap<QString, QString> &settings) const
{
    QMap<QString, QString> all = {{"listen_addresses", "127.0.0.1"},
                                  {"unix_socket_directories", ""},
                                  {"wal_level", "logical"},
                                  {"max_replication_slots", "20"},
                                  {"max_wal_senders", "20"},
                                  {"max_prepared_transactions", "10"},
                                  {"fsync", "off"},
                                  {"timezone", "UTC"}};
    all.insert(settings);
    QString text;
    for (auto [name, value] : all.asKeyValueRange())
        text += QString("%1 = '%2'\n").arg(name, value.replace('\\', "\\\\").replace('\'', "''").replace('\n', "\\n"));
    return writeClusterFile(dataFolder() + "/sandbox.conf", QFile::WriteOnly, text);
}

std::unique_ptr<QProcess> Cluster::launch(const QString &program, const QStringList &arguments,
                                          Platform::Lifetime lifetime, const QString &password) const
{
    // PGSERVICE, PGHOSTADDR and their kind would point a client, or a subscription, at some other server.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString &name : environment.keys()) {
        if (name.startsWith("PG"))
            environment.remove(name);
    }
    if (!password.isEmpty())
        environment.insert("PGPASSWORD", password);

    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(environment);
    process->setWorkingDirectory(folder);
    process->setProcessChannelMode(QProcess::MergedChannels);
    process->setStandardOutputFile(logFile(), QFile::Append);
    Platform::prepareChild(*process, Platform::unprivilegedAccount(), lifetime);
    process->start(installation.program(program), arguments);
    process->waitForStarted();
    return process;
}

Status Cluster::run(const QString &program, const QStringList &arguments, const QString &failed, const Context &context,
                    const QString &password) const
{
    const auto process = launch(program, arguments, Platform::Lifetime::EndsWithThread, password);
    if (process->error() == QProcess::FailedToStart)
        return fail(Error::Kind::Refused, failed, installation.program(program) + ": " + process->errorString());
    if (const Status ended = waitForExit(*process, context); !ended) {
        process->terminate(); // On this signal initdb removes what it had made.
        std::ignore = waitForExit(*process, Context().within(10s));
        return ended;
    }
    if (process->exitStatus() != QProcess::NormalExit || process->exitCode() != 0)
        return fail(failure(failed));
    return {};
}

Error Cluster::failure(const QString &what) const
{
    return {.kind = Error::Kind::Refused, .message = what, .hint = readLogTail(logFile()).trimmed().section('\n', -6)};
}

Status waitForExit(const QProcess &process, const Context &context)
{
    return waitUntil([&process] { return process.state() == QProcess::NotRunning; }, context);
}

Status ensureDatabase(const ConnectionConfig &config, const Context &context)
{
    if (config.database() == u"postgres")
        return {};
    TUSK_TRY(connection, Connection::open(config.withDatabase("postgres"), context));
    TUSK_TRY(found, connection->query("SELECT FROM pg_database WHERE datname = $1", {config.database()}, context));
    if (!found.rows.isEmpty())
        return {};
    return connection->execute("CREATE DATABASE " + quoteIdentifier(config.database()), context);
}

QString readLogTail(const QString &path)
{
    QFile log(path);
    if (!log.open(QFile::ReadOnly))
        return {};
    if (const qint64 skipped = log.size() - (256 << 10); skipped > 0 && log.seek(skipped))
        log.readLine();
    return QString::fromUtf8(log.readAll());
}

} // namespace Tusk
