#include "core/profiles/link_report.h"

#include "protocol/auth/certificate.h"

namespace Tusk {

using Route = LinkSecurity::Route;
using Tls = LinkSecurity::Tls;

QString summarizeSecurity(const LinkSecurity &security)
{
    if (security.route == Route::UnixSocket)
        return tr("Unix socket");
    if (security.tls == Tls::Off)
        return security.route == Route::SshTunnel ? tr("SSH tunnel, no TLS") : tr("Not encrypted");
    const QString tls = security.tls == Tls::Verified         ? tr("TLS, verified")
                        : security.tls == Tls::IssuerVerified ? tr("TLS, name not verified")
                                                              : tr("TLS, not verified");
    return security.route == Route::SshTunnel ? tr("SSH tunnel, %1").arg(tls) : tls;
}

QString explainSecurity(const LinkSecurity &security)
{
    if (security.route == Route::UnixSocket)
        return tr("The connection never leaves this machine.");
    if (security.tls == Tls::Off && security.route == Route::SshTunnel)
        return tr("The connection is encrypted as far as the SSH server, and not from there to PostgreSQL.");
    if (security.tls == Tls::Off)
        return tr("Anybody on the network path can read this connection. sslmode=verify-full would refuse it.");
    if (security.tls == Tls::Verified)
        return tr("The connection is encrypted, and the certificate is trusted and made out to this host.");
    if (security.tls == Tls::IssuerVerified)
        return tr("The connection is encrypted and the certificate is trusted, but it may be another host's. "
                  "sslmode=verify-full checks the name too.");
    return tr("The connection is encrypted, but the certificate was not checked. sslmode=verify-full checks it.");
}

LinkFacts securityFacts(const LinkSecurity &security)
{
    LinkFacts facts = {{tr("Authentication"),
                        security.authentication == "none" ? tr("no password asked for") : security.authentication},
                       {tr("Protocol"), QString("3.%1").arg(security.protocolVersion & 0xffff)}};
    if (security.tls == Tls::Off)
        return facts;
    const Certificate certificate(security.certificate);
    return facts + LinkFacts{{tr("Cipher"), security.cipher},
                             {tr("Subject"), certificate.subject()},
                             {tr("Names"), certificate.names().join(", ")},
                             {tr("Issuer"), certificate.issuer()},
                             {tr("Valid from"), certificate.validFrom().toString(Qt::ISODate)},
                             {tr("Valid until"), certificate.validUntil().toString(Qt::ISODate)},
                             {tr("SHA-256"), certificate.fingerprint()}};
}

Result<LinkReport> LinkReport::gather(const ConnectionConfig &config, const Context &context)
{
    TUSK_TRY(connection, Connection::open(config, context));
    TUSK_TRY(isPooled, connection->isPooled(context.within(30s)));
    return LinkReport{.server = connection->config().label(),
                      .user = connection->config().user(),
                      .version = connection->parameter("server_version").section(' ', 0, 0),
                      .security = connection->security(),
                      .isPooled = isPooled,
                      .notices = connection->takeStartupNotices()};
}

QString LinkReport::summary() const
{
    const QString text =
        tr("Connected to PostgreSQL %1 at %2 as %3. %4.").arg(version, server, user, summarizeSecurity(security));
    return isPooled ? tr("%1 This is a pooler: streaming changes and listening may need a direct connection.").arg(text)
                    : text;
}

} // namespace Tusk
