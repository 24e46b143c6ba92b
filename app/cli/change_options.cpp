#include "app/cli/change_options.h"

#include "app/cli/console.h"
#include "core/text/escaping.h"
#include "platform/io.h"

namespace Tusk {

void ChangeOptions::declare(Arguments &arguments)
{
    arguments.flag("--dry-run", m_dryRun, tr("Print the SQL, and change nothing"));
    arguments.flag("-y,--yes", m_yes, tr("Do not ask before a destructive change"));
}

Result<bool> ChangeOptions::confirm(const ChangePlan &plan, const ConnectionConfig &config) const
{
    const QString sql = plan.sql();
    if (m_dryRun) {
        TUSK_CHECK(writeOutput((Platform::outputIsTerminal() ? printableLines(sql) : sql).toStdString()));
    } else {
        TUSK_CHECK(checkWritable(config));
        if (!sql.isEmpty())
            say(sql.trimmed());
    }
    for (const QString &note : plan.notes)
        say(tr("note: %1").arg(note));
    if (plan.isDestructive())
        say(tr("warning: %1").arg(plan.loss));
    if (m_dryRun || m_yes || !plan.isDestructive())
        return !m_dryRun;

    if (!Platform::inputIsTerminal())
        return fail(Error::Kind::Refused, tr("Nothing was changed: this cannot be undone."),
                    tr("Add --yes to go ahead."));
    const QString question = tr("Type \"%1\" to go ahead on %2:").arg(plan.name, config.label());
    if (Platform::askLine(printableLines(question)) != plan.name)
        return fail(Error::Kind::Refused, tr("That is not the name, so nothing was changed."));
    return true;
}

bool ChangeOptions::allows(const QString &risk) const
{
    if (m_yes || !Platform::inputIsTerminal())
        return m_yes;
    return Platform::askLine(printableLines(tr("%1 Go ahead? [y/N]").arg(risk))).startsWith('y', Qt::CaseInsensitive);
}

Result<ExitStatus> ChangeOptions::run(Connection &connection, const Planner &planner, const Context &context) const
{
    TUSK_TRY(plan, planner(connection, context));
    TUSK_TRY(goesAhead, confirm(plan, connection.config()));
    if (goesAhead && !plan.statements.isEmpty()) {
        TUSK_CHECK(applyChange(connection, plan, context));
        say(tr("done: %1").arg(plan.title));
    }
    return ExitStatus::Done;
}

} // namespace Tusk
