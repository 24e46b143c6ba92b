#include "core/query/script.h"

#include "core/query/copy_router.h"
#include "core/sql/classify.h"
#include "core/text/units.h"

namespace Tusk {
namespace {

using Backend::TransactionState;

QString joinLines(QStringList lines)
{
    lines.removeAll(QString());
    return lines.join('\n');
}

Status checkHasWhatItNeeds(const Script &script, const ScriptOutline &outline)
{
    if (outline.parameterCount != script.parameters.size())
        return fail(Error::Kind::Input, tr("The SQL takes %1, and has %2.")
                                            .arg(formatCount(outline.parameterCount, tr("parameter"), tr("parameters")),
                                                 formatCount(script.parameters.size(), tr("value"), tr("values"))));
    const qsizetype inbound = outline.fileSteps(true).size();
    if (inbound != script.copyFrom.size())
        return fail(Error::Kind::Input, tr("The SQL has %1 COPY FROM STDIN, and %2 to read.")
                                            .arg(inbound)
                                            .arg(formatCount(script.copyFrom.size(), tr("file"), tr("files"))));
    const qsizetype outbound = outline.fileSteps(false).size();
    if (!script.copyTo.isEmpty() && outbound != script.copyTo.size())
        return fail(Error::Kind::Input, tr("The SQL has %1 COPY TO STDOUT, and %2 to write.")
                                            .arg(outbound)
                                            .arg(formatCount(script.copyTo.size(), tr("file"), tr("files"))));
    if (outline.parameterCount > 0 && std::ranges::any_of(outline.copies, &CopyStep::isInbound))
        return fail(Error::Kind::Input, tr("A script cannot have both parameters and COPY FROM STDIN."),
                    tr("Run them one after the other, inside BEGIN and COMMIT."));
    return {};
}

/// The server counts characters from 1, in the text that it was sent; with parameters that is one statement.
void locateInScript(Error &error, const ScriptOutline &outline, int completed)
{
    const int characters = error.server.fields.value('P').toInt();
    if (characters < 1)
        return;
    const QString &sql = outline.sql;
    qsizetype position = outline.parameterCount > 0 ? splitStatements(sql).value(completed).start : 0;
    for (int passed = 1; passed < characters && position < sql.size(); ++passed)
        position += sql[position].isHighSurrogate() ? 2 : 1;
    error.server.fields['P'] = QString::number(outline.scriptPosition(position) + 1);
    if (sql.mid(position, 1) == u"\\")
        error.hint = tr("Backslash commands belong to psql; only SQL runs here.");
}

Error afterLoss(Error error, const ScriptOutline &outline, bool wasInTransaction)
{
    if ((wasInTransaction || outline.controlsTransaction) && !outline.mayCommit)
        return transactionLost(error);
    if (wasInTransaction || !classifySql(outline.sql).isKnownReadOnly)
        error.hint = tr("The connection was lost, and any open transaction is gone. Whether the server had committed "
                        "first is not known, so nothing was run again.");
    return error;
}

} // namespace

Error transactionLost(const Error &cause)
{
    return {.kind = Error::Kind::Connection,
            .message = tr("The connection was lost, and its transaction is gone."),
            .hint = joinLines({cause.message, tr("None of it was committed, and nothing was run again.")})};
}

Status runScript(Connection &connection, const Script &script, ScriptHandler &handler, const Context &context)
{
    const ScriptOutline outline(script.sql);
    TUSK_CHECK(checkHasWhatItNeeds(script, outline));
    CopyRouter router(script, outline, handler);
    TUSK_CHECK(router.checkFiles());

    const bool wasInTransaction = connection.transactionState() != TransactionState::Idle;
    const Status outcome = runTypedSql(connection, {outline.sql, script.parameters}, router, script.policy, context);
    if (outcome)
        return {};
    Error error = outcome.error();
    if (!connection.isOpen())
        return fail(afterLoss(error, outline, wasInTransaction));
    locateInScript(error, outline, router.completed());
    if (error.kind == Error::Kind::Server && router.completed() > 0 && !wasInTransaction &&
        !outline.controlsTransaction)
        error.hint = joinLines({error.hint, tr("The script is one transaction, so all of it was rolled back.")});
    return fail(error);
}

std::optional<qsizetype> errorPosition(const Error &error)
{
    const qsizetype position = error.server.fields.value('P').toLongLong();
    return position > 0 ? std::optional(position - 1) : std::nullopt;
}

QString describeServerMessage(const ServerMessage &message)
{
    const auto labelled = [&message](const QString &label, char field) {
        return message.fields.contains(field) ? label + ": " + message.fields[field] : QString();
    };
    return joinLines({message.message(), labelled(tr("Detail"), 'D'), labelled(tr("Hint"), 'H'),
                      labelled(tr("Query"), 'q'), labelled(tr("Context"), 'W')});
}

QString describeFailure(const Error &error)
{
    if (error.kind != Error::Kind::Server)
        return error.toString();
    ServerMessage message = error.server;
    message.fields['M'] = QString("%1 (%2)").arg(error.message, error.sqlState());
    if (!error.hint.isEmpty())
        message.fields['H'] = error.hint;
    return describeServerMessage(message);
}

} // namespace Tusk
