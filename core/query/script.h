#pragma once

#include "core/server/typed_sql.h"

namespace Tusk {

struct Script
{
    QString sql;
    QList<Frontend::Parameter> parameters;
    StatementPolicy policy;
    /// A file for each COPY FROM STDIN that has no inline data, in order. "-" is standard input.
    QStringList copyFrom;
    /// A file for each COPY TO STDOUT, in order. With none, the handler gets the data.
    QStringList copyTo;
};

class ScriptHandler : public ResultHandler
{
public:
    /// The progress of a COPY; `total` is 0 when it is not known.
    virtual void copied(qint64 /*bytes*/, qint64 /*total*/) {}
};

/// Runs a script as one implicit transaction. A failure says what became of the transaction.
Status runScript(Connection &connection, const Script &script, ScriptHandler &handler, const Context &context);

/// Where in the script the server found fault, in QChars, for an error from runScript().
std::optional<qsizetype> errorPosition(const Error &error);
/// All that the server said in an error or a notice, a field to a line.
QString describeServerMessage(const ServerMessage &message);
/// The same for any failure, with our own advice.
QString describeFailure(const Error &error);
/// The error for a connection that ended with a transaction open.
Error transactionLost(const Error &cause);

} // namespace Tusk
