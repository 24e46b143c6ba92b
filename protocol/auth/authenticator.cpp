#include "protocol/auth/authenticator.h"

#include "protocol/auth/certificate.h"
#include "protocol/base/text.h"
#include "protocol/wire/frontend.h"

#include <QCryptographicHash>

namespace Tusk {
namespace {

const char *const ScramPlain = "SCRAM-SHA-256";
const char *const ScramPlus = "SCRAM-SHA-256-PLUS";

std::unexpected<Error> unsupportedMethod(const QString &name)
{
    return fail(Error::Kind::Refused,
                tr("The server asks for %1 authentication, which Tuskscope does not support.").arg(name),
                tr("Use a role that pg_hba.conf lets in by password or by certificate."));
}

QByteArray md5Hex(const QByteArray &text)
{
    return QCryptographicHash::hash(text, QCryptographicHash::Md5).toHex();
}

} // namespace

Result<QStringList> parseRequireAuth(const QString &text)
{
    const QStringList all = {"password", "md5", "gss", "sspi", "scram-sha-256", "oauth", "none"};
    if (text.isEmpty())
        return all;
    const bool isNegated = text.startsWith('!');
    QStringList allowed = isNegated ? all : QStringList();
    for (const QString &entry : text.split(',')) {
        const QString method = entry.mid(entry.startsWith('!') ? 1 : 0);
        if (entry.startsWith('!') != isNegated)
            return fail(Error::Kind::Input, tr("require_auth cannot mix methods with and without \"!\"."));
        if (!all.contains(method))
            return fail(Error::Kind::Input, tr("require_auth has no method \"%1\".").arg(method),
                        tr("It takes %1.").arg(all.join(", ")));
        if (isNegated)
            allowed.removeAll(method);
        else
            allowed.append(method);
    }
    return allowed;
}

Result<QByteArray> Authenticator::respond(const Backend::Authentication &request)
{
    using Request = Backend::Authentication;
    const QByteArray data = toBytes(request.data);
    if (request.code == Request::Ok)
        return finish().transform([] { return QByteArray(); });
    if (request.code == Request::SaslContinue && m_scram)
        return m_scram->finalMessage(data).transform(Frontend::saslResponse);
    if (request.code == Request::SaslFinal && m_scram)
        return m_scram->verify(data).transform([] { return QByteArray(); });
    if (m_scram || m_done)
        return fail(Error::Kind::Protocol, tr("The server asks to authenticate a second time."));

    switch (request.code) {
    case Request::Cleartext: {
        TUSK_CHECK(accept("password"));
        TUSK_TRY(password, m_options.password());
        return Frontend::password(password.toUtf8());
    }
    case Request::Md5: {
        TUSK_CHECK(accept("md5"));
        TUSK_TRY(password, m_options.password());
        return Frontend::password("md5" + md5Hex(md5Hex((password + m_options.user).toUtf8()) + data));
    }
    case Request::Sasl: return beginSasl(data.split('\0'));
    case Request::Gss: return unsupportedMethod("GSSAPI (Kerberos)");
    case Request::Sspi: return unsupportedMethod("SSPI");
    default: return unsupportedMethod(tr("type %1").arg(request.code));
    }
}

Status Authenticator::accept(const QString &method)
{
    m_method = method;
    TUSK_TRY(allowed, parseRequireAuth(m_options.requireAuth));
    if (!allowed.contains(method == ScramPlus ? ScramPlain : method, Qt::CaseInsensitive))
        return fail(Error::Kind::Refused,
                    tr("The server's authentication method is \"%1\", which require_auth=%2 does not allow.")
                        .arg(method, m_options.requireAuth),
                    tr("Check pg_hba.conf, and that this is the server you meant."));
    if (m_options.channelBinding == "require" && method != ScramPlus)
        return fail(Error::Kind::Refused,
                    tr("channel_binding=require, but the server's authentication method is \"%1\", which has none.")
                        .arg(method),
                    tr("Channel binding needs TLS, SCRAM and PostgreSQL 11 or later."));
    return {};
}

Result<QByteArray> Authenticator::beginSasl(const QByteArrayList &mechanisms)
{
    const bool canBind = !m_options.certificate.isEmpty() && m_options.channelBinding != "disable";
    const bool binds = canBind && mechanisms.contains(ScramPlus);
    if (m_options.certificate.isEmpty() && mechanisms.contains(ScramPlus))
        return fail(Error::Kind::Refused, tr("The server offers channel binding on a connection that has no TLS."),
                    tr("Something between you and the server may have removed the encryption."));
    if (!binds && !mechanisms.contains(ScramPlain))
        return unsupportedMethod(mechanisms.contains("OAUTHBEARER") ? "OAuth"
                                                                    : QString(mechanisms.join(' ').trimmed()));
    TUSK_CHECK(accept(binds ? ScramPlus : ScramPlain));

    using Binding = ScramClient::Binding;
    const Binding binding = binds     ? Binding::endPoint(Certificate(m_options.certificate).endPointHash())
                            : canBind ? Binding::notOffered()
                                      : Binding::none();
    if (binds && binding.data.isEmpty())
        return fail(Error::Kind::Refused,
                    tr("The server's certificate has a kind of signature that allows no channel binding."),
                    tr("Set channel_binding=disable."));
    TUSK_TRY(password, m_options.password());
    return Frontend::saslInitialResponse(m_method.toLatin1(), m_scram.emplace(password, binding).firstMessage());
}

Status Authenticator::finish()
{
    if (m_scram && !m_scram->isVerified())
        return fail(Error::Kind::Protocol, tr("The server ended SCRAM without proving that it knows the password."));
    if (m_method.isEmpty())
        TUSK_CHECK(accept("none"));
    m_done = true;
    return {};
}

} // namespace Tusk
