#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/table_output.h"
#include "app/options/connection_options.h"
#include "core/profiles/connection_string.h"
#include "core/profiles/keychain.h"
#include "core/profiles/profile_store.h"
#include "protocol/client/keywords.h"

namespace Tusk {
namespace {

Status waitForKeychain(const QFuture<Status> &job, const Context &context)
{
    TUSK_CHECK(waitUntil([&] { return job.isFinished(); }, context));
    return job.result();
}

class ProfilesCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        arguments.requireCommand();
        Arguments list = arguments.command("list", tr("List the saved connections"));
        m_output.declare(list);

        Arguments add = arguments.command("add", tr("Save a connection; its password goes in the keychain"),
                                          [this] { m_action = Action::Add; });
        add.option("NAME", m_name, tr("The profile's name")).required();
        m_connection.declare(add);

        arguments.command("delete", tr("Delete a saved connection"), [this] { m_action = Action::Delete; })
            .option("NAME", m_name, tr("The profile's name"))
            .required();
    }

    Result<ExitStatus> run(const Context &context) override
    {
        TUSK_CHECK(m_action == Action::Add ? add(context) : m_action == Action::Delete ? remove(context) : list());
        return ExitStatus::Done;
    }

private:
    enum class Action { List, Add, Delete };

    Status list() const
    {
        TUSK_TRY(profiles, m_store.all());
        QList<TextRow> rows;
        for (Profile &profile : profiles) {
            profile.keywords.removeIf([](const auto &entry) { return Keyword::isSecret(entry.key()); });
            rows.append({profile.name, formatConnectionString(profile.keywords), QString(profile.readOnly ? "t" : "f"),
                         profile.sshDestination});
        }
        return m_output.print(TableColumn::fromNames({"name", "connection", "read_only", "ssh"}), rows);
    }

    Status add(const Context &context) const
    {
        TUSK_TRY(request, m_connection.request());
        TUSK_CHECK(resolveProfile(request.profile, request.overrides));
        Profile profile = request.merged();
        profile.id.clear();
        profile.name = m_name;
        profile.usesKeychain = std::ranges::any_of(profile.keywords.keys(), Keyword::isSecret);
        TUSK_TRY(saved, m_store.save(profile));
        if (const Status stored = saved.usesKeychain ? waitForKeychain(Keychain::store(saved), context) : Status();
            !stored) {
            say(tr("note: the password was not saved. %1").arg(stored.error().toString()));
            return m_store.update(saved.id, [](Profile &each) { each.usesKeychain = false; });
        }
        return {};
    }

    Status remove(const Context &context) const
    {
        TUSK_TRY(profile, m_store.findByName(m_name));
        TUSK_CHECK(m_store.remove(profile.id));
        if (profile.usesKeychain && !waitForKeychain(Keychain::forget(profile.id), context))
            say(tr("note: its password could not be removed from the keychain."));
        return {};
    }

    ProfileStore m_store;
    ConnectionOptions m_connection;
    TableOutput m_output;
    QString m_name;
    Action m_action = Action::List;
};

const CommandRegistration<ProfilesCommand> profilesRegistration("profiles",
                                                                QT_TR_NOOP("List, add and delete saved connections"));

} // namespace
} // namespace Tusk
