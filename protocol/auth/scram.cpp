#include "protocol/auth/scram.h"

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>

#include <openssl/crypto.h>
#include <openssl/evp.h>

namespace Tusk {
namespace {

const char *const Gs2Header = "n,,";

QByteArray hmac(const QByteArray &key, const QByteArray &message)
{
    return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha256);
}

} // namespace

ScramClient::ScramClient(QByteArray password, QByteArray nonce, QByteArray user)
    : m_password(std::move(password)), m_nonce(std::move(nonce)), m_user(std::move(user))
{}

QByteArray ScramClient::randomNonce()
{
    quint32 words[6];
    QRandomGenerator::system()->fillRange(words);
    return QByteArray(reinterpret_cast<const char *>(words), sizeof words).toBase64();
}

QByteArray ScramClient::firstMessageBare() const
{
    return "n=" + m_user + ",r=" + m_nonce;
}

QByteArray ScramClient::firstMessage() const
{
    return Gs2Header + firstMessageBare();
}

Result<QByteArray> ScramClient::finalMessage(const QByteArray &serverFirst)
{
    const QByteArrayList parts = serverFirst.split(',');
    if (parts.size() < 3 || !parts[0].startsWith("r=" + m_nonce) || !parts[1].startsWith("s=") ||
        !parts[2].startsWith("i="))
        return fail(Error::Kind::Protocol, tr("The server's SCRAM challenge is malformed."));
    const QByteArray salt = QByteArray::fromBase64(parts[1].mid(2));
    const int iterations = parts[2].mid(2).toInt();
    if (iterations < 1 || iterations > MaxIterations)
        return fail(Error::Kind::Protocol,
                    tr("The server's SCRAM iteration count is not from 1 to %1.").arg(MaxIterations));

    QByteArray salted(32, 0);
    PKCS5_PBKDF2_HMAC(m_password.constData(), int(m_password.size()), reinterpret_cast<const uchar *>(salt.constData()),
                      int(salt.size()), iterations, EVP_sha256(), int(salted.size()),
                      reinterpret_cast<uchar *>(salted.data()));

    const QByteArray withoutProof = "c=" + QByteArray(Gs2Header).toBase64() + ',' + parts[0];
    const QByteArray exchange = firstMessageBare() + ',' + serverFirst + ',' + withoutProof;
    QByteArray proof = hmac(salted, "Client Key");
    const QByteArray signature = hmac(QCryptographicHash::hash(proof, QCryptographicHash::Sha256), exchange);
    std::ranges::transform(proof, signature, proof.begin(), std::bit_xor<char>());
    m_serverSignature = "v=" + hmac(hmac(salted, "Server Key"), exchange).toBase64();
    return withoutProof + ",p=" + proof.toBase64();
}

Status ScramClient::verify(const QByteArray &serverFinal)
{
    m_verified = !m_serverSignature.isEmpty() && serverFinal.size() == m_serverSignature.size() &&
                 CRYPTO_memcmp(serverFinal.constData(), m_serverSignature.constData(), serverFinal.size()) == 0;
    if (!m_verified)
        return fail(Error::Kind::Protocol, tr("The server's SCRAM signature is wrong: it does not know the password."));
    return {};
}

} // namespace Tusk
