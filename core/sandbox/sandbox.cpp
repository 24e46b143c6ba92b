#include "core/sandbox/sandbox.h"

#include "protocol/base/quoting.h"

#include <QProcess>
#include <QTcpServer>
#include <QUrl>
#include <QUuid>

namespace Tusk {

quint16 freeLoopbackPort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

Sandbox::Sandbox(SandboxOptions options, Installation installation)
    : m_options(std::move(options)), m_installation(std::move(installation)),
      m_folder(QDir::tempPath() + "/tuskscope-sandbox-XXXXXX")
{}

Sandbox::~Sandbox()
{
    std::ignore = stop(Shutdown::Immediate, Context().within(10s));
}

Result<std::unique_ptr<Sandbox>> Sandbox::create(SandboxOptions options, const Context &context)
{
    TUSK_TRY(installation, Installation::find(options.binFolder));
    if (options.password.isEmpty())
        options.password = QUuid::createUuid().toString(QUuid::Id128);
    std::unique_ptr<Sandbox> sandbox(new Sandbox(options, installation));
    TUSK_CHECK(sandbox->initialize(context));

    sandbox->m_options.port = options.port ? options.port : freeLoopbackPort();
    TUSK_CHECK(sandbox->start(context));
    if (options.database != "postgres") {
        TUSK_TRY(connection, Connection::open(sandbox->config().withDatabase("postgres"), context));
        TUSK_CHECK(connection->execute("CREATE DATABASE " + quoteIdentifier(options.database), context));
    }
    return sandbox;
}

Status Sandbox::initialize(const Context &context)
{
    QFile passwordFile(m_folder.filePath("password"));
    if (!m_folder.isValid() || !passwordFile.open(QFile::WriteOnly) ||
        passwordFile.write(m_options.password.toUtf8() + '\n') < 0)
        return fail(Error::Kind::File, tr("Cannot write to %1.").arg(QDir::tempPath()));
    passwordFile.close();
    if (const auto account = Platform::unprivilegedAccount()) {
        Platform::giveTo(*account, m_folder.path());
        Platform::giveTo(*account, passwordFile.fileName());
    }

    launch("initdb", {"--pgdata", dataFolder(), "--username", m_options.user, "--pwfile", passwordFile.fileName(),
                      "--auth=scram-sha-256", "--encoding", m_options.encoding, "--locale=C", "--nosync"});
    TUSK_CHECK(waitForExit(context));
    passwordFile.remove();
    if (m_process->error() != QProcess::UnknownError || m_process->exitCode() != 0)
        return fail(failure(tr("initdb could not make the sandbox.")));

    QMap<QString, QString> settings = {{"listen_addresses", "127.0.0.1"},
                                       {"unix_socket_directories", ""},
                                       {"wal_level", "logical"},
                                       {"max_replication_slots", "20"},
                                       {"max_wal_senders", "20"},
                                       {"max_prepared_transactions", "10"},
                                       {"fsync", "off"},
                                       {"timezone", "UTC"}};
    settings.insert(m_options.settings);
    QFile configuration(dataFolder() + "/postgresql.conf");
    if (!configuration.open(QFile::Append))
        return fail(Error::Kind::File,
                    tr("Cannot write %1: %2.").arg(configuration.fileName(), configuration.errorString()));
    for (auto [name, value] : settings.asKeyValueRange())
        configuration.write(QString("%1 = '%2'\n").arg(name, value.replace('\\', "\\\\").replace('\'', "''")).toUtf8());
    return {};
}

void Sandbox::launch(const QString &program, const QStringList &arguments)
{
    m_process = std::make_unique<QProcess>();
    m_process->setWorkingDirectory(m_folder.path());
    m_process->setProcessChannelMode(QProcess::MergedChannels);
    m_process->setStandardOutputFile(logFile(), QFile::Append);
    Platform::prepareChild(*m_process, Platform::unprivilegedAccount(), Platform::Lifetime::EndsWithThread);
    m_process->start(m_installation.program(program), arguments);
    m_process->waitForStarted();
}

Status Sandbox::start(const Context &context)
{
    launch("postgres", {"-D", dataFolder(), "-p", QString::number(m_options.port)});
    const Context limited = context.within(60s);
    for (;;) {
        const auto connection = Connection::open(config().withDatabase("postgres"), limited);
        if (connection)
            return {};
        if (waitForExit(limited.within(10ms)))
            return fail(failure(tr("The sandbox server did not start.")));
        if (!connection.error().isTransient())
            return fail(connection.error());
    }
}

Status Sandbox::stop(Shutdown mode, const Context &context)
{
    if (!m_process)
        return {};
    Platform::sendSignal(m_process->processId(),
                         mode == Shutdown::Fast ? Platform::Signal::Interrupt : Platform::Signal::Quit);
    return waitForExit(context);
}

Status Sandbox::waitForExit(const Context &context)
{
    return waitUntil([this] { return m_process->state() == QProcess::NotRunning; }, context);
}

Error Sandbox::failure(const QString &what) const
{
    QFile log(logFile());
    const QString text = log.open(QFile::ReadOnly) ? QString::fromUtf8(log.readAll()).trimmed() : QString();
    return {.kind = Error::Kind::Refused,
            .message = what,
            .hint = text.isEmpty() ? m_process->errorString() : text.section('\n', -5)};
}

ConnectionConfig Sandbox::config() const
{
    return {.keywords = {{"host", "127.0.0.1"},
                         {"port", QString::number(m_options.port)},
                         {"user", m_options.user},
                         {"password", m_options.password},
                         {"dbname", m_options.database}}};
}

QString Sandbox::uri() const
{
    return QString("postgresql://%1:%2@127.0.0.1:%3/%4")
        .arg(QUrl::toPercentEncoding(m_options.user), QUrl::toPercentEncoding(m_options.password),
             QString::number(m_options.port), QUrl::toPercentEncoding(m_options.database));
}

} // namespace Tusk
