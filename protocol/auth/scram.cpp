#include "protocol/auth/scram.h"

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <unicode/usprep.h>

namespace Tusk {
namespace {

QByteArray hmac(const QByteArray &key, const QByteArray &message)
{
    return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha256);
}

} // namespace

QByteArray saslPrepare(const QString &password)
{
    if (std::ranges::all_of(password, [](QChar each) { return each.unicode() < 128; }))
        return password.toUtf8();
    constexpr int LongestExpansion = 18; // Of one character under NFKC.
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUStringPrepProfilePointer profile(usprep_openByType(USPREP_RFC4013_SASLPREP, &status));
    std::u16string prepared(password.size() * LongestExpansion, 0);
    const int size = usprep_prepare(profile.getAlias(), QStringView(password).utf16(), int(password.size()),
                                    prepared.data(), int(prepared.size()), USPREP_DEFAULT, nullptr, &status);
    return U_SUCCESS(status) && size > 0 ? QStringView(prepared.data(), size).toUtf8() : password.toUtf8();
}

ScramClient::ScramClient(const QString &password, Binding binding, QByteArray nonce, QByteArray user)
    : m_password(saslPrepare(password)), m_binding(std::move(binding)), m_nonce(std::move(nonce)),
      m_user(std::move(user))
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
    return m_binding.header + firstMessageBare();
}

Result<QByteArray> ScramClient::finalMessage(const QByteArray &serverFirst)
{
    if (!m_serverSignature.isEmpty()) // Each challenge may cost MaxIterations.
        return fail(Error::Kind::Protocol, tr("The server sent a second SCRAM challenge."));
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

    const QByteArray withoutProof = "c=" + (m_binding.header + m_binding.data).toBase64() + ',' + parts[0];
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
