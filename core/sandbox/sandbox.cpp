#include "core/sandbox/sandbox.h"

#include "core/sandbox/cluster.h"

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

QString generatePassword()
{
    return QUuid::createUuid().toString(QUuid::Id128);
}

ConnectionConfig SandboxOptions::config() const
{
    return {.keywords = {{"host", "127.0.0.1"},
                         {"port", QString::number(port)},
                         {"user", user},
                         {"password", password},
                         {"dbname", database}}};
}

QString SandboxOptions::uri() const
{
    return QString("postgresql://%1:%2@127.0.0.1:%3/%4")
        .arg(QUrl::toPercentEncoding(user), QUrl::toPercentEncoding(password), QString::number(port),
             QUrl::toPercentEncoding(database));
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
        options.password = generatePassword();
    std::unique_ptr<Sandbox> sandbox(new Sandbox(options, installation));
    if (!sandbox->m_folder.isValid())
        return fail(Error::Kind::File, tr("Cannot write to %1.").arg(QDir::tempPath()));
    TUSK_CHECK(sandbox->cluster().initialize(options, context));

    sandbox->m_options.port = options.port ? options.port : freeLoopbackPort();
    TUSK_CHECK(sandbox->start(context));
    TUSK_CHECK(ensureDatabase(sandbox->config(), context));
    return sandbox;
}

Cluster Sandbox::cluster() const
{
    return {m_folder.path(), m_installation};
}

Status Sandbox::start(const Context &context)
{
    m_process = cluster().launch("postgres", {"-D", dataFolder(), "-p", QString::number(m_options.port)},
                                 Platform::Lifetime::EndsWithThread);
    const Context limited = context.within(60s);
    for (;;) {
        const auto connection = Connection::open(config().withDatabase("postgres"), limited);
        if (connection)
            return {};
        if (waitForExit(*m_process, limited.within(10ms)))
            return fail(cluster().failure(tr("The sandbox server did not start.")));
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
    return waitForExit(*m_process, context);
}

ConnectionConfig Sandbox::config() const
{
    return m_options.config();
}

QString Sandbox::uri() const
{
    return m_options.uri();
}

} // namespace Tusk
