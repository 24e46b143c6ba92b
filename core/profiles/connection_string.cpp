#include "core/profiles/connection_string.h"

#include <QRegularExpression>
#include <QUrl>

namespace Tusk {
namespace {

std::unexpected<Error> badString(const QString &cause, const QString &hint = {})
{
    return fail(Error::Kind::Input, tr("The connection string %1.").arg(cause), hint);
}

void setKeyword(Keywords &keywords, const QString &name, const QString &value)
{
    if (name == "requiressl")
        keywords["sslmode"] = value.startsWith('1') ? "require" : "prefer";
    else
        keywords[name] = value;
}

Result<Keywords> parsePairs(const QString &text)
{
    Keywords keywords;
    qsizetype at = 0;
    const auto isSpace = [&] { return text[at].unicode() < 128 && text[at].isSpace(); };
    const auto skipSpaces = [&] {
        while (at < text.size() && isSpace())
            ++at;
    };
    for (skipSpaces(); at < text.size(); skipSpaces()) {
        const qsizetype start = at;
        while (at < text.size() && text[at] != '=' && !isSpace())
            ++at;
        const QString name = text.sliced(start, at - start);
        skipSpaces();
        if (at == text.size() || text[at++] != '=')
            return badString(tr("has a word with no \"=\" at character %1").arg(start + 1),
                             tr("Put a value that has spaces in single quotes."));
        skipSpaces();

        const bool isQuoted = at < text.size() && text[at] == '\'';
        QString value;
        for (at += isQuoted; at < text.size() && (isQuoted ? text[at] != '\'' : !isSpace()); ++at) {
            if (text[at] == '\\' && ++at == text.size())
                break;
            value += text[at];
        }
        if (isQuoted && at++ >= text.size())
            return badString(tr("has no closing quote for %1").arg(name));
        setKeyword(keywords, name, value);
    }
    return keywords;
}

Result<QString> percentDecoded(const QString &text)
{
    static const QRegularExpression broken("%(?![[:xdigit:]]{2})|%00");
    if (text.contains('%') && text.contains(broken))
        return badString(tr("has a % that is not followed by the code of a character"),
                         tr("Write a percent sign as %25."));
    return QUrl::fromPercentEncoding(text.toUtf8());
}

Status parseHosts(const QString &list, Keywords &keywords)
{
    QStringList hosts;
    QStringList ports;
    for (const QString &entry : list.split(',')) {
        const bool isBracketed = entry.startsWith('[');
        const qsizetype end = isBracketed ? entry.indexOf(']') : (entry + ':').indexOf(':');
        const QString rest = entry.mid(end + isBracketed);
        if (isBracketed && (end < 2 || !(rest.isEmpty() || rest.startsWith(':'))))
            return badString(tr("has a broken IPv6 address"), tr("Write it as [::1]:5432."));
        TUSK_TRY(host, percentDecoded(entry.first(end).mid(isBracketed)));
        TUSK_TRY(port, percentDecoded(rest.mid(1)));
        // Either is most often the rest of a password, so it must not be quoted back or looked up.
        if (host.indexOf('@') > 0 || (!port.isEmpty() && port.toUShort() == 0))
            return badString(tr("has no valid host and port"), tr("In a password, write @ as %40 and / as %2F."));
        hosts.append(host);
        ports.append(port);
    }
    for (const auto &[name, values] : {std::pair("host", hosts), std::pair("port", ports)}) {
        if (!values.join(',').isEmpty())
            keywords[name] = values.join(',');
    }
    return {};
}

/// Gives the driver's parameters libpq's names.
void translateJdbc(Keywords &keywords)
{
    static const Keywords renamed = {{"ApplicationName", "application_name"}, {"connectTimeout", "connect_timeout"},
                                     {"channelBinding", "channel_binding"},   {"gssEncMode", "gssencmode"},
                                     {"sslNegotiation", "sslnegotiation"},    {"requireAuth", "require_auth"}};
    for (const auto &[theirs, ours] : renamed.asKeyValueRange()) {
        if (keywords.contains(theirs))
            keywords[ours] = keywords.take(theirs);
    }
    if (keywords.contains("ssl") && keywords.take("ssl") != "false" && !keywords.contains("sslmode"))
        keywords["sslmode"] = "verify-full";
    if (keywords.contains("currentSchema")) {
        const QString path = keywords.take("currentSchema").replace('\\', "\\\\").replace(' ', "\\ ");
        keywords["options"] = (keywords.value("options") + " -c search_path=" + path).trimmed();
    }
    if (keywords.contains("targetServerType")) {
        static const Keywords kinds = {{"master", "primary"},
                                       {"secondary", "standby"},
                                       {"slave", "standby"},
                                       {"preferSecondary", "prefer-standby"},
                                       {"preferSlave", "prefer-standby"}};
        const QString kind = keywords.take("targetServerType");
        keywords["target_session_attrs"] = kinds.value(kind, kind);
    }
    if (!keywords.contains("host"))
        keywords["host"] = "localhost";
}

Result<Keywords> parseUri(const QString &text)
{
    const bool isJdbc = text.startsWith("jdbc:");
    QString rest = text.section("://", 1);
    Keywords keywords;
    const auto setDecoded = [&](const char *name, const QString &value) -> Status {
        TUSK_TRY(decoded, percentDecoded(value));
        if (!decoded.isEmpty())
            keywords[name] = decoded;
        return {};
    };

    if (const qsizetype at = rest.section('/', 0, 0).indexOf('@'); at >= 0) {
        TUSK_CHECK(setDecoded("user", rest.first(at).section(':', 0, 0)));
        TUSK_CHECK(setDecoded("password", rest.first(at).section(':', 1)));
        rest.remove(0, at + 1);
    }
    const QString location = rest.section('?', 0, 0);
    TUSK_CHECK(parseHosts(location.section('/', 0, 0), keywords));
    TUSK_CHECK(setDecoded("dbname", location.section('/', 1)));

    for (QString pair : rest.section('?', 1).split('&', Qt::SkipEmptyParts)) {
        if (isJdbc)
            pair.replace('+', ' ');
        else if (pair.count('=') != 1)
            return badString(tr("has a parameter that is not name=value"),
                             tr("In a value, write = as %3D and & as %26."));
        TUSK_TRY(name, percentDecoded(pair.section('=', 0, 0)));
        TUSK_TRY(value, percentDecoded(pair.section('=', 1)));
        if (!isJdbc && name == "ssl" && value == "true")
            keywords["sslmode"] = "require";
        else
            setKeyword(keywords, name, value);
    }
    if (isJdbc)
        translateJdbc(keywords);
    return keywords;
}

bool isUri(const QString &text)
{
    return text.startsWith("postgresql://") || text.startsWith("postgres://") || text.startsWith("jdbc:postgresql://");
}

} // namespace

bool isConnectionString(const QString &text)
{
    return text.contains("://") || text.contains('=');
}

Result<Keywords> parseConnectionString(const QString &text)
{
    if (isUri(text.trimmed()))
        return parseUri(text.trimmed());
    if (text.section('=', 0, 0).contains("://"))
        return badString(tr("is a URI of another kind"),
                         tr("It must begin with postgresql://, postgres:// or jdbc:postgresql://."));
    return parsePairs(text);
}

Result<Keywords> parsePastedConnection(const QString &text)
{
    static const QRegularExpression wrapped(R"(^(?:psql\s+(?:-d\s+)?|(?:export\s+)?[A-Z_]+=)?(["']?)(.*)\1$)",
                                            QRegularExpression::DotMatchesEverythingOption);
    return parseConnectionString(wrapped.match(text.trimmed()).captured(2));
}

QString formatConnectionString(const Keywords &keywords)
{
    QStringList pairs;
    for (const auto &[name, value] : keywords.asKeyValueRange()) {
        const QString escaped = QString(value).replace('\\', "\\\\").replace('\'', "\\'");
        const bool needsQuotes =
            value.isEmpty() || std::ranges::any_of(value, [](QChar each) { return each.isSpace(); });
        pairs.append(QString(needsQuotes ? "%1='%2'" : "%1=%2").arg(name, escaped));
    }
    return pairs.join(' ');
}

} // namespace Tusk
