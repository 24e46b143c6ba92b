#pragma once

#include "protocol/client/connection.h"
#include "protocol/client/password.h"

namespace Tusk {

Error needsDirectConnection(const QString &feature);

/// Takes a Connection through hosts, addresses, TLS and start-up, in libpq's order.
class Connector
{
public:
    Connector(Connection &connection, Context context) : m_connection(connection), m_outer(std::move(context)) {}

    Status connect();

private:
    Status connectToHost(const QString &wanted);
    Status connectToAddress(const QString &address);
    Status attempt(const QString &address, bool wantsTls);
    Status startUp();
    QMap<QString, QString> startupParameters() const;
    Status negotiate(std::string_view body);
    Result<QString> password();
    Status carrySettings();
    Status checkSessionKind(const QString &wanted);
    Error explained(Error error) const;
    const ConnectionConfig &config() const { return m_connection.m_config; }

    Connection &m_connection;
    Context m_outer;
    Context m_context; ///< For one address.
    std::optional<FoundPassword> m_password;
    bool m_wasPasswordSlow = false;
    bool m_mayTryOthers = false; ///< Whether the last failure leaves the next address or host worth trying.
    bool m_mayChangeTls = false; ///< Whether it might go away with TLS turned the other way.
};

} // namespace Tusk
