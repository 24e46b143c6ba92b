#include "protocol/client/tls_context.h"

#include "platform/account.h"

#include <QDir>

#include <openssl/err.h>

namespace Tusk {
namespace {

QString tlsFile(const ConnectionConfig &config, const char *keyword, const char *usualName)
{
    return config.value(keyword, QDir::homePath() + "/.postgresql/" + usualName);
}

Status loadRevocations(SSL_CTX *context, const ConnectionConfig &config)
{
    const QByteArray folder = QFile::encodeName(config.value("sslcrldir"));
    const QByteArray file =
        QFile::encodeName(folder.isEmpty() ? tlsFile(config, "sslcrl", "root.crl") : config.value("sslcrl"));
    if (folder.isEmpty() && config.value("sslcrl").isEmpty() && !QFile::exists(file))
        return {};
    X509_STORE *store = SSL_CTX_get_cert_store(context);
    if (X509_STORE_load_locations(store, file.isEmpty() ? nullptr : file.constData(),
                                  folder.isEmpty() ? nullptr : folder.constData()) != 1)
        return fail(Error::Kind::File,
                    tr("Cannot read the revocation list %1: %2.").arg(file + folder, takeTlsError()));
    X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
    return {};
}

Status loadRoots(SSL_CTX *context, const ConnectionConfig &config)
{
    const QString file = tlsFile(config, "sslrootcert", "root.crt");
    if (file == "system") {
        SSL_CTX_set_default_verify_paths(context);
    } else if (QFile::exists(file)) {
        if (SSL_CTX_load_verify_file(context, QFile::encodeName(file).constData()) != 1)
            return fail(Error::Kind::File, tr("Cannot read the root certificate %1: %2.").arg(file, takeTlsError()),
                        tr("It must be a PEM file."));
        TUSK_CHECK(loadRevocations(context, config));
    } else if (config.value("sslmode").startsWith("verify")) {
        return fail(Error::Kind::File, tr("The root certificate file %1 does not exist.").arg(file),
                    tr("Name your provider's CA file in sslrootcert, or use sslrootcert=system."));
    } else {
        return {};
    }
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    return {};
}

Status loadClientCertificate(SSL_CTX *context, const ConnectionConfig &config)
{
    const QString certificate = tlsFile(config, "sslcert", "postgresql.crt");
    if (config.value("sslcertmode") == "disable" || !QFile::exists(certificate))
        return {};
    if (SSL_CTX_use_certificate_chain_file(context, QFile::encodeName(certificate).constData()) != 1)
        return fail(Error::Kind::File,
                    tr("Cannot read the client certificate %1: %2.").arg(certificate, takeTlsError()));

    const QString key = tlsFile(config, "sslkey", "postgresql.key");
    if (!QFile::exists(key))
        return fail(Error::Kind::File, tr("The client certificate's key %1 does not exist.").arg(key),
                    tr("Name it in sslkey."));
    if (!Platform::isPrivateFile(key, true))
        return fail(Error::Kind::File, tr("The key %1 can be read by others.").arg(key), tr("Run chmod 600 on it."));

    // With a password set, even an empty one, OpenSSL never prompts on the terminal.
    QByteArray password = config.value("sslpassword").toUtf8();
    SSL_CTX_set_default_passwd_cb_userdata(context, password.data());
    const QByteArray path = QFile::encodeName(key);
    const bool isLoaded = SSL_CTX_use_PrivateKey_file(context, path.constData(), SSL_FILETYPE_PEM) == 1 ||
                          SSL_CTX_use_PrivateKey_file(context, path.constData(), SSL_FILETYPE_ASN1) == 1;
    SSL_CTX_set_default_passwd_cb_userdata(context, nullptr);
    if (!isLoaded || SSL_CTX_check_private_key(context) != 1)
        return fail(Error::Kind::File, tr("Cannot use the key %1: %2.").arg(key, takeTlsError()),
                    tr("It must belong to the certificate. If it is encrypted, give its passphrase in sslpassword."));
    return {};
}

int tlsVersion(const QString &name)
{
    static const QMap<QString, int> versions = {
        {"tlsv1", TLS1_VERSION}, {"tlsv1.1", TLS1_1_VERSION}, {"tlsv1.2", TLS1_2_VERSION}, {"tlsv1.3", TLS1_3_VERSION}};
    return versions.value(name.toLower());
}

} // namespace

Result<TlsContext> makeTlsContext(const ConnectionConfig &config)
{
    ERR_clear_error();
    TlsContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context)
        return fail(Error::Kind::Refused, tr("Cannot set up TLS: %1.").arg(takeTlsError()));
    SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_min_proto_version(context.get(), tlsVersion(config.value("ssl_min_protocol_version", "TLSv1.2")));
    SSL_CTX_set_max_proto_version(context.get(), tlsVersion(config.value("ssl_max_protocol_version")));
    TUSK_CHECK(loadRoots(context.get(), config));
    TUSK_CHECK(loadClientCertificate(context.get(), config));
    return context;
}

QString takeTlsError()
{
    const unsigned long code = ERR_peek_error();
    ERR_clear_error();
    if (ERR_SYSTEM_ERROR(code))
        return qt_error_string(ERR_GET_REASON(code));
    const char *reason = ERR_reason_error_string(code);
    return reason ? QString(reason) : tr("no reason given");
}

} // namespace Tusk
