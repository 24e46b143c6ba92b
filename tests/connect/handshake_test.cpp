#include "protocol/auth/authenticator.h"
#include "protocol/base/text.h"
#include "protocol/wire/frontend.h"
#include "tests/connect/fixtures.h"
#include "tests/support/fault_proxy.h"

#include <QTcpServer>

namespace Tusk::Testing {

/// What psql cannot be the oracle for: published vectors, the bytes on the wire, and servers that misbehave.
class HandshakeTest : public QObject
{
    Q_OBJECT

    SecureServer m_secure;

    /// Relays to the server, and keeps what each connection sent.
    struct Recorder : QTcpServer
    {
        explicit Recorder(quint16 target)
        {
            listen(QHostAddress::LocalHost);
            connect(this, &QTcpServer::newConnection, [this, target] {
                QTcpSocket *client = nextPendingConnection();
                auto *server = new QTcpSocket(client);
                server->connectToHost(QHostAddress::LocalHost, target);
                connect(client, &QTcpSocket::readyRead, server, [this, client, server, index = sent.size()] {
                    sent[index] += client->peek(client->bytesAvailable());
                    server->write(client->readAll());
                });
                connect(server, &QTcpSocket::readyRead, client, [client, server] { client->write(server->readAll()); });
                connect(server, &QTcpSocket::disconnected, client, &QTcpSocket::disconnectFromHost);
                sent.emplace_back();
            });
        }

        QByteArrayList sent;
    };

    ConnectionConfig through(const QTcpServer &listener, QMap<QString, QString> keywords = {}) const
    {
        keywords["port"] = QString::number(listener.serverPort());
        return m_secure.config("scram_user", keywords);
    }

    static Authenticator authenticator()
    {
        return Authenticator({.user = "a", .password = [] { return Result<QString>("pencil"); }});
    }

private Q_SLOTS:
    void matchesTheExchangeOfRfc7677()
    {
        ScramClient client("pencil", ScramClient::Binding::none(), "rOprNGfwEbeRWgbNEkqO", "user");
        QCOMPARE(client.firstMessage(), "n,,n=user,r=rOprNGfwEbeRWgbNEkqO");
        QCOMPARE(must(client.finalMessage(
                     "r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096")),
                 "c=biws,r=rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0,p=dHzbZapWIk4jUhN+"
                 "Ute9ytag9zjfMHgsqmmiz7AndVQ=");
        QVERIFY(!client.verify("v=7rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4="));
        QVERIFY(client.verify("v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4="));
    }

    void matchesTheExamplesOfRfc4013()
    {
        QCOMPARE(saslPrepare("I\u00adX"), "IX");
        QCOMPARE(saslPrepare("USER"), "USER");
        QCOMPARE(saslPrepare("\u00aa"), "a");
        QCOMPARE(saslPrepare("\u2168"), "IX");
        for (const QString &prohibited : {QString("\u00aa\a"), QString("\u0627\u00b9")})
            QCOMPARE(saslPrepare(prohibited), prohibited.toUtf8());
    }

    void refusesAWrongServerSignature()
    {
        FaultProxy proxy(m_secure.server());
        proxy.set({.alter = [](QByteArray &bytes) {
            if (const qsizetype at = bytes.indexOf(QByteArray("\0\0\0\x0cv=", 6)); at >= 0)
                bytes[at + 6] = bytes[at + 6] == 'A' ? 'B' : 'A';
        }});
        ConnectionConfig config = proxy.config();
        config.keywords["sslmode"] = "disable";
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "SCRAM signature is wrong");
    }

    void refusesAServerThatLeavesScramHalfway()
    {
        using Request = Backend::Authentication;
        for (const Request::Code next : {Request::Ok, Request::Cleartext}) {
            Authenticator client = authenticator();
            must(client.respond({Request::Sasl, "SCRAM-SHA-256"}));
            QVERIFY(!client.respond({next}));
        }
    }

    void namesUnsupportedMethods()
    {
        using Request = Backend::Authentication;
        VERIFY_CONTAINS(errorText(Connection::open(m_secure.config("gss_user"), {})),
                        "GSSAPI (Kerberos) authentication, which Tuskscope does not");
        VERIFY_CONTAINS(errorText(authenticator().respond({Request::Sspi})), "SSPI");
        VERIFY_CONTAINS(errorText(authenticator().respond({Request::Sasl, "OAUTHBEARER"})), "OAuth");
        VERIFY_CONTAINS(errorText(Connection::open(m_secure.config("scram_user", {{"gssencmode", "require"}}), {})),
                        "GSSAPI encryption");
        VERIFY_CONTAINS(errorText(Connection::open(m_secure.config("scram_user", {{"oauth_issuer", "x"}}), {})),
                        "OAuth");
    }

    void refusesBytesBeforeTheHandshake()
    {
        QTcpServer mock;
        QVERIFY(mock.listen(QHostAddress::LocalHost));
        int connections = 0;
        connect(&mock, &QTcpServer::newConnection, [&] {
            ++connections;
            mock.nextPendingConnection()->write(QByteArray("SR\0\0\0\x08\0\0\0\0", 10));
        });
        VERIFY_CONTAINS(errorText(Connection::open(through(mock), {})), "Unencrypted bytes");
        QCOMPARE(connections, 1);
    }

    void sendsTheHostNameUnlessToldNotTo()
    {
        Recorder recorder(m_secure.port().toUShort());
        for (const char *sni : {"1", "0"})
            must(Connection::open(
                through(recorder, {{"host", "one.db.test"}, {"hostaddr", "127.0.0.1"}, {"sslsni", sni}}), {}));
        QVERIFY(recorder.sent.value(0).contains("one.db.test"));
        QVERIFY(!recorder.sent.value(1).contains("one.db.test"));
    }

    void neverRepeatsARejectedPasswordInTheClear()
    {
        Recorder recorder(m_secure.port().toUShort());
        QVERIFY(!Connection::open(through(recorder, {{"user", "clear_user"}, {"password", "mistyped"}}), {}));
        QVERIFY(!recorder.sent.join().contains("mistyped"));
    }

    void refusesAnEmptyRangeOfTlsVersions()
    {
        const auto openWith = [this](const char *oldest, const char *newest) {
            return Connection::open(m_secure.config("scram_user", {{"ssl_min_protocol_version", oldest},
                                                                   {"ssl_max_protocol_version", newest}}),
                                    {});
        };
        VERIFY_CONTAINS(errorText(openWith("", "TLSv1.1")), "is below ssl_min_protocol_version");
        VERIFY_CONTAINS(errorText(openWith("tlsv1.3", "TLSv1.2")), "is below ssl_min_protocol_version");
        must(openWith("tlsv1.2", "TLSv1.2"));
        must(openWith("", ""));
    }

    void cancelsOverTls_data()
    {
        QTest::addColumn<QString>("protocol");
        QTest::newRow("default") << "";
        QTest::newRow("3.2") << "3.2";
    }

    void cancelsOverTls()
    {
        QFETCH(QString, protocol);
        Recorder recorder(m_secure.port().toUShort());
        ConnectionConfig config = through(recorder);
        if (!protocol.isEmpty())
            config.keywords["max_protocol_version"] = protocol;
        const ConnectionPtr connection = must(Connection::open(config, {}));
        const bool isNewest = !protocol.isEmpty() && m_secure.server().version() >= 18;
        QCOMPARE(connection->security().protocolVersion, isNewest ? Frontend::Protocol32 : Frontend::Protocol30);

        const Context context;
        connection->onNotice = [&](const ServerMessage &) { context.token.cancel(); };
        QVERIFY(!connection->execute("DO $$ BEGIN RAISE NOTICE 'go'; PERFORM pg_sleep(600); END $$", context));
        must(connection->execute("SELECT 1", {}));
        QCOMPARE(recorder.sent.size(), 2);
        QVERIFY(recorder.sent[1].startsWith(Frontend::sslRequest()));
        QVERIFY(!recorder.sent[1].contains(Frontend::cancelRequest(connection->backendPid(), {}).mid(4)));
    }

    void carriesLargeMessagesOverTls()
    {
        const QString large(3'000'000, 'x');
        const ConnectionPtr connection = must(Connection::open(m_secure.config("tls_only"), {}));
        QCOMPARE(must(connection->query("SELECT $1::text AS t", {large}, {})).rows[0].text("t"), large);
    }

    void namesATimeOutAndMovesOn()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        ConnectionConfig config = through(silent, {{"connect_timeout", "1"}});
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "timed out.\nA firewall");

        config.keywords.insert({{"host", "127.0.0.1,127.0.0.1"},
                                {"port", config.keywords["port"] + ',' + m_secure.port()},
                                {"connect_timeout", "3"}});
        QCOMPARE(must(Connection::open(config, {}))->config().keywords["port"], m_secure.port());
    }

    void namesAHostThatIsNotFound()
    {
        // No name server is asked about a name with an empty label.
        VERIFY_CONTAINS(errorText(Connection::open(m_secure.config("a", {{"host", "no..such"}}), {})),
                        "\"no..such\" was not found");
    }

    void runsThePasswordCommandAtEachConnect()
    {
        const QString token = QDir::home().filePath("token");
        ConnectionConfig config = m_secure.config("scram_user");
        config.passwordCommand = "test $PGUSER = scram_user && cat " + token;
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "failed with status 1.\ncat:");
        writePrivateFile(token, "secret\r\nsecond line\n");
        must(Connection::open(config, {}));
        writePrivateFile(token, "expired\n");
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "came from the password command");
        config.passwordCommand = "yes";
        VERIFY_CONTAINS(errorText(Connection::open(config, {})), "more than 64 kB");
    }

    void outlastsTheServersPatienceForAPassword()
    {
        m_secure.server().set("authentication_timeout", "2s");
        ConnectionConfig config = m_secure.config("scram_user");
        config.passwordCommand = "sleep 3; echo secret";
        must(Connection::open(config, {}));
    }
};

TUSK_TEST(HandshakeTest)

} // namespace Tusk::Testing

#include "handshake_test.moc"
