#include "core/profiles/connection_string.h"
#include "core/profiles/profile_store.h"
#include "core/profiles/resolve.h"
#include "protocol/base/text_file.h"
#include "protocol/client/password.h"
#include "tests/connect/fixtures.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

class ProfilesTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.password = "hunter2"}};

    static QString homeFile(const QString &name, const QByteArray &content)
    {
        return writePrivateFile(QDir::home().filePath(name), content);
    }
    QString withoutPassword() const { return m_server.uri().remove(":hunter2"); }

    /// The exit status, standard output and standard error.
    static QString cli(const QStringList &arguments)
    {
        Program program(arguments);
        const int status = program.finish();
        return QString("status %1\n%2%3").arg(QString::number(status), program.output(), program.errors());
    }

private Q_SLOTS:
    void init() { QFile::remove(ProfileStore::usualPath()); }

    void translatesJdbcUrls()
    {
        const auto parsed = [](const char *text) { return formatConnectionString(must(parseConnectionString(text))); };
        QCOMPARE(
            parsed(
                "jdbc:postgresql://a:1,b:2/d?user=u&password=x+y=&ssl=true&targetServerType=secondary&currentSchema=s"),
            "dbname=d host=a,b options='-c search_path=s' password='x y=' port=1,2 sslmode=verify-full "
            "target_session_attrs=standby user=u");
        VERIFY_CONTAINS(errorText(resolveConnection("jdbc:postgresql://a/d?sslfactory=x")),
                        "\"sslfactory\" is unknown");
    }

    void neverQuotesAPasswordInAnError()
    {
        for (const char *text : {"postgres://u:hun/ter2@h/d", "postgres://u:hun@ter2@h/d", "password=hun ter2",
                                 "mysql://u:hunter2@h", "postgres://u:hunter2%@h"}) {
            const QString error = errorText(resolveConnection(text));
            VERIFY_CONTAINS(error, "The connection string");
            QVERIFY2(!error.contains("hun") && !error.contains("ter2"), qPrintable(error));
        }
    }

    void usesDatabaseUrlOnlyWhenNothingElseNamesAServer()
    {
        const ScopedVariables variables({"DATABASE_URL=postgres://u:p@from.url/d", "PGUSER=v", "PGSSLMODE=require"});
        QCOMPARE(formatConnectionString(must(resolveConnection("")).keywords),
                 "dbname=d host=from.url password=p sslmode=require user=u");
        QVERIFY(!must(resolveConnection("other")).keywords.contains("host"));
        QCOMPARE(formatConnectionString(must(resolveConnection("host=h")).keywords), "host=h sslmode=require user=v");
    }

    void namesParametersThatHaveNoEffect()
    {
        QCOMPARE(must(resolveKeywords({{"-d", {{"sslcompression", "1"}}}})).notes,
                 QStringList{"sslcompression (from -d) has no effect in Tuskscope."});
    }

    void readsFilesAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("prefix");
        QTest::addColumn<QByteArray>("ending");
        QTest::newRow("clean") << QByteArray() << QByteArray("\n");
        QTest::newRow("BOM and CRLF") << QByteArray("\xef\xbb\xbf") << QByteArray("\r\n");
        QTest::newRow("comments and blank lines") << QByteArray("# mine\n\n") << QByteArray("\n\n# note\n");
    }

    void readsFilesAsPeopleSaveThem()
    {
        QFETCH(QByteArray, prefix);
        QFETCH(QByteArray, ending);
        const auto saved = [&](const char *name, QByteArray text) {
            return homeFile(name, prefix + text.replace("\n", ending));
        };
        const QString yaml =
            saved("db.yml", "pgsql:\n  url: postgres://h/d\n  dbname: loses\n  port: 6543\n  password: 007\n  user:\n");
        QCOMPARE(formatConnectionString(must(readConfigFile({"missing.yml", yaml})).keywords),
                 "dbname=d host=h password=007 port=6543");
        const ScopedVariables variables({"PGSERVICEFILE=" + saved("services", "[a]\nhost=h\n")});
        QCOMPARE(must(readService("a")).keywords["host"], "h");
        QCOMPARE(
            must(lookUpPasswordFile({.keywords = {{"host", "h"}, {"passfile", saved("passwords", "h:*:*:*:é\n")}}}))
                .text,
            "é");
    }

    void namesMistakesInYaml()
    {
        VERIFY_CONTAINS(errorText(readConfigFile({homeFile("a.yml", "pgsql:\n  host: a\n port: [\n")})),
                        "a.yml, line 3");
        VERIFY_CONTAINS(errorText(readConfigFile({homeFile("a.yml", "other: 1\n")})), "no \"pgsql:\" map");
        VERIFY_CONTAINS(errorText(readConfigFile({homeFile("a.yml", "pgsql:\n  password: [a]\n")})),
                        "Put it in quotes");
        VERIFY_CONTAINS(errorText(readConfigFile({"x.yml", "y.yml"})), "x.yml or y.yml");
    }

    void opensTheSampleAndRefusesANewerFile()
    {
        const Profile expected{.id = "6f1c2a54-0d5e-4b7a-9c33-5b1f0e7d2a90",
                               .name = "orders-prod",
                               .color = "#e5484d",
                               .keywords = {{"dbname", "orders"},
                                            {"host", "orders.db.test"},
                                            {"sslmode", "verify-full"},
                                            {"user", "oncall"}},
                               .readOnly = true,
                               .usesKeychain = true,
                               .sshDestination = "bastion.test",
                               .poolSize = 2,
                               .poolIdleTimeout = 30s,
                               .channels = {"orders.created"},
                               .walVolumeBytes = 200LL << 30};
        QCOMPARE(must(ProfileStore(sourcePath("tests/samples/profiles-1.json")).all()), QList{expected});
        must(ProfileStore().save(expected));
        QCOMPARE(must(ProfileStore().all()), QList{expected});
        VERIFY_CONTAINS(errorText(ProfileStore().save({.name = "Orders-Prod"})), "already a profile");

        for (const auto &[content, cause] :
             {std::pair(R"({"version": 2})", "newer Tuskscope"), std::pair("{\n,", "line 2")}) {
            const QString path = homeFile("other.json", content);
            VERIFY_CONTAINS(errorText(ProfileStore(path).save(expected)), cause);
            QCOMPARE(must(readTextFile(path)), content);
        }
    }

    void checksAConnectionFromAYamlFile()
    {
        const QString file = homeFile("db.yml", "pgsql:\n  url: " + m_server.uri().toUtf8());
        const QString said =
            cli({"check", "--config", "missing.yml", "--config", file, "--format", "csv", "--log-sql"});
        for (const char *part : {"status 0", "password,********,db.yml", "Authentication,SCRAM-SHA-256",
                                 "SELECT pg_catalog.pg_backend_pid()", "1 row"})
            VERIFY_CONTAINS(said, part);
        QVERIFY(!said.contains("hunter2"));
    }

    void asksOnTheTerminalWithoutEcho()
    {
        QProcess terminal;
        terminal.start(
            "script", {"-qec", Program::builtProgram("tuskscope-cli") + " check -d " + withoutPassword(), "/dev/null"});
        QByteArray screen;
        QTRY_VERIFY_WITH_TIMEOUT(screen.append(terminal.readAll()).contains("Password for postgres"), 30'000);
        terminal.write("hunter2\n");
        QVERIFY(terminal.waitForFinished());
        screen += terminal.readAll();
        VERIFY_CONTAINS(screen, "Connected to PostgreSQL");
        QVERIFY(!screen.contains("hunter2"));
    }

    void storesNoPasswordWithoutAKeychain()
    {
        VERIFY_CONTAINS(cli({"profiles", "add", "shop", "-d", m_server.uri(), "--read-only"}),
                        "status 0\nnote: the password was not saved");
        VERIFY_CONTAINS(cli({"profiles", "list", "--format", "csv"}), "user=postgres,t,");
        QVERIFY(!must(readTextFile(ProfileStore::usualPath())).contains("hunter2"));
        VERIFY_CONTAINS(cli({"check", "-w", "--profile", "shop"}), "none was given");
        VERIFY_CONTAINS(cli({"query", "--profile", "shop", "--password-command", "echo hunter2", "-c", "NOTIFY a"}),
                        "read-only");
        VERIFY_CONTAINS(cli({"check", "--profile", "shp"}), "These are saved: shop.");
    }

    void keepsThePasswordInTheKeychain()
    {
        // A bus of our own, which starts no services, with a real keyring on it.
        const QString address = "unix:path=" + QDir::home().filePath("bus");
        const QString rules =
            homeFile("bus.conf", "<busconfig><listen>" + address.toUtf8() + R"(</listen><policy context="default">
            <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>)");
        Program bus({"--nofork", "--print-address", "--config-file", rules}, "dbus-daemon");
        QVERIFY2(bus.waitForOutput("unix:"), qPrintable(bus.errors()));
        const ScopedVariables variables({"DBUS_SESSION_BUS_ADDRESS=" + address});
        const Program keyring(
            {"-c", "exec gnome-keyring-daemon --foreground --components=secrets --unlock < " + homeFile("unlock", "x")},
            "sh");
        const auto isServing = [] {
            return Program({"--session", "--print-reply", "--dest=org.freedesktop.secrets",
                            "/org/freedesktop/secrets/aliases/default", "org.freedesktop.DBus.Properties.GetAll",
                            "string:org.freedesktop.Secret.Collection"},
                           "dbus-send")
                       .finish() == 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(isServing(), 30'000);

        QCOMPARE(cli({"profiles", "add", "shop", "-d", m_server.uri()}), "status 0\n");
        VERIFY_CONTAINS(cli({"check", "-w", "--profile", "shop"}), "Connected to PostgreSQL");
        const QByteArray stored = must(readTextFile(ProfileStore::usualPath())).toUtf8();
        QVERIFY(!stored.contains("hunter2"));

        QCOMPARE(cli({"profiles", "delete", "shop"}), "status 0\n");
        writePrivateFile(ProfileStore::usualPath(), stored);
        VERIFY_CONTAINS(cli({"check", "-w", "--profile", "shop"}), "none was given");
    }
};

TUSK_TEST(ProfilesTest)

} // namespace Tusk::Testing

#include "profiles_test.moc"
