#pragma once

#include "protocol/base/result.h"

namespace Tusk {

/// The password as SCRAM hashes it (RFC 4013). As in PostgreSQL, one that SASLprep prohibits is used as it is.
QByteArray saslPrepare(const QString &password);

/// The client's side of SCRAM-SHA-256 (RFC 7677), with no I/O.
class ScramClient
{
public:
    /// Bounds the time that a server can make us spend on hashing.
    static constexpr int MaxIterations = 10'000'000;

    /// How the exchange is tied to the TLS connection.
    struct Binding
    {
        QByteArray header;
        QByteArray data;

        static Binding none() { return {"n,,", {}}; }
        /// Tells the server that we could have, so that it notices if its offer was removed on the way.
        static Binding notOffered() { return {"y,,", {}}; }
        static Binding endPoint(const QByteArray &certificateHash)
        {
            return {"p=tls-server-end-point,,", certificateHash};
        }
    };

    explicit ScramClient(const QString &password, Binding binding = Binding::none(), QByteArray nonce = randomNonce(),
                         QByteArray user = {});

    static QByteArray randomNonce();

    QByteArray firstMessage() const;
    Result<QByteArray> finalMessage(const QByteArray &serverFirst);
    /// Fails unless the server proves that it knows the password too.
    Status verify(const QByteArray &serverFinal);
    bool isVerified() const { return m_verified; }

private:
    QByteArray firstMessageBare() const;

    QByteArray m_password;
    Binding m_binding;
    QByteArray m_nonce;
    QByteArray m_user;
    QByteArray m_serverSignature;
    bool m_verified = false;
};

} // namespace Tusk
