#include "protocol/client/connector.h"

#include "protocol/auth/authenticator.h"
#include "protocol/base/quoting.h"
#include "protocol/client/keywords.h"

#include <QHostInfo>

namespace Tusk {
namespace {

const char *const ReadOnlySetting = "default_transaction_read_only";

std::chrono::seconds connectTimeout(const ConnectionConfig &config)
{
    return std::chrono::seconds(config.value("connect_timeout", config.sshDestination.isEmpty() ? "15" : "60").toInt());
}

Context withConnectTimeout(const Context &context, const ConnectionConfig &config)
{
    return connectTimeout(config) > 0s ? context.within(connectTimeout(config)) : context;
}

/// An empty address leaves the host to the transport: a socket folder, or a name that the SSH server looks up.
Result<QStringList> addressesOf(const ConnectionConfig &config, const Context &context)
{
    const QString host = config.host();
    if (!config.value("hostaddr").isEmpty() || !config.sshDestination.isEmpty() || host.startsWith('/') ||
        host.startsWith('@') || !QHostAddress(host).isNull())
        return QStringList{config.value("hostaddr")};

    std::optional<QHostInfo> found;
    QObject receiver;
    QHostInfo::lookupHost(host, &receiver, [&found](const QHostInfo &info) { found = info; });
    TUSK_CHECK(waitUntil([&found] { return found.has_value(); }, context));
    QStringList addresses;
    for (const QHostAddress &address : found.value_or(QHostInfo()).addresses())
        addresses.append(address.toString());
    if (addresses.isEmpty())
        return fail(Error::Kind::Connection, tr("The host \"%1\" was not found.").arg(host),
                    tr("Check its spelling, and whether it needs a VPN or an SSH tunnel."));
    return addresses;
}

Error notPostgres(const ConnectionConfig &config)
{
    return {.kind = Error::Kind::Protocol,
            .message = tr("What answers at %1 is not PostgreSQL.").arg(config.label()),
            .hint = tr("Check the port.")};
}

bool isPoolerRefusal(const Error &error)
{
    return error.sqlState() == "08P01" && error.message.contains("unsupported startup parameter");
}

} // namespace

Error needsDirectConnection(const QString &feature)
{
    return {.kind = Error::Kind::Refused,
            .message =
                tr("%1 needs a direct connection, and this one goes through a pooler such as PgBouncer.").arg(feature),
            .hint = tr("Connect to PostgreSQL's own host and port.")};
}

Status Connector::connect()
{
    TUSK_TRY(checked, checkKeywords(m_connection.m_requested));
    TUSK_TRY(hosts, checked.eachHost());
    const QString attributes = checked.value("target_session_attrs", "any");
    const QStringList passes = attributes == "prefer-standby" ? QStringList{"standby", "any"} : QStringList{attributes};

    Error last;
    QStringList causes;
    for (const QString &wanted : passes) {
        for (const ConnectionConfig &host : hosts) {
            m_connection.m_config = host;
            const Status connected = connectToHost(wanted);
            if (connected)
                return {};
            if (m_connection.m_transport)
                m_connection.m_transport->close();
            last = explained(connected.error());
            if (!m_mayTryOthers || !m_outer.check())
                return fail(last);
            causes.append(last.message);
        }
    }
    causes.removeDuplicates();
    last.message = causes.join('\n');
    return fail(last);
}

Status Connector::connectToHost(const QString &wanted)
{
    m_password.reset();
    m_mayTryOthers = true;
    TUSK_TRY(addresses, addressesOf(config(), withConnectTimeout(m_outer, config())));
    Status connected;
    for (const QString &address : addresses) {
        m_context = withConnectTimeout(m_outer, config());
        m_connection.m_isPooled.reset();
        connected = connectToAddress(address);
        if (!connected && std::exchange(m_wasPasswordSlow, false) && !wantsPassword(connected.error()))
            connected = connectToAddress(address); // The server may have given up waiting for it.
        if (!connected && isPoolerRefusal(connected.error()) && !config().settings.contains("replication")) {
            m_connection.m_isPooled = true;
            connected = connectToAddress(address);
        }
        if (connected) {
            // Converting from SQL_ASCII means validating, and one stray byte would end the query or stream.
            if (m_connection.parameter("server_encoding") == "SQL_ASCII")
                TUSK_CHECK(m_connection.execute("SET client_encoding = 'SQL_ASCII'", m_context));
            TUSK_CHECK(checkSessionKind(wanted));
            return carrySettings();
        }
        if (!m_mayTryOthers)
            break;
    }
    return connected;
}

Status Connector::connectToAddress(const QString &address)
{
    const QString mode = config().value("sslmode", "prefer");
    const bool beginsWithTls = mode != "disable" && mode != "allow";
    Status connected = attempt(address, beginsWithTls);
    if (!connected && m_mayChangeTls && (mode == "prefer" || mode == "allow")) {
        const Status second = attempt(address, !beginsWithTls);
        // When pg_hba.conf has no line for the second way, the first failure is the one that matters.
        if (second || second.error().sqlState() != "28000")
            connected = second;
    }
    if (!connected && (connected.error().kind == Error::Kind::TimedOut || connected.error().sqlState() == "57P03"))
        m_mayTryOthers = true;
    return connected;
}

Status Connector::attempt(const QString &address, bool wantsTls)
{
    m_mayChangeTls = false;
    m_mayTryOthers = true;
    TUSK_TRY(transport, Transport::open(config(), address, m_context));
    m_connection.m_transport = std::move(transport);
    Transport &link = *m_connection.m_transport;
    // A tunnel fails to connect only after it has started.
    const auto noteFailure = [&](const Error &error) {
        m_mayTryOthers = error.kind == Error::Kind::Connection;
        return error;
    };

    const QString mode = config().value("sslmode", "prefer");
    bool isOnlyWay = link.security().route == LinkSecurity::Route::UnixSocket;
    if (wantsTls && !isOnlyWay) {
        const Result<bool> isEncrypted = link.startTls(config(), m_context).transform_error(noteFailure);
        if (!isEncrypted) {
            const Error::Kind kind = isEncrypted.error().kind;
            m_mayChangeTls = kind == Error::Kind::File || isEncrypted.error().reason == Error::Reason::TlsHandshake;
            return fail(kind == Error::Kind::Protocol ? notPostgres(config()) : isEncrypted.error());
        }
        isOnlyWay = !*isEncrypted;
        if (isOnlyWay && mode != "prefer" && mode != "allow") {
            m_mayTryOthers = false;
            return fail(Error::Kind::Refused,
                        tr("%1 does not offer TLS, and sslmode=%2 needs it.").arg(config().host(), mode),
                        tr("Turn on ssl on the server, or reach it through an SSH tunnel."));
        }
    }
    const Status started = startUp().transform_error(noteFailure);
    // Unlike libpq, never repeat a rejected password without encryption.
    m_mayChangeTls = !started && !isOnlyWay && started.error().kind == Error::Kind::Server &&
                     !isPoolerRefusal(started.error()) && !(wantsTls && wantsPassword(started.error()));
    return started;
}

QMap<QString, QString> Connector::startupParameters() const
{
    QMap<QString, QString> parameters = {{"user", config().user()},
                                         {"database", config().database()},
                                         {"application_name", config().value("application_name", "tuskscope")},
                                         {"client_encoding", "UTF8"}};
    if (!config().value("options").isEmpty())
        parameters.insert("options", config().value("options"));
    if (m_connection.m_isPooled.value_or(false))
        return parameters;
    parameters.insert(config().settings);
    if (config().readOnly)
        parameters.insert(ReadOnlySetting, "on");
    return parameters;
}

Status Connector::startUp()
{
    using namespace Backend;
    Transport &link = *m_connection.m_transport;
    LinkSecurity &security = m_connection.m_security = link.security();
    const bool wantsNewest =
        config().value("max_protocol_version", config().value("min_protocol_version", "3.0")) != "3.0";
    security.protocolVersion = wantsNewest ? Frontend::Protocol32 : Frontend::Protocol30;
    m_connection.m_parameters.clear();
    m_connection.m_preamble.clear();
    m_connection.m_transactionState = TransactionState::Idle;
    link.setMessageLimit(64 << 10);
    link.send(Frontend::startup(startupParameters(), security.protocolVersion));

    Authenticator authenticator({.user = config().user(),
                                 .password = [this] { return password(); },
                                 .requireAuth = config().value("require_auth"),
                                 .channelBinding = config().value("channel_binding", "prefer"),
                                 .certificate = security.certificate});
    bool hasNegotiated = false;
    for (bool first = true;; first = false) {
        const Result<Frame> frame = m_connection.receive(m_context);
        if (first && !frame && frame.error().kind == Error::Kind::Protocol)
            return fail(notPostgres(config()));
        TUSK_CHECK(frame);
        if (frame->tag == AuthenticationTag) {
            TUSK_TRY(request, parseAuthentication(frame->body));
            TUSK_TRY(response, authenticator.respond(request));
            link.send(response);
        } else if (frame->tag == NegotiateProtocolVersionTag && !std::exchange(hasNegotiated, true)) {
            TUSK_CHECK(negotiate(frame->body));
        } else if (frame->tag == BackendKeyDataTag) {
            TUSK_TRY(key, parseBackendKeyData(frame->body));
            m_connection.m_key = key;
        } else if (frame->tag == ErrorResponseTag) {
            TUSK_TRY(message, parseServerMessage(frame->body));
            return fail(Error::fromServer(message));
        } else if (frame->tag == ReadyForQueryTag && authenticator.isDone()) {
            security.authentication = authenticator.method();
            link.setMessageLimit(FrameBuffer::MaxMessageSize);
            return {};
        } else {
            return fail(unexpectedMessage(frame->tag, tr("start-up")));
        }
    }
}

Status Connector::negotiate(std::string_view body)
{
    TUSK_TRY(offer, Backend::parseNegotiateProtocolVersion(body));
    if (offer.version != Frontend::Protocol30 || config().value("min_protocol_version", "3.0") != "3.0")
        return fail(Error::Kind::Refused,
                    tr("The server speaks protocol %1.%2, which min_protocol_version does not allow.")
                        .arg(offer.version >> 16)
                        .arg(offer.version & 0xffff),
                    tr("Protocol 3.2 needs PostgreSQL 18."));
    m_connection.m_security.protocolVersion = offer.version;
    return {};
}

Result<QString> Connector::password()
{
    if (!m_password) {
        // The time that a person or a command takes is not the server's.
        const QDeadlineTimer prompt(1s);
        TUSK_TRY(found, findPassword(config(), m_outer));
        m_wasPasswordSlow = prompt.hasExpired();
        m_password = found;
        m_context = withConnectTimeout(m_outer, config());
    }
    return m_password->text;
}

Status Connector::carrySettings()
{
    if (config().settings.contains("replication"))
        return {};
    QStringList preamble;
    if (config().readOnly) {
        // A pooler can be told to drop start-up parameters silently, and servers before 14 do not report this one.
        QString setting = m_connection.parameter(ReadOnlySetting);
        if (setting.isEmpty()) {
            TUSK_TRY(row, m_connection.queryRow(QString("SHOW ") + ReadOnlySetting, m_context));
            setting = row.text(ReadOnlySetting);
        }
        if (setting != "on")
            m_connection.m_isPooled = true;
        if (m_connection.m_isPooled.value_or(false))
            preamble.append("SET TRANSACTION READ ONLY");
    }
    if (m_connection.m_isPooled.value_or(false)) {
        for (const auto &[name, value] : config().settings.asKeyValueRange()) {
            // One quoted string would be one schema.
            preamble.append(QString("SET LOCAL %1 = %2")
                                .arg(quoteIdentifier(name),
                                     name == "search_path" && !value.isEmpty() ? value : quoteLiteral(value)));
        }
    }
    m_connection.m_preamble = preamble;
    return {};
}

Status Connector::checkSessionKind(const QString &wanted)
{
    m_mayTryOthers = true;
    if (wanted == "any")
        return {};
    TUSK_TRY(row, m_connection.queryRow("SELECT pg_catalog.pg_is_in_recovery() AS standby, "
                                        "pg_catalog.current_setting('transaction_read_only')::bool AS read_only",
                                        m_context));
    const bool isStandby = row.isTrue("standby");
    const bool isReadOnly =
        config().readOnly ? isStandby : row.isTrue("read_only"); // Our own setting hides the server's.
    const QString kind =
        wanted.startsWith("read") ? (isReadOnly ? "read-only" : "read-write") : (isStandby ? "standby" : "primary");
    if (kind == wanted)
        return {};
    m_connection.m_transport->send(Frontend::terminate());
    return fail(Error::Kind::Connection,
                tr("%1 is %2, and target_session_attrs wants %3.").arg(config().label(), kind, wanted),
                tr("Check the list of hosts."));
}

Error Connector::explained(Error error) const
{
    if (error.kind == Error::Kind::TimedOut) {
        error.message = tr("Connecting to %1 timed out.").arg(config().label());
        error.hint =
            tr("A firewall may be dropping the packets. Check the host, and whether it needs a VPN or an SSH tunnel.");
    } else if (isPoolerRefusal(error) && config().settings.contains("replication")) {
        return needsDirectConnection(tr("Streaming changes"));
    } else if (isPoolerRefusal(error)) {
        error.hint =
            tr("This is a pooler such as PgBouncer. Remove that parameter, or connect to PostgreSQL directly.");
    } else if (error.kind != Error::Kind::Server || !error.hint.isEmpty()) {
        return error;
    } else if (wantsPassword(error)) {
        error.hint = m_password && !m_password->origin.isEmpty()
                         ? tr("The password came from %1.").arg(m_password->origin)
                         : tr("Check the user name and the password.");
    } else if (error.sqlState() == "28000" && error.message.contains("pg_hba.conf")) {
        error.hint = tr("The server's pg_hba.conf needs a line for this address, user, database and encryption, and "
                        "then a reload.");
    } else if (error.sqlState() == "3D000") {
        error.hint = tr("Check the database's name. If none is given, the user's name is used.");
    }
    return error;
}

} // namespace Tusk
