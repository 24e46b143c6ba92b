#include "core/sql/log_entry.h"

#include "core/sql/mask.h"
#include "core/text/units.h"

namespace Tusk {

LoggedStatement fitForLog(LoggedStatement entry)
{
    constexpr qsizetype LongestSql = 16'000;
    constexpr qsizetype MostParameters = 100;
    const QString masked = maskSecrets(entry.sql);
    // A syntax error quotes the text at which it stopped, and that may be the password.
    if (masked != entry.sql && entry.error.contains('"'))
        entry.error = entry.error.section('"', 0, 0) + "\"…\"";
    entry.error = maskConnectionSecrets(entry.error.left(LongestSql));

    const bool mayBindPassword = entry.sql.contains("password", Qt::CaseInsensitive);
    entry.parameters = entry.parameters.mid(0, MostParameters);
    for (QString &parameter : entry.parameters)
        parameter = mayBindPassword ? "'********'" : maskSecrets(parameter);
    entry.sql =
        masked.size() <= LongestSql
            ? masked
            : tr("%1… /* %2 more characters */").arg(masked.first(LongestSql), formatCount(masked.size() - LongestSql));
    return entry;
}

QString loggedSql(const LoggedStatement &entry)
{
    if (entry.parameters.isEmpty())
        return entry.sql;
    return tr("%1\n-- parameters: %2")
        .arg(entry.sql, entry.parameters.join(", ").replace('\n', "\\n").replace('\r', "\\r"));
}

QString loggedOutcome(const LoggedStatement &entry)
{
    if (!entry.seconds)
        return tr("running");
    QStringList parts = {formatSeconds(*entry.seconds)};
    if (entry.rows)
        parts.append(formatCount(*entry.rows, tr("row"), tr("rows")));
    if (!entry.error.isEmpty())
        parts.append(tr("error: %1").arg(entry.error));
    return parts.join(", ");
}

} // namespace Tusk
