#pragma once

#include "protocol/base/quoting.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// A change to a server, worked out but not yet made. The window shows it in a ChangeDialog, the command line through
/// ChangeOptions.
struct ChangePlan
{
    enum class Mode {
        Transaction, ///< All or nothing, under a short lock_timeout.
        OneByOne,    ///< For DDL that cannot be in a transaction; under the same lock_timeout.
        Plain,       ///< Just the statements, for those that block nobody while they wait.
    };

    QString title;          ///< "Drop slot orders".
    QStringList statements; ///< Without the closing semicolon.
    Mode mode = Mode::Transaction;
    QString loss; ///< What cannot be undone. It makes the change destructive, and `name` must then be typed.
    QString name;
    QStringList notes;
    QMap<QString, QString> masks; ///< Pieces of the statements that hold a secret, and what to show instead.

    bool isDestructive() const { return !loss.isEmpty(); }
    /// Everything that applyChange() sends, with secrets masked.
    QString sql() const;
};

/// Works out a plan, changing nothing. An Error's `fix` is offered to the user.
using Planner = std::function<Result<ChangePlan>(Connection &, const Context &)>;

/// Fails for a read-only connection.
Status checkWritable(const ConnectionConfig &config);
/// Fails on a standby.
Status checkPrimary(Connection &connection, const Context &context);
/// Fails unless the server is of that major version or newer.
Status requireVersion(const Connection &connection, int major, const QString &feature);
/// Fails for a name that the server would refuse or cut short.
Status checkObjectName(const QString &name);
/// Splits at commas, except within double quotes.
QStringList commaSeparatedNames(const QString &text);
Status applyChange(Connection &connection, const ChangePlan &plan, const Context &context);

} // namespace Tusk
