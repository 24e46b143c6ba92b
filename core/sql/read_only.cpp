#include "core/sql/read_only.h"

namespace Tusk {

Error readOnlyRefusal(const QString &what)
{
    return {.kind = Error::Kind::Refused,
            .message = tr("This connection is read-only, so Tuskscope refuses %1.").arg(what),
            .hint = tr("Connect without read-only to make changes.")};
}

Status checkReadOnly(const Connection &connection, const QString &sql, const SqlFacts &facts)
{
    if (!connection.config().readOnly)
        return {};
    if (!facts.forbiddenWhenReadOnly.isEmpty())
        return fail(readOnlyRefusal(facts.forbiddenWhenReadOnly));
    // Under these settings the server would read the text differently from our parser.
    const bool isPlainEncoding = QStringList{"UTF8", "SQL_ASCII"}.contains(connection.parameter("client_encoding"));
    if (sql.contains('\\') && (connection.parameter("standard_conforming_strings") != "on" || !isPlainEncoding))
        return fail(
            readOnlyRefusal(tr("backslashes while standard_conforming_strings is off or client_encoding is not UTF8")));
    if (facts.spansTransactions && connection.repeatsSettings())
        return fail(Error::Kind::Refused,
                    tr("Through a pooler, a read-only script cannot go on after COMMIT or ROLLBACK."),
                    tr("Run one transaction at a time."));
    return {};
}

} // namespace Tusk
