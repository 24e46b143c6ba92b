#pragma once

#include "protocol/client/connection_config.h"
#include "protocol/client/link_security.h"

#include <span>

struct ssl_st;

namespace Tusk {

/// The client's side of TLS with libpq's rules, and no I/O: bytes are fed in and taken out.
/// It uses OpenSSL directly, because QSslSocket takes no revocation list.
class TlsSession
{
public:
    static Result<std::unique_ptr<TlsSession>> create(const ConnectionConfig &config);

    void feed(QByteArrayView received);
    QByteArray takeOutput();

    /// False while it needs more bytes.
    Result<bool> handshake();
    void encrypt(QByteArrayView plain);
    /// The count of bytes written; 0 when it needs more.
    Result<qsizetype> decrypt(std::span<char> into);

    void describe(LinkSecurity &security) const;

private:
    explicit TlsSession(ConnectionConfig config);
    Status checkPeer() const;
    Error handshakeError() const;

    ConnectionConfig m_config;
    std::unique_ptr<ssl_st, void (*)(ssl_st *)> m_ssl;
};

} // namespace Tusk
