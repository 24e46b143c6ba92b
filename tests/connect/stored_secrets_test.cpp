#include "core/profiles/profile_store.h"
#include "tests/connect/fixtures.h"
#include "tests/shell/user_at_window.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "ui/start/start_page.h"

#include <QListWidget>

namespace Tusk::Testing {

/// The start page with a real keyring, on a bus of our own that starts no services, and with connection files.
class StoredSecretsTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Program> m_bus; ///< Goes last: GLib ends a process that sees its session bus close.
    TestServer m_server{{.password = "hunter2"}};
    const QString m_busAddress = "unix:path=" + QDir::home().filePath("bus");
    const ScopedVariables m_variables{{"DBUS_SESSION_BUS_ADDRESS=" + m_busAddress}};
    std::unique_ptr<Program> m_keyring;
    std::unique_ptr<UserAtWindow> m_user;

    StartPage *page() const { return child<StartPage>(&m_user->window); }
    QLineEdit *line(const QString &name) const { return child<QLineEdit>(page(), name); }
    QString port() const { return QString::number(m_server.config().port()); }

    void startAgain()
    {
        m_user.reset();
        m_user = std::make_unique<UserAtWindow>();
    }

    bool isConnected() const
    {
        const ServerLink *server = m_user->window.currentServer();
        return server && server->state() == ServerLink::State::Connected;
    }

    void pickSaved(Qt::Key then = Qt::Key_Return) const
    {
        auto *list = child<QListWidget>(page(), "profiles");
        EVENTUALLY_COMPARE(list->count(), 2);
        QTest::keyClick(list, Qt::Key_Down);
        QTest::keyClick(list, then);
    }

    void typeProfile() const
    {
        QTest::keyClicks(line("name"), "shop");
        QTest::keyClicks(line("host"), "127.0.0.1");
        QTest::keyClicks(line("port"), port());
        QTest::keyClicks(line("user"), "postgres");
    }

    void connectKeepingThePasswordAskedFor() const
    {
        typeProfile();
        clickButton(page(), "Connect");
        auto *dialog = child<QDialog>(page(), "passwordDialog");
        QTest::keyClicks(child<QLineEdit>(dialog), "hunter2");
        clickButton(dialog, "Keep it in the system keychain");
        clickButton(dialog, "Connect");
        EVENTUALLY(isConnected());
        EVENTUALLY(must(ProfileStore().findByName("shop")).usesKeychain);
    }

    /// -1 while the keyring does not answer.
    static qsizetype storedCount()
    {
        Program ask({"--session", "--print-reply", "--dest=org.freedesktop.secrets",
                     "/org/freedesktop/secrets/aliases/default", "org.freedesktop.DBus.Properties.Get",
                     "string:org.freedesktop.Secret.Collection", "string:Items"},
                    "dbus-send");
        return ask.finish() == 0 ? ask.output().count("object path") : -1;
    }

    static QStringList filesWithThePassword()
    {
        Program search({"-rl", "--devices=skip", "hunter2", QDir::homePath()}, "grep");
        search.finish();
        return QString::fromUtf8(search.output()).split('\n', Qt::SkipEmptyParts);
    }

private Q_SLOTS:
    void initTestCase()
    {
        const QString rules =
            writePrivateFile(QDir::home().filePath("bus.conf"),
                             "<busconfig><listen>" + m_busAddress.toUtf8() + R"(</listen><policy context="default">
            <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>)");
        m_bus = std::make_unique<Program>(QStringList{"--nofork", "--print-address", "--config-file", rules},
                                          "dbus-daemon");
        QVERIFY2(m_bus->waitForOutput("unix:"), qPrintable(m_bus->errors()));
        m_keyring = std::make_unique<Program>(
            QStringList{"-c", "exec gnome-keyring-daemon --foreground --components=secrets --unlock < " +
                                  writePrivateFile(QDir::home().filePath("unlock"), "x")},
            "sh");
        EVENTUALLY_COMPARE(storedCount(), 0);
    }

    void init()
    {
        QFile::remove(ProfileStore::usualPath());
        startAgain();
    }

    void cleanup() { m_user.reset(); }

    void keepsThePasswordOfTheFormUntilTheProfileIsDeleted()
    {
        const qsizetype before = storedCount();
        typeProfile();
        QTest::keyClicks(line("password"), "hunter2");
        clickButton(page(), "usesKeychain");
        clickButton(page(), "Save");
        EVENTUALLY_COMPARE(storedCount(), before + 1);

        startAgain();
        pickSaved();
        QCOMPARE(line("password")->text(), "");
        EVENTUALLY_COMPARE(child<QLabel>(page(), "passwordOrigin")->text(), "from the keychain");
        EVENTUALLY(isConnected());
        Program check({"check", "-w", "--profile", "shop"});
        QVERIFY2(check.finish() == 0, qPrintable(check.errors()));

        startAgain();
        QCOMPARE(filesWithThePassword(), QStringList());
        pickSaved(Qt::Key_End);
        clickButton(page(), "Delete");
        clickButton(page(), "Delete it");
        EVENTUALLY_COMPARE(storedCount(), before);
    }

    void keepsAPasswordThatWasAskedForUntilTheBoxIsCleared()
    {
        const qsizetype before = storedCount();
        connectKeepingThePasswordAskedFor();

        startAgain();
        pickSaved();
        EVENTUALLY(isConnected());

        startAgain();
        pickSaved(Qt::Key_End);
        clickButton(page(), "usesKeychain");
        clickButton(page(), "Connect");
        QVERIFY(child<QDialog>(page(), "passwordDialog"));
        EVENTUALLY_COMPARE(storedCount(), before);
    }

    void reopeningAProfileKeepsThePasswordThatWasJustStored()
    {
        connectKeepingThePasswordAskedFor();

        m_user->press(Qt::Key_W, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(m_user->window.servers().isEmpty());
        clickButton(page(), "Connect");
        EVENTUALLY(isConnected());
        QVERIFY(must(ProfileStore().findByName("shop")).usesKeychain);
    }

    void fillsTheFormFromAYamlFile()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("other.yml"), "mysql:\n  host: elsewhere\n");
        clickButton(page(), "loadYaml");
        m_user->chooseFile(folder.filePath("other.yml"));
        EVENTUALLY_CONTAINS(child<QLabel>(page(), "problem")->text(), "pgsql");
        QCOMPARE(line("host")->text(), "");

        writeFile(folder.filePath("shop.yml"), "pgsql:\r\n  host: 127.0.0.1\r\n  port: " + port().toUtf8() +
                                                   "\r\n  user: postgres # Ours\r\n  password: hunter2\r\n");
        clickButton(page(), "loadYaml");
        m_user->chooseFile(folder.filePath("shop.yml"));
        EVENTUALLY_COMPARE(line("port")->text(), port());
        EVENTUALLY_CONTAINS(child<QLabel>(page(), "portOrigin")->text(), "shop.yml");
        QVERIFY(!child<QLabel>(page(), "problem")->isVisible());
        clickButton(page(), "Connect");
        EVENTUALLY(isConnected());
    }
};

TUSK_TEST(StoredSecretsTest)

} // namespace Tusk::Testing

#include "stored_secrets_test.moc"
