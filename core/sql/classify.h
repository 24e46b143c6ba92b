#pragma once

#include <QStringList>

namespace Tusk {

struct SqlRelation
{
    bool operator==(const SqlRelation &) const = default;

    QString schema; ///< Empty unless written out.
    QString name;
};

/// What can be told about SQL from its text alone, with PostgreSQL 15's parser. Views and operators can hide more.
struct SqlFacts
{
    /// Why it could not be parsed. The other facts are then the cautious ones.
    QString parseError;
    /// The parser's name for each statement, such as SelectStmt.
    QStringList statementTypes;
    /// Every table or view named, read or written; names of CTEs are among them.
    QList<SqlRelation> relations;
    /// Every function called, without its schema.
    QStringList functions;

    /// It only reads, and calls only built-in functions known to change nothing, so it may run twice.
    bool isKnownReadOnly = true;
    /// Besides, its functions give the same result for the same rows: no clock, no chance, no server state.
    bool isDeterministic = true;
    /// It may leave something in the session that later statements depend on.
    bool mayChangeSession = false;
    /// Settings that it changes for the rest of the session, in lower case.
    QStringList sessionSettings;
    /// A statement follows a COMMIT or ROLLBACK.
    bool spansTransactions = false;
    /// The first thing in it that a read-only connection must refuse; empty if there is none.
    QString forbiddenWhenReadOnly;
};

/// Takes one statement or a script. A statement of over 10,000 words and operators counts as not parsed.
SqlFacts classifySql(const QString &sql);

} // namespace Tusk
