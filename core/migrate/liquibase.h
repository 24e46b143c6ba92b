#pragma once

#include "protocol/base/context.h"
#include "protocol/client/connection_config.h"

namespace Tusk {

/// Which Liquibase to run. Both are settings.
struct LiquibaseSetup
{
    QString program;    ///< `liquibase` on PATH if empty.
    QString jdbcDriver; ///< A jar file; the one that comes with Liquibase if empty.

    static LiquibaseSetup saved();
    void save() const;
};

struct Migration
{
    /// Liquibase records each changeset under its file's path relative to the search path. A relative path is looked
    /// for in the working folder, as Liquibase does; any other in its own folder.
    QString changelog;
    QString searchPath;
    QString contexts; ///< With none, Liquibase runs every changeset.
    LiquibaseSetup setup;
};

/// Fails, with advice, if Liquibase, Java or one of the files is missing.
Status checkCanRun(const Migration &migration);

/// Runs one of Liquibase's commands and returns its standard output. `onLine` gets each line that it prints.
/// The password goes through the environment, which other users cannot read.
Result<QString> runLiquibase(const QString &command, const Migration &migration, const ConnectionConfig &target,
                             const std::function<void(const QString &)> &onLine, const Context &context);

} // namespace Tusk
