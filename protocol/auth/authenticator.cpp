#include "protocol/auth/authenticator.h"

#include "protocol/base/text.h"
#include "protocol/wire/frontend.h"

#include <QCryptographicHash>

namespace Tusk {

Authenticator::Authenticator(const QString &user, const QString &password)
    : m_user(user.toUtf8()), m_password(password.toUtf8())
{}

Result<QByteArray> Authenticator::respond(const Backend::Authentication &request)
{
    using Request = Backend::Authentication;
    const QByteArray data = toBytes(request.data);
    const auto md5 = [](const QByteArray &text) {
        return QCryptographicHash::hash(text, QCryptographicHash::Md5).toHex();
    };

    if (request.code == Request::Ok) {
        if (m_scram && !m_scram->isVerified())
            return fail(Error::Kind::Protocol,
                        tr("The server ended SCRAM without proving that it knows the password."));
        m_done = true;
        return QByteArray();
    }
    if (m_password.isEmpty())
        return fail(Error::Kind::Input, tr("The server asks for a password, and none was given."));
    if (request.code == Request::Cleartext)
        return Frontend::password(m_password);
    if (request.code == Request::Md5)
        return Frontend::password("md5" + md5(md5(m_password + m_user) + data));
    if (request.code == Request::Sasl && data.split('\0').contains("SCRAM-SHA-256"))
        return Frontend::saslInitialResponse("SCRAM-SHA-256", m_scram.emplace(m_password).firstMessage());
    if (request.code == Request::SaslContinue && m_scram)
        return m_scram->finalMessage(data).map(Frontend::saslResponse);
    if (request.code == Request::SaslFinal && m_scram)
        return m_scram->verify(data).map([] { return QByteArray(); });
    return fail(Error::Kind::Refused,
                tr("The server asks for an unsupported kind of authentication (%1).").arg(request.code));
}

} // namespace Tusk
