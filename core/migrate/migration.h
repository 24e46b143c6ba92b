#pragma once

#include "core/change/change_plan.h"
#include "core/migrate/liquibase.h"

namespace Tusk {

struct Changeset
{
    QString name; ///< FILE::ID::AUTHOR, as Liquibase prints it.
    QString sql;

    /// Whether its SQL reads as dropping or deleting data.
    bool looksDestructive() const;
};

struct PendingChanges
{
    QList<Changeset> changesets;

    /// For showing and confirming; applyMigration() carries it out.
    ChangePlan plan(const ConnectionConfig &target) const;
};

/// Changes nothing. Fails if the database has these changesets on record under another path, since Liquibase would
/// run them all again.
Result<PendingChanges> previewMigration(const Migration &migration, const ConnectionConfig &target,
                                        const Context &context);
/// Calls `onChangeset` with the name of each as it begins.
Status applyMigration(const Migration &migration, const ConnectionConfig &target,
                      const std::function<void(const QString &)> &onChangeset, const Context &context);

} // namespace Tusk
