#pragma once

#include <QString>

namespace Tusk {

/// Always double-quoted, so that no name is folded or read as a keyword.
QString quoteIdentifier(QString name);
QString quoteQualified(const QString &schema, const QString &name);
/// Means the same whatever standard_conforming_strings is.
QString quoteLiteral(QString text);

} // namespace Tusk
