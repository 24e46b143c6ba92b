#include "core/server/typed_sql.h"

#include "core/sql/parameters.h"
#include "core/sql/read_only.h"
#include "core/sql/split.h"

namespace Tusk {
namespace {

/// A pooler hands its server connection to another client next, with whatever was set on it.
Status checkLeavesNoSetting(Connection &connection, const SqlFacts &facts, const Context &context)
{
    static const QStringList keptByPooler = {"application_name", "client_encoding", "datestyle", "timezone",
                                             "standard_conforming_strings"};
    for (const QString &setting : facts.sessionSettings) {
        if (keptByPooler.contains(setting))
            continue;
        Status direct = connection.requireDirect(tr("Setting %1 for the session").arg(setting), context);
        if (!direct && direct.error().kind == Error::Kind::Refused)
            direct.error().hint = tr("It would stay behind for other clients. Use SET LOCAL inside a transaction.");
        return direct;
    }
    return {};
}

/// Each statement of a script, with the parameters that it uses.
QList<Statement> pipelineOf(const Statement &script)
{
    constexpr quint32 TextType = 25;
    QList<Statement> statements;
    for (const SqlSpan &span : splitStatements(script.sql)) {
        Statement &statement = statements.emplace_back(Statement{span.textIn(script.sql), {}, script.binaryColumns});
        for (const int number : parametersIn(statement.sql)) {
            while (statement.parameters.size() < std::min<qsizetype>(number, script.parameters.size()))
                statement.parameters.append(
                    Frontend::Parameter{.type = TextType}); // The server cannot infer the type of an unused one.
            if (number <= script.parameters.size())
                statement.parameters[number - 1] = script.parameters[number - 1];
        }
    }
    return statements;
}

/// We send and read UTF-8 whatever the session is set to, so the server would convert it wrongly both ways.
void warnOfClientEncoding(const Connection &connection)
{
    const QString encoding = connection.parameter("client_encoding");
    if (!connection.onNotice || QStringList{"UTF8", "UNICODE", "SQL_ASCII"}.contains(encoding))
        return;
    connection.onNotice({{{'V', "WARNING"},
                          {'M', tr("client_encoding is now %1, but Tuskscope sends and reads UTF-8.").arg(encoding)},
                          {'H', tr("Text outside ASCII will be read and written wrongly until you reset it.")}}});
}

} // namespace

Status runTypedSql(Connection &connection, const Statement &statement, ResultHandler &handler,
                   const StatementPolicy &policy, const Context &context)
{
    const SqlFacts facts = classifySql(statement.sql);
    TUSK_CHECK(checkReadOnly(connection, statement.sql, facts));
    TUSK_CHECK(checkLeavesNoSetting(connection, facts, context));
    connection.hasSessionState = connection.hasSessionState || facts.mayChangeSession;

    const bool isScript = statement.parameters.isEmpty() && statement.binaryColumns.isEmpty();
    const QString earlierEncoding = connection.parameter("client_encoding");
    Status outcome = withRetries(
        connection, handler, facts.isKnownReadOnly ? policy.retries : Retries{.count = 0}, context,
        [&](ResultHandler &results) {
            return withTimeLimit(connection, statement.sql, policy.timeLimit, context, [&](const Context &limited) {
                return isScript ? connection.run(statement.sql, results, limited)
                                : connection.run(pipelineOf(statement), results, limited);
            });
        });
    if (connection.parameter("client_encoding") != earlierEncoding)
        warnOfClientEncoding(connection);
    return outcome;
}

} // namespace Tusk
