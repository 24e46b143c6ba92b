#pragma once

#include "core/sql/split.h"

namespace Tusk {

/// A COPY whose data passes through the client.
struct CopyStep
{
    QString statement;
    bool isInbound = false;
    /// The lines between the statement and a line of `\.`, as pg_dump writes them.
    std::optional<SqlSpan> inlineData;
};

/// What a script needs from us besides its text.
struct ScriptOutline
{
    explicit ScriptOutline(const QString &script);

    /// The COPY steps that need a file.
    QList<CopyStep> fileSteps(bool inbound) const;
    /// Turns a position in `sql` into one in the script.
    qsizetype scriptPosition(qsizetype position) const;

    QString sql; ///< The script without its inline data.
    QList<CopyStep> copies;
    int parameterCount = 0; ///< The highest `$n`.
    bool mayCommit = false;
    bool controlsTransaction = false;

private:
    QList<SqlSpan> m_removed;
};

} // namespace Tusk
