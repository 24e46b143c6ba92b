#include "platform/account.h"
#include "tests/connect/fixtures.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

/// One table of cases, run through psql and through tuskscope-cli.
class PsqlOracleTest : public QObject
{
    Q_OBJECT

    SecureServer m_secure;
    TestServer m_standby{{.password = "secret"}}; // It has no TLS.
    ClosedPort m_closed;

    struct Case
    {
        QString arguments;
        QString outcome; ///< What the probe below returns, or "!" and a part of our error.
        QStringList variables;
        QString file;   ///< Its name under HOME, a line break, and its content.
        int since = 10; ///< The first version whose psql and server can do it.
    };
    QMap<QString, Case> m_cases;

    static constexpr auto Probe =
        "SELECT concat_ws(' ', current_user, nullif(current_database(), 'postgres'), "
        "CASE WHEN inet_client_addr() IS NULL THEN 'socket' WHEN ssl THEN 'tls' ELSE 'plain' END, "
        "CASE WHEN pg_is_in_recovery() THEN 'standby' END, nullif(current_setting('work_mem'), '4MB'), "
        "nullif(current_setting('TimeZone'), 'UTC'), nullif(left(current_setting('DateStyle'), 3), 'ISO')) "
        "FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

    QString expanded(QString text)
    {
        return text.replace("$AT", "host=localhost port=$PORT dbname=postgres")
            .replace("$SCRAM", "user=scram_user password=secret")
            .replace("$SUPER", "user=postgres password=secret dbname=postgres")
            .replace("$PORT", m_secure.port())
            .replace("$STANDBY", m_standby.config().keywords["port"])
            .replace("$CLOSED", m_closed.number())
            .replace("$ENCODED_DIR", QUrl::toPercentEncoding(m_secure.folder()))
            .replace("$DIR", m_secure.folder())
            .replace("$ME", Platform::userName())
            .replace("$HOME", QDir::homePath());
    }

    void add(const char *name, const Case &row)
    {
        m_cases[name] = row;
        QTest::newRow(name) << QString(name);
    }

    void addStrings()
    {
        add("keywords", {"$AT $SCRAM", "scram_user tls"});
        add("spaces around =", {"host = localhost  port= $PORT\ndbname =postgres $SCRAM", "scram_user tls"});
        add("quotes and escapes", {R"($AT user='o\'d d' password=p@ss:/%\ \\ dbname='é b')", "o'd d é b tls"});
        add("last duplicate wins", {"user=nowhere $AT $SCRAM", "scram_user tls"});
        add("unclosed quote", {"$AT user='x", "!no closing quote"});
        add("word without =", {"$AT scram_user", "!no \"=\""});
        add("unknown keyword", {"$AT $SCRAM sslmod=require", "!\"sslmod\" is unknown"});
        add("bad sslmode", {"$AT $SCRAM sslmode=Require", "!not a value of sslmode"});
        add("bad port", {"host=localhost port=70000", "!not a number from 1 to 65535"});
        add("bad timeout", {"$AT $SCRAM connect_timeout=soon", "!whole number", {}, {}, 12});
        add("URI", {"postgresql://scram_user:secret@localhost:$PORT/postgres", "scram_user tls"});
        add("short scheme", {"postgres://trust_user@127.0.0.1:$PORT/postgres?sslmode=disable", "trust_user plain"});
        add("percent-encoding",
            {"postgresql://o%27d%20d:p%40ss%3A%2F%25%20%5C@localhost:$PORT/%C3%A9%20b", "o'd d é b tls"});
        add("bad percent", {"postgresql://a:b%zz@localhost:$PORT/postgres", "!%25"});
        add("zero byte", {"postgresql://a%00@localhost:$PORT/postgres", "!%25"});
        add("query wins over authority",
            {"postgresql://nowhere@localhost:$CLOSED/x?user=trust_user&port=$PORT&dbname=postgres", "trust_user tls"});
        add("ssl=true", {"postgresql://plain_only:secret@localhost:$PORT/postgres?ssl=true", "!pg_hba.conf"});
        add("query without value", {"postgresql://trust_user@localhost:$PORT/postgres?sslmode", "!name=value"});
        add("IPv6", {"postgresql://trust_user@[::1]:$PORT/postgres", "trust_user tls"});
        add("broken IPv6", {"postgresql://trust_user@[::1:$PORT/postgres", "!IPv6"});
        add("socket in a URI", {"postgresql://$ENCODED_DIR:$PORT/postgres", "$ME socket"});
        add("socket in a query", {"postgresql:///postgres?host=$DIR&port=$PORT", "$ME socket"});
        add("options", {"$AT $SCRAM options='-c work_mem=7MB'", "scram_user tls 7MB"});
        add("keepalives",
            {"$AT $SCRAM keepalives=1 keepalives_idle=9 keepalives_interval=2 keepalives_count=2", "scram_user tls"});
        add("database defaults to the user",
            {"host=localhost port=$PORT $SCRAM", "!database \"scram_user\" does not exist"});
    }

    void addPrecedence()
    {
        const QStringList all = {"PGHOST=localhost", "PGPORT=$PORT", "PGUSER=scram_user", "PGPASSWORD=secret",
                                 "PGDATABASE=postgres"};
        const QString service =
            ".pg_service.conf\n# a comment\n\n[other]\nuser=nowhere\n[shop]\nhost=localhost\nport=$PORT\n"
            "dbname=postgres\n  user=trust_user\nuser=nowhere\n[last]\nsslmode=nonsense\n";
        add("variables", {"", "scram_user tls", all});
        add("PGSSLMODE and PGOPTIONS",
            {"", "scram_user plain 9MB", all + QStringList{"PGSSLMODE=disable", "PGOPTIONS=-c work_mem=9MB"}});
        add("PGTZ and PGDATESTYLE",
            {"", "scram_user tls Asia/Tokyo SQL", all + QStringList{"PGTZ=Asia/Tokyo", "PGDATESTYLE=SQL, DMY"}});
        add("PGTZ over PGOPTIONS", {"", "scram_user tls Asia/Tokyo",
                                    all + QStringList{"PGTZ=Asia/Tokyo", "PGOPTIONS=-c timezone=Europe/Oslo"}});
        add("PGTZ=default", {"", "scram_user tls", all + QStringList{"PGTZ=Default"}});
        add("PGREQUIRESSL", {"user=plain_only", "!pg_hba.conf", all + QStringList{"PGREQUIRESSL=1"}});
        add("string over variables", {"user=md5_user", "md5_user tls", all});
        add("a bare name", {"é b", "scram_user é b tls", all});
        add("flags over variables", {"postgres|-U|md5_user|-h|127.0.0.1", "md5_user tls", all});
        add("string over flags", {"user=clear_user|-U|md5_user", "clear_user tls", all});
        add("service", {"service=shop", "trust_user tls", {}, service});
        add("PGSERVICE over variables", {"", "trust_user tls", all + QStringList{"PGSERVICE=shop"}, service});
        add("string over service", {"service=shop $SCRAM", "scram_user tls", {}, service});
        add("service with CRLF", {"service=shop",
                                  "trust_user tls",
                                  {},
                                  QString(service).replace("\n", "\r\n").replace("conf\r", "conf"),
                                  14});
        add("PGSERVICEFILE", {"service=shop",
                              "trust_user tls",
                              {"PGSERVICEFILE=$HOME/elsewhere"},
                              QString(service).replace(".pg_service.conf", "elsewhere")});
        add("system service file", {"service=shop",
                                    "trust_user tls",
                                    {},
                                    QString(service).replace(".pg_service.conf", "etc/pg_service.conf")});
        add("unknown service", {"service=none port=$CLOSED", "!\"none\" was not found", {}, service});
        add("spaces in a service", {"service=a $AT", "!line 2", {}, ".pg_service.conf\n[a]\nuser = trust_user\n"});
        add("nested service", {"service=a $AT", "!cannot name another", {}, ".pg_service.conf\n[a]\nservice=b\n"});
    }

    void addPasswordFiles()
    {
        const QString asker = "$AT user=scram_user";
        add("no password", {asker, "!none was given"});
        add("pgpass", {asker,
                       "scram_user tls",
                       {},
                       ".pgpass\n# note\n\nother:*:*:*:no\nlocalhost:$PORT:postgres:scram_user:secret\n"});
        add("pgpass with CRLF", {asker, "scram_user tls", {}, ".pgpass\n*:*:*:*:secret\r\n"});
        add("pgpass escapes", {R"($AT user='o\'d d')", "o'd d tls", {}, ".pgpass\n*:*:*:o'd d:p@ss\\:/% \\\\:rest\n"});
        add("first pgpass line wins",
            {asker, "!The password came from $HOME/.pgpass", {}, ".pgpass\n*:*:*:*:no\n*:*:*:*:secret\n"});
        add("pgpass keeps a trailing space",
            {asker, "!password authentication failed", {}, ".pgpass\n*:*:*:*:secret \n"});
        add("pgpass wildcard is a whole field", {asker, "!none was given", {}, ".pgpass\nlocal*:*:*:*:secret\n"});
        add("pgpass address is not its name",
            {asker + " host=127.0.0.1", "!none was given", {}, ".pgpass\nlocalhost:*:*:*:secret\n"});
        add("PGPASSFILE", {asker, "scram_user tls", {"PGPASSFILE=$HOME/elsewhere"}, "elsewhere\n*:*:*:*:secret\n"});
        add("PGPASSWORD over pgpass", {asker, "scram_user tls", {"PGPASSWORD=secret"}, ".pgpass\n*:*:*:*:no\n"});
        add("pgpass that others can read", {asker + " passfile=$DIR/shared.pgpass", "!others can read it"});
        add("pgpass for each host", {"host=127.0.0.1,localhost port=$CLOSED,$PORT dbname=postgres user=scram_user",
                                     "scram_user tls",
                                     {},
                                     ".pgpass\n127.0.0.1:*:*:*:no\nlocalhost:*:*:*:secret\n"});
    }

    void addHosts()
    {
        const QString both = "host=127.0.0.1,127.0.0.1 $SUPER ";
        add("refused", {"host=127.0.0.1 port=$CLOSED", "!refused"});
        add("no socket", {"host=$DIR port=$CLOSED", "!Cannot connect to the socket"});
        add("hostaddr alone", {"hostaddr=127.0.0.1 port=$PORT dbname=postgres $SCRAM", "scram_user tls"});
        add("hostaddr that is a name", {"hostaddr=localhost port=$PORT", "!numeric address"});
        add("next host", {"postgresql://trust_user@127.0.0.1:$CLOSED,localhost:$PORT/postgres", "trust_user tls"});
        add("ports do not match hosts", {both + "port=$PORT,$PORT,$PORT", "!3 ports for 2 hosts"});
        add("a wrong password stops the search",
            {both + "port=$STANDBY,$PORT $SCRAM", "!password authentication failed"});
        add("any", {both + "port=$STANDBY,$PORT", "postgres plain standby"});
        add("read-write", {both + "port=$STANDBY,$PORT target_session_attrs=read-write", "postgres tls"});
        add("primary", {both + "port=$STANDBY,$PORT target_session_attrs=primary", "postgres tls", {}, {}, 14});
        add("read-only",
            {both + "port=$PORT,$STANDBY target_session_attrs=read-only", "postgres plain standby", {}, {}, 14});
        add("standby",
            {both + "port=$PORT,$STANDBY target_session_attrs=standby", "postgres plain standby", {}, {}, 14});
        add("no standby", {both + "port=$PORT target_session_attrs=standby", "!wants standby", {}, {}, 14});
        add("prefer-standby",
            {both + "port=$PORT,$STANDBY target_session_attrs=prefer-standby", "postgres plain standby", {}, {}, 14});
        add("prefer-standby with none",
            {both + "port=$CLOSED,$PORT target_session_attrs=prefer-standby", "postgres tls", {}, {}, 14});
        add("requirepeer", {"host=$DIR port=$PORT dbname=postgres requirepeer=somebody-else", "!requirepeer"});
    }

    void addTls()
    {
        const QString trusting = "$AT $SCRAM sslrootcert=$DIR/ca.crt ";
        const QString doubting = "$AT $SCRAM sslrootcert=$DIR/other-ca.crt ";
        const QString noTls = "host=127.0.0.1 port=$STANDBY $SUPER ";
        add("disable", {"$AT $SCRAM sslmode=disable", "scram_user plain"});
        add("disable, TLS only", {"$AT $SCRAM user=tls_only sslmode=disable", "!needs a line"});
        add("allow", {"$AT $SCRAM sslmode=allow", "scram_user plain"});
        add("allow, TLS only", {"$AT $SCRAM user=tls_only sslmode=allow", "tls_only tls"});
        add("prefer, plain only", {"$AT $SCRAM user=plain_only", "plain_only plain"});
        add("prefer, untrusted", {doubting, "scram_user plain"});
        add("prefer, no line", {"$AT $SCRAM user=nowhere", "!needs a line"});
        add("require", {"$AT $SCRAM sslmode=require", "scram_user tls"});
        add("require, plain only", {"$AT $SCRAM user=plain_only sslmode=require", "!needs a line"});
        add("require, no TLS", {noTls + "sslmode=require", "!does not offer TLS"});
        add("require, untrusted", {doubting + "sslmode=require", "!is not trusted"});
        add("require, on a socket",
            {"host=$DIR port=$PORT dbname=postgres $SCRAM sslmode=require", "scram_user socket"});
        add("verify-ca", {trusting + "sslmode=verify-ca host=127.0.0.1", "scram_user tls"});
        add("verify-ca, untrusted", {doubting + "sslmode=verify-ca", "!is not trusted"});
        add("verify-ca, no root", {"$AT $SCRAM sslmode=verify-ca", "!root.crt does not exist"});
        add("verify-ca, revoked", {trusting + "sslmode=verify-ca sslcrl=$DIR/revoked.crl", "!revoked"});
        add("verify-full", {trusting + "sslmode=verify-full", "scram_user tls"});
        add("verify-full, by address", {trusting + "sslmode=verify-full host=127.0.0.1", "!does not match 127.0.0.1"});
        const QString named = trusting + "sslmode=verify-full hostaddr=127.0.0.1 host=";
        add("wildcard", {named + "One.DB.test", "scram_user tls"});
        add("wildcard is one label", {named + "a.b.db.test", "!does not match"});
        add("common name beside other names", {named + "ignored.test", "!does not match"});
        add("system roots", {"$AT $SCRAM sslrootcert=system", "scram_user tls", {"SSL_CERT_FILE=$DIR/ca.crt"}, {}, 16});
        add("system roots, untrusted", {"$AT $SCRAM sslrootcert=system", "!is not trusted", {}, {}, 16});
        add("system roots, weak mode",
            {"$AT $SCRAM sslrootcert=system sslmode=require", "!needs sslmode=verify-full", {}, {}, 16});
        add("direct", {"$AT $SCRAM sslnegotiation=direct sslmode=require", "scram_user tls", {}, {}, 17});
        add("direct, weak mode", {"$AT $SCRAM sslnegotiation=direct", "!needs sslmode=require", {}, {}, 17});
        add("direct, no TLS", {noTls + "sslnegotiation=direct sslmode=require", "!needs PostgreSQL 17", {}, {}, 17});
    }

    void addAuthentication()
    {
        const QString certified = "$AT user=cert_user sslmode=require sslcert=$DIR/client.crt ";
        add("cleartext", {"$AT user=clear_user password=secret", "clear_user tls"});
        add("md5", {"$AT user=md5_user password=secret", "md5_user tls"});
        add("wrong password", {"$AT user=md5_user password=no", "!Check the user name and the password"});
        add("SASLprep", {"$AT user=prepared password=I\u00adX\u00a0\u00aa", "prepared tls"});
        add("beyond SASLprep", {"$AT user=unprepared password=\u00aa\U0001F418", "unprepared tls"});
        add("client certificate", {certified + "sslkey=$DIR/client.key", "cert_user tls"});
        add("no client certificate", {"$AT user=cert_user sslmode=require", "!client certificate"});
        add("key that others can read", {certified + "sslkey=$DIR/shared.key", "!chmod 600"});
        add("encrypted key",
            {certified + "sslkey=$DIR/locked.key sslpassword='open sesame'", "cert_user tls", {}, {}, 13});
        add("wrong passphrase", {certified + "sslkey=$DIR/locked.key sslpassword=no", "!sslpassword", {}, {}, 13});
        add("binding", {"$AT $SCRAM channel_binding=require", "scram_user tls", {}, {}, 13});
        add("binding off", {"$AT $SCRAM channel_binding=disable", "scram_user tls", {}, {}, 13});
        add("binding without TLS",
            {"$AT $SCRAM channel_binding=require sslmode=disable", "!channel_binding=require", {}, {}, 13});
        add("binding with md5",
            {"$AT $SCRAM user=md5_user channel_binding=require", "!channel_binding=require", {}, {}, 13});
        add("binding with trust",
            {"$AT user=trust_user channel_binding=require", "!channel_binding=require", {}, {}, 13});
        add("require_auth met", {"$AT $SCRAM require_auth=md5,scram-sha-256", "scram_user tls", {}, {}, 16});
        add("require_auth unmet",
            {"$AT $SCRAM user=clear_user require_auth=scram-sha-256", "!does not allow", {}, {}, 16});
        add("require_auth with trust", {"$AT user=trust_user require_auth=md5", "!does not allow", {}, {}, 16});
        add("require_auth negated",
            {"$AT $SCRAM user=md5_user require_auth=!md5,!password", "!does not allow", {}, {}, 16});
        add("require_auth negated, trust", {"$AT user=trust_user require_auth=!md5", "trust_user tls", {}, {}, 16});
        add("require_auth mixed", {"$AT $SCRAM require_auth=!md5,password", "!cannot mix", {}, {}, 16});
        add("protocol 3.2", {"$AT $SCRAM min_protocol_version=3.2", "scram_user tls", {}, {}, 18});
    }

private Q_SLOTS:
    void initTestCase()
    {
        TestServer &server = m_secure.server();
        server.sql("CREATE ROLE \"o'd d\" LOGIN PASSWORD 'p@ss:/% \\'; CREATE ROLE prepared LOGIN PASSWORD 'IX a';"
                   "CREATE ROLE unprepared LOGIN PASSWORD '\u00aa\U0001F418'");
        server.sql("CREATE DATABASE \"é b\"");
        server.sql("ALTER ROLE postgres PASSWORD 'secret'");
        const QString shared = writePrivateFile(m_secure.folder() + "/shared.pgpass", "*:*:*:*:secret\n");
        QFile::setPermissions(shared, QFile::ReadOwner | QFile::ReadGroup);

        QFile signal(m_standby.sandbox().dataFolder() +
                     (m_standby.version() < 12 ? "/recovery.conf" : "/standby.signal"));
        QVERIFY(signal.open(QFile::WriteOnly));
        signal.write("standby_mode = on\n");
        signal.close();
        if (const auto account = Platform::unprivilegedAccount())
            Platform::giveTo(*account, signal.fileName());
        m_standby.restart();
    }

    void agreesWithPsql_data()
    {
        QTest::addColumn<QString>("name");
        addStrings();
        addPrecedence();
        addPasswordFiles();
        addHosts();
        addTls();
        addAuthentication();
    }

    void agreesWithPsql()
    {
        QFETCH(QString, name);
        const Case row = m_cases[name];
        if (m_standby.version() < row.since)
            QSKIP("Needs a newer PostgreSQL");
        if (name == "IPv6" && !QTcpSocket().bind(QHostAddress::LocalHostIPv6))
            QSKIP("This machine has no IPv6 loopback");

        // Before 15, libpq finds the home folder in the account's entry and not in HOME.
        QStringList assignments = {"PGSYSCONFDIR=$HOME/etc", "PGGSSENCMODE=disable"};
        const QString fileName = row.file.section('\n', 0, 0);
        if (m_standby.version() < 15 && !row.variables.join(' ').contains("FILE=")) {
            assignments.append("PGPASSFILE=$HOME/.pgpass");
            if (fileName == ".pg_service.conf")
                assignments.append("PGSERVICEFILE=$HOME/.pg_service.conf");
        }
        const ScopedVariables variables(expanded((assignments + row.variables).join('\n')).split('\n'));
        QFile file(fileName.isEmpty() ? QString()
                                      : writePrivateFile(QDir::home().filePath(fileName),
                                                         expanded(row.file.section('\n', 1)).toUtf8()));
        const auto removeFile = qScopeGuard([&] { return !fileName.isEmpty() && file.remove(); });

        QStringList arguments = {"-w", "-c", Probe};
        if (!row.arguments.isEmpty())
            arguments += ("-d|" + expanded(row.arguments)).split('|');
        Program psql(arguments + QStringList{"-XAt"}, m_standby.sandbox().installation().program("psql"));
        Program ours(QStringList{"query", "--format", "csv"} + arguments);
        const QString outcome = expanded(row.outcome);
        const bool connects = !outcome.startsWith('!');
        QVERIFY2((psql.finish() == 0) == connects, qPrintable("psql: " + psql.output() + psql.errors()));
        QVERIFY2(ours.finish() == (connects ? 0 : 1), qPrintable(ours.output() + ours.errors()));
        if (connects) {
            QCOMPARE(QString(psql.output()).trimmed(), outcome);
            QCOMPARE(QString(ours.output()).trimmed().section('\n', -1), outcome);
        } else {
            VERIFY_CONTAINS(ours.errors(), outcome.mid(1));
            QVERIFY(!ours.errors().contains("secret"));
        }
    }
};

TUSK_TEST(PsqlOracleTest)

} // namespace Tusk::Testing

#include "psql_oracle_test.moc"
