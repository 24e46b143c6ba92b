#pragma once

#include "protocol/base/result.h"

namespace Tusk {

/// The client's side of SCRAM-SHA-256 (RFC 7677), with no I/O.
class ScramClient
{
public:
    /// Bounds the time that a server can make us spend on hashing.
    static constexpr int MaxIterations = 10'000'000;

    explicit ScramClient(QByteArray password, QByteArray nonce = randomNonce(), QByteArray user = {});

    static QByteArray randomNonce();

    QByteArray firstMessage() const;
    Result<QByteArray> finalMessage(const QByteArray &serverFirst);
    /// Fails unless the server proves that it knows the password too.
    Status verify(const QByteArray &serverFinal);
    bool isVerified() const { return m_verified; }

private:
    QByteArray firstMessageBare() const;

    QByteArray m_password;
    QByteArray m_nonce;
    QByteArray m_user;
    QByteArray m_serverSignature;
    bool m_verified = false;
};

} // namespace Tusk
