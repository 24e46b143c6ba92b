#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/server/worker.h"
#include "platform/process.h"

using namespace Tusk;

std::map<std::string, Command::Entry> &Command::registry()
{
    static std::map<std::string, Entry> commands;
    return commands;
}

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    QCoreApplication::setOrganizationName("tuskscope");
    QCoreApplication::setApplicationName("tuskscope");

    Arguments arguments("tuskscope-cli", tr("Inspects PostgreSQL's logical replication and LISTEN/NOTIFY."));
    arguments.requireCommand();
    std::vector<std::unique_ptr<Command>> commands;
    Command *chosen = nullptr;
    for (const auto &[name, entry] : Command::registry()) {
        Command *command = commands.emplace_back(entry.create()).get();
        Arguments own =
            arguments.command(name.c_str(), tr(entry.description), [&chosen, command] { chosen = command; });
        if (argc > 1 && name == argv[1]) // Declaring them all takes longer than a short query.
            command->declare(own);
    }
    if (const std::optional<int> status = arguments.parse(argc, argv))
        return *status;

    const Context context;
    Platform::onTerminationRequest([token = context.token] { token.cancel(); });
    Result<ExitStatus> status = chosen->run(context);
    if (!status && status.error().reason == Error::Reason::OutputClosed)
        status = ExitStatus::OutputClosed;
    if (!status)
        say(tr("error: %1").arg(status.error().toString()));
    commands.clear();
    Worker::waitForAll();
    return int(status.value_or(ExitStatus::Failed));
}
