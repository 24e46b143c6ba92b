#pragma once

#include <QStringList>

namespace Tusk {

/// Always double-quoted, so that no name is folded or read as a keyword.
QString quoteIdentifier(QString name);
QString quoteQualified(const QString &schema, const QString &name);
/// Each quoted, and joined.
QString identifierList(QStringList names, QStringView separator = u", ");
/// Means the same whatever standard_conforming_strings is.
QString quoteLiteral(QString text);

} // namespace Tusk
