#include "protocol/client/tls_session.h"

#include "protocol/auth/certificate.h"
#include "protocol/client/tls_context.h"

#include <QHostAddress>

#include <openssl/err.h>

namespace Tusk {
namespace {

constexpr std::string_view AlpnList = "\x0apostgresql";

QByteArray peerCertificate(const SSL *ssl)
{
    const X509 *certificate = SSL_get0_peer_certificate(ssl);
    QByteArray der(certificate ? i2d_X509(certificate, nullptr) : 0, 0);
    auto *out = reinterpret_cast<uchar *>(der.data());
    if (certificate)
        i2d_X509(certificate, &out);
    return der;
}

} // namespace

TlsSession::TlsSession(ConnectionConfig config) : m_config(std::move(config)), m_ssl(nullptr, SSL_free) {}

Result<std::unique_ptr<TlsSession>> TlsSession::create(const ConnectionConfig &config)
{
    TUSK_TRY(context, makeTlsContext(config));
    std::unique_ptr<TlsSession> session(new TlsSession(config));
    session->m_ssl.reset(SSL_new(context.get()));
    SSL *ssl = session->m_ssl.get();
    SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_connect_state(ssl);
    SSL_set_alpn_protos(ssl, reinterpret_cast<const uchar *>(AlpnList.data()), AlpnList.size());
    QByteArray name = config.value("host").toUtf8();
    if (config.value("sslsni", "1") == "1" && !name.isEmpty() && QHostAddress(config.host()).isNull())
        SSL_set_tlsext_host_name(ssl, name.data());
    return session;
}

void TlsSession::feed(QByteArrayView received)
{
    BIO_write(SSL_get_rbio(m_ssl.get()), received.data(), int(received.size()));
}

QByteArray TlsSession::takeOutput()
{
    BIO *output = SSL_get_wbio(m_ssl.get());
    QByteArray bytes(qsizetype(BIO_ctrl_pending(output)), Qt::Uninitialized);
    size_t count = 0;
    BIO_read_ex(output, bytes.data(), bytes.size(), &count);
    return bytes;
}

Result<bool> TlsSession::handshake()
{
    ERR_clear_error();
    const int outcome = SSL_do_handshake(m_ssl.get());
    if (outcome == 1)
        return checkPeer().transform([] { return true; });
    if (SSL_get_error(m_ssl.get(), outcome) == SSL_ERROR_WANT_READ)
        return false;
    Error error = handshakeError();
    error.reason = Error::Reason::TlsHandshake;
    return fail(error);
}

Error TlsSession::handshakeError() const
{
    const long verdict = SSL_get_verify_result(m_ssl.get());
    if (verdict != X509_V_OK && SSL_get_verify_mode(m_ssl.get()) != SSL_VERIFY_NONE)
        return {.kind = Error::Kind::Refused,
                .message = tr("The certificate of %1 is not trusted: %2.")
                               .arg(m_config.host(), X509_verify_cert_error_string(verdict)),
                .hint = tr("Check that it is current, and that sslrootcert names the authority that issued it.")};
    return {.kind = Error::Kind::Refused,
            .message = tr("The TLS handshake with %1 failed: %2.").arg(m_config.host(), takeTlsError()),
            .hint = tr("Check the TLS versions that both sides allow.")};
}

Status TlsSession::checkPeer() const
{
    const uchar *protocol = nullptr;
    uint size = 0;
    SSL_get0_alpn_selected(m_ssl.get(), &protocol, &size);
    if (size == 0 && m_config.value("sslnegotiation") == "direct")
        return fail(Error::Kind::Refused,
                    tr("%1 speaks TLS, but did not agree to speak PostgreSQL over it.").arg(m_config.host()),
                    tr("Check the port."));
    if (m_config.value("sslmode") != "verify-full")
        return {};
    if (m_config.value("host").isEmpty() && m_config.sshDestination.isEmpty())
        return fail(Error::Kind::Input, tr("sslmode=verify-full needs a host name to check the certificate against."));
    const Certificate certificate(peerCertificate(m_ssl.get()));
    if (!certificate.matchesHost(m_config.host()))
        return fail(Error::Kind::Refused,
                    tr("The server's certificate is for %1, which does not match %2.")
                        .arg(certificate.names().join(", "), m_config.host()),
                    tr("Connect by the name in the certificate; hostaddr can give the address."));
    return {};
}

void TlsSession::encrypt(QByteArrayView plain)
{
    size_t count = 0;
    SSL_write_ex(m_ssl.get(), plain.data(), plain.size(), &count); // A failure shows at the next read.
}

Result<qsizetype> TlsSession::decrypt(std::span<char> into)
{
    ERR_clear_error();
    size_t count = 0;
    if (SSL_read_ex(m_ssl.get(), into.data(), into.size(), &count) == 1)
        return count;
    const int cause = SSL_get_error(m_ssl.get(), 0);
    if (cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_ZERO_RETURN)
        return 0;
    return fail(Error::Kind::Connection, tr("The TLS connection failed: %1.").arg(takeTlsError()),
                tr("If you use a client certificate, check that the server trusts it."));
}

void TlsSession::describe(LinkSecurity &security) const
{
    using enum LinkSecurity::Tls;
    const bool checksIssuer = SSL_get_verify_mode(m_ssl.get()) != SSL_VERIFY_NONE;
    security.tls = m_config.value("sslmode") == "verify-full" ? Verified : checksIssuer ? IssuerVerified : Unverified;
    security.cipher = QString("%1, %2").arg(SSL_get_version(m_ssl.get()), SSL_get_cipher_name(m_ssl.get()));
    security.certificate = peerCertificate(m_ssl.get());
}

} // namespace Tusk
