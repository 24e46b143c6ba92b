#include "protocol/client/connection_config.h"

namespace Tusk {

ConnectionConfig ConnectionConfig::withDatabase(const QString &name) const
{
    ConnectionConfig other = *this;
    other.keywords["dbname"] = name;
    return other;
}

QString ConnectionConfig::label() const
{
    return QString("%1:%2/%3").arg(host(), QString::number(port()), database());
}

} // namespace Tusk
