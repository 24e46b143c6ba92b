#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

bool isSqlKeyword(QStringView word);

/// What could be typed at one place in a script.
class Completion
{
public:
    /// Nothing inside a string or a comment.
    static std::optional<Completion> at(const QString &script, qsizetype position);

    /// The part of the name that is there already.
    const QString &typed() const { return m_typed; }
    /// Asks for the schemas, tables and columns that fit here. It does not depend on typed(), so it caches well.
    Statement lookup() const;
    /// Those of the lookup's rows, and of the keywords, that begin as typed. Names are quoted where they must be.
    QStringList choices(const QList<QStringList> &found) const;

private:
    QString m_typed;
    QString m_qualifier; ///< What stands before the dot, as written.
    QStringList m_tables;
};

} // namespace Tusk
