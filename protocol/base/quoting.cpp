#include "protocol/base/quoting.h"

namespace Tusk {

QString quoteIdentifier(QString name)
{
    return '"' + name.replace('"', "\"\"") + '"';
}

QString quoteQualified(const QString &schema, const QString &name)
{
    return quoteIdentifier(schema) + '.' + quoteIdentifier(name);
}

QString quoteLiteral(QString text)
{
    const QString opening = text.contains('\\') ? "E'" : "'";
    return opening + text.replace('\\', "\\\\").replace('\'', "''") + '\'';
}

} // namespace Tusk
