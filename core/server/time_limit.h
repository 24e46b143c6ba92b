#pragma once

#include "protocol/client/connection.h"

#include <QRegularExpression>

namespace Tusk {

/// How long a statement may take. Zero is no limit.
struct TimeLimit
{
    /// An exemption ignores case, and need match only part of a statement.
    static Result<QRegularExpression> parseExemption(const QString &pattern);
    /// A script is exempt only if each of its statements is.
    bool appliesTo(const QString &sql) const;

    std::chrono::milliseconds duration{0};
    QList<QRegularExpression> exemptions;
};

/// Calls `run`, which runs `sql`, and cancels it on the server at the limit with a TooSlow error.
/// Inside a transaction statement_timeout is set too, so that locks are freed even if we are cut off.
Status withTimeLimit(Connection &connection, const QString &sql, const TimeLimit &limit, const Context &context,
                     const std::function<Status(const Context &)> &run);

} // namespace Tusk
