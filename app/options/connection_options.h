#pragma once

#include "app/options/arguments.h"
#include "protocol/client/connection_config.h"

namespace Tusk {

/// The options that choose a server, as in psql.
class ConnectionOptions
{
public:
    void declare(Arguments &arguments);
    bool isGiven() const;
    Result<ConnectionConfig> resolve() const;

private:
    QString m_connection;
    QString m_host;
    QString m_port;
    QString m_user;
    bool m_readOnly = false;
};

} // namespace Tusk
