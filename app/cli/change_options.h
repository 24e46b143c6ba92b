#pragma once

#include "app/cli/command.h"
#include "core/change/change_plan.h"

namespace Tusk {

/// --dry-run and --yes, for every command that changes a server.
class ChangeOptions
{
public:
    void declare(Arguments &arguments);

    bool isDryRun() const { return m_dryRun; }

    /// Shows the plan, and has a destructive one confirmed. False after --dry-run; a refusal is an error.
    Result<bool> confirm(const ChangePlan &plan, const ConnectionConfig &config) const;
    /// Whether to go on despite this risk: with --yes, or if the user at a terminal says so.
    bool allows(const QString &risk) const;
    /// Plans, confirms and applies.
    Result<ExitStatus> run(Connection &connection, const Planner &planner, const Context &context) const;

private:
    bool m_dryRun = false;
    bool m_yes = false;
};

} // namespace Tusk
