#include "app/cli/change_options.h"
#include "app/cli/console.h"
#include "app/options/connection_options.h"
#include "core/migrate/migration.h"
#include "core/text/units.h"

namespace Tusk {
namespace {

class MigrateCommand : public Command
{
public:
    void declare(Arguments &arguments) override
    {
        m_connection.declare(arguments);
        m_change.declare(arguments);
        arguments.option("--changelog", m_migration.changelog, tr("The master changelog")).valueName("FILE").required();
        arguments.option("--contexts", m_migration.contexts, tr("Liquibase's contexts (all)")).valueName("LIST");
        arguments.option("--search-path", m_migration.searchPath, tr("The folder that recorded paths start from"));
        arguments.option("--liquibase", m_given.program, tr("The Liquibase to run")).valueName("PROGRAM");
        arguments.option("--jdbc-driver", m_given.jdbcDriver, tr("PostgreSQL's JDBC driver")).valueName("JAR");
    }

    Result<ExitStatus> run(const Context &context) override
    {
        const LiquibaseSetup saved = LiquibaseSetup::saved();
        m_migration.setup = {m_given.program.isEmpty() ? saved.program : m_given.program,
                             m_given.jdbcDriver.isEmpty() ? saved.jdbcDriver : m_given.jdbcDriver};
        TUSK_TRY(config, m_connection.resolve());
        TUSK_TRY(pending, previewMigration(m_migration, config, context));
        const qsizetype total = pending.changesets.size();
        say(tr("pending on %1: %2").arg(config.label(), formatCount(total, tr("changeset"), tr("changesets"))));
        TUSK_TRY(goesAhead, m_change.confirm(pending.plan(config), config));
        if (!goesAhead || total == 0)
            return ExitStatus::Done;

        int begun = 0;
        const auto report = [&](const QString &name) {
            say(tr("running %1 of %2: %3").arg(++begun).arg(total).arg(name));
        };
        TUSK_CHECK(applyMigration(m_migration, config, report, context));
        say(tr("done: %1 applied").arg(formatCount(begun, tr("changeset"), tr("changesets"))));
        return ExitStatus::Done;
    }

private:
    ConnectionOptions m_connection;
    ChangeOptions m_change;
    Migration m_migration;
    LiquibaseSetup m_given;
};

const CommandRegistration<MigrateCommand> migrateRegistration("migrate", QT_TR_NOOP("Apply a Liquibase changelog"));

} // namespace
} // namespace Tusk
