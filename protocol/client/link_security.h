#pragma once

#include <QString>

namespace Tusk {

/// How well a connection is protected.
struct LinkSecurity
{
    enum class Route { Tcp, UnixSocket, SshTunnel };
    enum class Tls { Off, Unverified, IssuerVerified, Verified };

    bool operator==(const LinkSecurity &) const = default;

    Route route = Route::Tcp;
    Tls tls = Tls::Off;
    QString cipher;         ///< With the TLS version.
    QByteArray certificate; ///< The server's, in DER.
    QString authentication; ///< The method, such as SCRAM-SHA-256-PLUS.
    quint32 protocolVersion = 0;
};

} // namespace Tusk
