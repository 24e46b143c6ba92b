#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "core/sandbox/standing_sandbox.h"
#include "protocol/base/text.h"

#include <QFileInfo>

namespace Tusk {
namespace {

class SandboxCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        arguments.requireCommand();
        const auto action = [&](const char *name, const QString &description, Action perform) {
            Arguments own = arguments.command(name, description, [this, perform] { m_action = perform; });
            own.option("--dir", m_request.folder, tr("The sandbox's folder")).valueName("DIR").required();
            return own;
        };
        declareStart(action("start", tr("Start it, and print its URI"), &SandboxCommand::start));
        action("stop", tr("Stop it, and keep its data"), &SandboxCommand::stop);
        action("log", tr("Print the end of its log"), &SandboxCommand::printLog)
            .flag("--subscriber", m_request.withSubscriber, tr("The subscriber's log"));
    }

    Result<ExitStatus> run(const Context &context) override
    {
        if (m_port > 65535)
            return wrongUsage(tr("A port is at most 65535."));
        TUSK_CHECK((this->*m_action)(context));
        return ExitStatus::Done;
    }

private:
    using Action = Status (SandboxCommand::*)(const Context &);

    void declareStart(Arguments start)
    {
        SandboxOptions &server = m_request.server;
        start.flag("--fresh", m_request.fresh, tr("Delete its data first"));
        start.option("--user", server.user, tr("The superuser (postgres)"));
        start.option("--password", server.password, tr("The superuser's password (generated)"));
        start.option("--dbname", server.database, tr("The database (postgres)"));
        start.option("--port", m_port, tr("The port on 127.0.0.1 (a free one)"));
        start.option("--set", server.settings, tr("A server setting"));
        const auto version = start.option("--pg-version", m_version, tr("Which installed major version (the newest)"));
        start.option("--pg-bin", server.binFolder, tr("The folder of the server's programs")).excludes(version);
        start.option("--yaml", m_request.connectionFile, tr("Write a connection file for --config")).valueName("FILE");
        start.flag("--subscriber", m_request.withSubscriber, tr("Also start a server that subscribes to it"));
    }

    Status start(const Context &context)
    {
        m_request.server.port = quint16(m_port);
        if (m_version > 0) {
            TUSK_TRY(installation, Installation::ofVersion(int(m_version)));
            m_request.server.binFolder = installation.binFolder;
        }
        TUSK_TRY(record, startSandbox(m_request, context));
        QString uris = record.server.uri() + '\n';
        if (const std::optional<SandboxOptions> subscriber = record.subscriber())
            uris += subscriber->uri() + '\n';
        return writeOutput(viewOf(uris.toUtf8()));
    }

    Status stop(const Context &context)
    {
        TUSK_TRY(wasRunning, stopSandbox(SandboxFolder(m_request.folder), context));
        say(wasRunning ? tr("Stopped.") : tr("It was not running."));
        return {};
    }

    Status printLog(const Context &)
    {
        const SandboxFolder folder(m_request.folder);
        const QString log = (m_request.withSubscriber ? folder.subscriber() : folder.primary()).logFile();
        if (!QFileInfo(log).isReadable())
            return fail(Error::Kind::File, tr("There is no log to read at %1.").arg(log));
        return TableOutput::destination()(viewOf(readLogTail(log).toUtf8()));
    }

    Action m_action = nullptr;
    SandboxRequest m_request;
    qint64 m_port = 0;
    qint64 m_version = 0;
};

const CommandRegistration<SandboxCommand> sandboxRegistration("sandbox", QT_TR_NOOP("Run a throwaway server"));

} // namespace
} // namespace Tusk
