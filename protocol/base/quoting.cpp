#include "protocol/base/quoting.h"

#include <algorithm>

namespace Tusk {

QString quoteIdentifier(QString name)
{
    return '"' + name.replace('"', "\"\"") + '"';
}

QString quoteQualified(const QString &schema, const QString &name)
{
    return quoteIdentifier(schema) + '.' + quoteIdentifier(name);
}

QString identifierList(QStringList names, QStringView separator)
{
    std::ranges::transform(names, names.begin(), quoteIdentifier);
    return names.join(separator);
}

QString quoteLiteral(QString text)
{
    const QString opening = text.contains('\\') ? "E'" : "'";
    return opening + text.replace('\\', "\\\\").replace('\'', "''") + '\'';
}

} // namespace Tusk
