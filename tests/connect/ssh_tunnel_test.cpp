#include "platform/account.h"
#include "protocol/base/text_file.h"
#include "tests/connect/fixtures.h"
#include "tests/support/program.h"

#include <unistd.h>

namespace Tusk::Testing {

/// A real sshd on loopback. ssh finds its files by the account and not by HOME, so each destination names ours with -F.
class SshTunnelTest : public QObject
{
    Q_OBJECT

    SecureServer m_secure;
    QTemporaryDir m_folder;
    QProcess m_sshd;

    QString destination(const QString &host) const { return "-F " + m_folder.filePath("config") + ' ' + host; }
    int logins() const { return int(must(readTextFile(m_folder.filePath("log"))).count("Accepted publickey")); }

    ConnectionConfig through(const QString &host, const QMap<QString, QString> &keywords = {}) const
    {
        ConnectionConfig config = m_secure.config("scram_user", keywords);
        config.sshDestination = destination(host);
        return config;
    }

private Q_SLOTS:
    void initTestCase()
    {
        for (const char *key : {"host", "client", "stranger"})
            runTool("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", m_folder.filePath(key)});
        const QString port = QString::number(freeLoopbackPort());
        const auto write = [&](const char *name, QString text) {
            return writePrivateFile(m_folder.filePath(name),
                                    text.replace("$DIR", m_folder.path()).replace("$PORT", port).toUtf8());
        };
        write("known_hosts", "[127.0.0.1]:$PORT " + must(readTextFile(m_folder.filePath("host.pub"))));
        write("config", R"(Host inner
  ProxyJump bastion
Host unknown
  UserKnownHostsFile /dev/null
Host stranger
  IdentityFile $DIR/stranger
Host * !stranger
  IdentityFile $DIR/client
Host *
  HostName 127.0.0.1
  Port $PORT
  IdentitiesOnly yes
  BatchMode yes
  KexAlgorithms curve25519-sha256
  UserKnownHostsFile $DIR/known_hosts
)");
        const QString settings = write(
            "sshd_config", "ListenAddress 127.0.0.1:$PORT\nHostKey $DIR/host\nAuthorizedKeysFile $DIR/client.pub\n"
                           "AuthenticationMethods publickey\nStrictModes no\nUsePAM yes\nPidFile none\n");
        if (geteuid() == 0) // sshd insists on it when it runs as root.
            QDir().mkpath("/run/sshd");
        Platform::prepareChild(m_sshd, std::nullopt, Platform::Lifetime::EndsWithThread);
        m_sshd.setStandardErrorFile(write("log", ""));
        m_sshd.start("/usr/sbin/sshd", {"-D", "-e", "-f", settings});
        QTRY_VERIFY_WITH_TIMEOUT(must(readTextFile(m_folder.filePath("log"))).contains("listening"), 30'000);
    }

    void cleanupTestCase()
    {
        m_sshd.terminate();
        m_sshd.waitForFinished();
    }

    void verifiesTlsThroughAJumpHost()
    {
        const int before = logins();
        const ConnectionPtr connection =
            must(Connection::open(through("inner", {{"host", "localhost"},
                                                    {"sslmode", "verify-full"},
                                                    {"sslrootcert", m_secure.folder() + "/ca.crt"}}),
                                  {}));
        QCOMPARE(must(connection->queryRow("SELECT current_user", {})).at(0), "scram_user");
        QCOMPARE(connection->security().route, LinkSecurity::Route::SshTunnel);
        QCOMPARE(connection->security().tls, LinkSecurity::Tls::Verified);
        QTRY_COMPARE(logins(), before + 2);
    }

    void restartsWithTheConnectionAndCancels()
    {
        const int before = logins();
        const ConnectionPtr connection = must(Connection::open(through("bastion"), {}));
        QVERIFY(!connection->execute("SELECT pg_terminate_backend(pg_backend_pid())", {}));
        must(connection->reopen({}));
        QVERIFY(!connection->execute("SELECT pg_sleep(600)", Context().within(300ms)));
        must(connection->execute("SELECT 1", {}));
        QTRY_COMPARE(logins(), before + 3);
    }

    void streamsChanges()
    {
        TestServer &server = m_secure.server();
        server.sql("CREATE TABLE t (id int PRIMARY KEY); CREATE PUBLICATION p FOR TABLE t");
        Program watch(
            {"watch", "-d", server.uri(), "--ssh", destination("bastion"), "--publication", "p", "--format", "jsonl"});
        QVERIFY2(watch.waitForError("ready:"), qPrintable(watch.errors()));
        server.sql("INSERT INTO t SELECT generate_series(1, 20000)");
        QVERIFY(watch.waitForOutput("\"id\":\"20000\""));
        watch.process().kill();
        QTRY_COMPARE_WITH_TIMEOUT(server.sql("SELECT count(*) FROM pg_replication_slots"), "0", 30'000);
    }

    void namesEachFailure()
    {
        const auto stranger = Connection::open(through("stranger"), {});
        VERIFY_CONTAINS(errorText(stranger), "Permission denied");
        QVERIFY(!stranger.error().isTransient());
        VERIFY_CONTAINS(errorText(Connection::open(through("unknown"), {})), "Host key verification failed");
        const ClosedPort closed;
        VERIFY_CONTAINS(errorText(Connection::open(through("bastion", {{"port", closed.number()}}), {})),
                        "as they are seen from the SSH server");
        VERIFY_CONTAINS(errorText(Connection::open(through("-v"), {})), "not an SSH destination");
    }
};

TUSK_TEST(SshTunnelTest)

} // namespace Tusk::Testing

#include "ssh_tunnel_test.moc"
