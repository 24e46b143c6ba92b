#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace Tusk {

/// Where a statement is in a script, in QChars: from its first token to its last, without the semicolon.
struct SqlSpan
{
    qsizetype end() const { return start + length; }
    QString textIn(const QString &script) const { return script.mid(start, length); }

    qsizetype start = 0;
    qsizetype length = 0;
};

/// Splits where psql does, so it works on mistakes and on syntax newer than our parser. Empty statements are left out.
QList<SqlSpan> splitStatements(QStringView script);
/// The statement that a cursor means: the one it is in or has just ended on its line, else the next, else the last.
std::optional<SqlSpan> statementAt(QStringView script, qsizetype position);

} // namespace Tusk
