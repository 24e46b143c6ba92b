#include "protocol/client/keywords.h"

#include "protocol/auth/authenticator.h"

#include <QHostAddress>

namespace Tusk {
namespace {

constexpr auto TlsVersions = "TLSv1 TLSv1.1 TLSv1.2 TLSv1.3";
constexpr auto ProtocolVersions = "3.0 3.2 latest";

constexpr Keyword KnownKeywords[] = {
    {"host", "PGHOST"},
    {"hostaddr", "PGHOSTADDR"},
    {"port", "PGPORT"},
    {"dbname", "PGDATABASE"},
    {"user", "PGUSER"},
    {"password", "PGPASSWORD", Keyword::Secret},
    {"passfile", "PGPASSFILE"},
    {"service", "PGSERVICE"},
    {"options", "PGOPTIONS"},
    {"application_name", "PGAPPNAME"},
    {"connect_timeout", "PGCONNECT_TIMEOUT", Keyword::Integer},
    {"target_session_attrs", "PGTARGETSESSIONATTRS", Keyword::Text,
     "any read-write read-only primary standby prefer-standby"},
    {"keepalives", nullptr, Keyword::Integer},
    {"keepalives_idle", nullptr, Keyword::Integer},
    {"keepalives_interval", nullptr, Keyword::Integer},
    {"keepalives_count", nullptr, Keyword::Integer},
    {"tcp_user_timeout", nullptr, Keyword::Integer},
    {"sslmode", "PGSSLMODE", Keyword::Text, "disable allow prefer require verify-ca verify-full"},
    {"sslnegotiation", "PGSSLNEGOTIATION", Keyword::Text, "postgres direct"},
    {"sslrootcert", "PGSSLROOTCERT"},
    {"sslcrl", "PGSSLCRL"},
    {"sslcrldir", "PGSSLCRLDIR"},
    {"sslcert", "PGSSLCERT"},
    {"sslkey", "PGSSLKEY"},
    {"sslpassword", nullptr, Keyword::Secret},
    {"sslcertmode", "PGSSLCERTMODE", Keyword::Text, "disable allow require"},
    {"sslsni", "PGSSLSNI", Keyword::Integer},
    {"ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", Keyword::Text, TlsVersions},
    {"ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", Keyword::Text, TlsVersions},
    {"channel_binding", "PGCHANNELBINDING", Keyword::Text, "disable prefer require"},
    {"require_auth", "PGREQUIREAUTH"},
    {"requirepeer", "PGREQUIREPEER"},
    {"min_protocol_version", "PGMINPROTOCOLVERSION", Keyword::Text, ProtocolVersions},
    {"max_protocol_version", "PGMAXPROTOCOLVERSION", Keyword::Text, ProtocolVersions},
    {"gssencmode", "PGGSSENCMODE", Keyword::Text, "disable prefer require"},
    {"client_encoding", nullptr, Keyword::Unused},
    {"fallback_application_name", nullptr, Keyword::Unused},
    {"replication", nullptr, Keyword::Unused},
    {"load_balance_hosts", "PGLOADBALANCEHOSTS", Keyword::Unused},
    {"sslcompression", nullptr, Keyword::Unused},
    {"sslkeylogfile", nullptr, Keyword::Unused},
    {"krbsrvname", nullptr, Keyword::Unused},
    {"gsslib", nullptr, Keyword::Unused},
    {"gssdelegation", nullptr, Keyword::Unused},
};

Status checkValue(const QString &name, const QString &value)
{
    const Keyword *keyword = Keyword::find(name);
    if (!keyword && name.startsWith("oauth_"))
        return fail(Error::Kind::Refused, tr("%1 is for OAuth, which Tuskscope does not support.").arg(name));
    if (!keyword)
        return fail(Error::Kind::Input, tr("The connection parameter \"%1\" is unknown or not supported.").arg(name),
                    tr("Check its spelling, or remove it."));
    if (value.contains(QChar::Null))
        return fail(Error::Kind::Input, tr("%1 contains a zero byte.").arg(name));

    bool isNumber = false;
    value.toInt(&isNumber);
    if (keyword->kind == Keyword::Integer && !value.isEmpty() && !isNumber)
        return fail(Error::Kind::Input, tr("%1 must be a whole number, not \"%2\".").arg(name, value));
    const QStringList choices = QString(keyword->choices).split(' ');
    const bool isTlsVersion = keyword->choices == TlsVersions;
    if (keyword->choices && !(isTlsVersion && value.isEmpty()) &&
        !choices.contains(value, isTlsVersion ? Qt::CaseInsensitive : Qt::CaseSensitive))
        return fail(Error::Kind::Input, tr("\"%1\" is not a value of %2.").arg(value, name),
                    tr("It takes %1.").arg(choices.join(", ")));
    return {};
}

} // namespace

std::span<const Keyword> Keyword::all()
{
    return KnownKeywords;
}

const Keyword *Keyword::find(const QString &name)
{
    const Keyword *found =
        std::ranges::find_if(KnownKeywords, [&](const Keyword &each) { return name == QLatin1String(each.name); });
    return found == std::end(KnownKeywords) ? nullptr : found;
}

bool Keyword::isSecret(const QString &name)
{
    const Keyword *keyword = find(name);
    return keyword && keyword->kind == Secret;
}

Result<ConnectionConfig> checkKeywords(ConnectionConfig config)
{
    for (const auto &[name, value] : std::as_const(config.keywords).asKeyValueRange())
        TUSK_CHECK(checkValue(name, value));
    TUSK_CHECK(config.eachHost());
    TUSK_CHECK(parseRequireAuth(config.value("require_auth")));
    for (const QString &address : config.value("hostaddr").split(',', Qt::SkipEmptyParts)) {
        if (QHostAddress(address).isNull())
            return fail(Error::Kind::Input, tr("hostaddr must be a numeric address, not \"%1\".").arg(address));
    }

    if (config.value("sslrootcert") == "system") {
        if (config.value("sslmode", "verify-full") != "verify-full")
            return fail(Error::Kind::Input, tr("sslrootcert=system needs sslmode=verify-full."),
                        tr("Anybody can get a public certificate for some name, so the name must be checked."));
        config.keywords["sslmode"] = "verify-full";
    }
    const QString mode = config.value("sslmode", "prefer");
    if (config.value("sslnegotiation") == "direct" && mode != "require" && !mode.startsWith("verify"))
        return fail(Error::Kind::Input, tr("sslnegotiation=direct needs sslmode=require or stricter."));
    if (config.value("min_protocol_version", "3.0") != "3.0" && config.value("max_protocol_version") == "3.0")
        return fail(Error::Kind::Input, tr("min_protocol_version is above max_protocol_version."));
    // No handshake could succeed, so sslmode=prefer would go on without encryption. The names sort by age.
    const QString oldestTls = config.value("ssl_min_protocol_version", "TLSv1.2");
    if (oldestTls.compare(config.value("ssl_max_protocol_version", oldestTls), Qt::CaseInsensitive) > 0)
        return fail(Error::Kind::Input,
                    tr("ssl_max_protocol_version is below ssl_min_protocol_version, which is %1.").arg(oldestTls));
    if (config.value("gssencmode") == "require")
        return fail(Error::Kind::Refused,
                    tr("gssencmode=require asks for GSSAPI encryption, which Tuskscope does not support."),
                    tr("Use TLS, with sslmode=verify-full."));
    if (config.value("sslcertmode") == "require")
        return fail(Error::Kind::Refused, tr("Tuskscope does not support sslcertmode=require."));
    return config;
}

} // namespace Tusk
