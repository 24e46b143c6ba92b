#include "protocol/base/result.h"

#include <QStringList>

namespace Tusk {

Error Error::fromServer(const ServerMessage &message)
{
    return {.kind = Kind::Server, .message = message.message(), .hint = message.hint(), .server = message};
}

bool Error::isTransient() const
{
    // Shutting down, crashed, starting up, out of connections, connection failure.
    static const QStringList passingStates = {"57P01", "57P02", "57P03", "53300", "08006"};
    return kind == Kind::Connection || passingStates.contains(sqlState());
}

QString Error::toString() const
{
    QStringList lines = {message, server.detail(), hint, fix};
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace Tusk
