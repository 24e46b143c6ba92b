#include "core/profiles/saved_profiles.h"
#include "protocol/base/text_file.h"
#include "tests/connect/fixtures.h"
#include "tests/support/gui.h"
#include "ui/shell/main_window.h"
#include "ui/sql_log/sql_log_model.h"
#include "ui/start/start_page.h"
#include "ui/widgets/banner.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QDockWidget>
#include <QListWidget>
#include <QLockFile>
#include <QPointer>
#include <QTcpServer>

namespace Tusk::Testing {

class StartPageTest : public QObject
{
    Q_OBJECT

    SecureServer m_secure;
    std::unique_ptr<MainWindow> m_window;
    StartPage *m_page = nullptr;

    QLineEdit *line(const char *name) { return child<QLineEdit>(m_page, name); }
    QString origin(const QString &name) { return child<QLabel>(m_page, name + "Origin")->text(); }
    QString banner() { return child<Banner>(m_page)->text(); }
    QString uri(const QString &login)
    {
        return QString("postgresql://%1@localhost:%2/postgres").arg(login, m_secure.port());
    }

    void paste(const QString &text, const char *field = "paste")
    {
        QApplication::clipboard()->setText(text);
        QTest::keySequence(line(field), QKeySequence::Paste);
    }

    void showWindow()
    {
        m_window = std::make_unique<MainWindow>();
        m_window->show();
        QVERIFY(QTest::qWaitForWindowExposed(m_window.get()));
        m_page = child<StartPage>(m_window.get());
    }

    void waitUntilConnected()
    {
        QTRY_VERIFY_WITH_TIMEOUT(
            m_window->currentServer() && m_window->currentServer()->state() == ServerLink::State::Connected, 30'000);
    }

private Q_SLOTS:
    void init()
    {
        QFile::remove(ProfileStore::usualPath());
        showWindow();
    }

    void cleanup()
    {
        m_window.reset();
        profileThread()->waitForDone();
    }

    void fillsTheFormFromAPastedString_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("field");
        QTest::newRow("URI") << "postgresql://ann:p%40ss@db.test:6543/shop?sslmode=require&connect_timeout=3\n"
                             << "paste";
        QTest::newRow("JDBC")
            << "jdbc:postgresql://db.test:6543/shop?user=ann&password=p%40ss&sslmode=require&connectTimeout=3"
            << "paste";
        QTest::newRow("into the host")
            << "host=db.test port=6543 dbname=shop user=ann password=p@ss sslmode=require connect_timeout=3"
            << "host";
        QTest::newRow("from .env")
            << "DATABASE_URL=\"postgres://ann:p%40ss@db.test:6543/shop?sslmode=require&connect_timeout=3\""
            << "paste";
    }

    void fillsTheFormFromAPastedString()
    {
        QFETCH(QString, text);
        QFETCH(QString, field);
        paste(text, qPrintable(field));
        QStringList values;
        for (const char *name : {"host", "port", "dbname", "user", "password", "others", "paste"})
            values.append(line(name)->text());
        QCOMPARE(values.join('|'), "db.test|6543|shop|ann|p@ss|connect_timeout=3|");
        QCOMPARE(child<QComboBox>(m_page, "sslmode")->currentText(), "require");
        EVENTUALLY_COMPARE(origin("host"), "from the pasted string");
    }

    void namesAnUnknownParameterAtOnce()
    {
        screenshot(m_window.get(), "start-empty");
        paste("host=db.test sslmod=require");
        EVENTUALLY_CONTAINS(child<QLabel>(m_page, "problem")->text(), "\"sslmod\" is unknown");
    }

    void showsWhereEachValueComesFrom()
    {
        for (const Profile &profile : {Profile{.name = "orders-prod",
                                               .color = "#e5484d",
                                               .keywords = {{"host", "orders.db.test"}, {"dbname", "orders"}},
                                               .readOnly = true},
                                       Profile{.name = "staging",
                                               .color = "#30a46c",
                                               .keywords = {{"host", "10.0.4.7"}, {"dbname", "shop"}},
                                               .sshDestination = "bastion"}})
            must(ProfileStore().save(profile));
        const ScopedVariables variables({"PGUSER=ann", "PGCONNECT_TIMEOUT=4", "PGSSLMODE=verify-full"});
        QFile service(writePrivateFile(QDir::home().filePath(".pg_service.conf"), "[shop]\nport=6543\ndbname=shop\n"));
        QFile passwords(writePrivateFile(QDir::home().filePath(".pgpass"), "db.test:6543:shop:ann:secret\n"));
        showWindow();
        paste("host=db.test service=shop");
        QTest::mouseClick(child<QCheckBox>(m_page, "readOnly"), Qt::LeftButton, {}, {8, 8});
        const auto removeFiles = qScopeGuard([&] {
            service.remove();
            passwords.remove();
        });
        EVENTUALLY_COMPARE(origin("port"), "from service shop");
        QCOMPARE(line("port")->placeholderText(), "6543");
        QCOMPARE(origin("user"), "from PGUSER");
        QCOMPARE(origin("password"), "from .pgpass");
        QCOMPARE(origin("sslmode"), "from PGSSLMODE");
        QCOMPARE(child<QLabel>(m_page, "inheritedOthers")->text(), "connect_timeout=4 from PGCONNECT_TIMEOUT");
        auto *tabs = child<QTabWidget>(m_page);
        for (int tab = 0; tab < tabs->count(); ++tab) {
            tabs->setCurrentIndex(tab);
            screenshot(m_window.get(), QString("start-tab-%1").arg(tab));
        }
    }

    void testsSavesDuplicatesAndDeletes()
    {
        paste(uri("scram_user:secret"));
        QTest::keyClicks(line("name"), "shop");
        clickButton(m_page, "Test");
        QTRY_VERIFY_WITH_TIMEOUT(banner().contains("Connected to PostgreSQL"), 30'000);
        VERIFY_CONTAINS(banner(), "TLS, not verified");
        QVERIFY(m_window->servers().isEmpty());

        clickButton(m_page, "Save");
        EVENTUALLY_CONTAINS(banner(), "Saved");
        QVERIFY(!must(readTextFile(ProfileStore::usualPath())).contains("secret"));
        clickButton(m_page, "Duplicate");
        EVENTUALLY_COMPARE(line("name")->text(), "shop copy");
        QCOMPARE(line("user")->text(), "scram_user");
        QCOMPARE(line("password")->text(), "");
        QCOMPARE(must(ProfileStore().all()).size(), 2);

        clickButton(m_page, "Delete");
        QCOMPARE(must(ProfileStore().all()).size(), 2);
        clickButton(m_page, "Delete it");
        EVENTUALLY_COMPARE(child<QListWidget>(m_page, "profiles")->count(), 2);
        QCOMPARE(must(ProfileStore().all()).size(), 1);
        QCOMPARE(child<QListWidget>(m_page, "profiles")->item(1)->text(), "shop");
    }

    void answersWhileAnotherProgramHoldsTheProfiles()
    {
        QDir().mkpath(QFileInfo(ProfileStore::usualPath()).path());
        QLockFile lock(ProfileStore::usualPath() + ".lock");
        QVERIFY(lock.lock());
        paste("host=db.test");
        QTest::keyClicks(line("name"), "shop");
        auto *save = child<QPushButton>(m_page, "save");
        QTest::mouseClick(save, Qt::LeftButton);
        QTest::mouseClick(save, Qt::LeftButton);
        QCOMPARE(banner(), "");
        lock.unlock();
        QVERIFY(profileThread()->waitForDone());
        EVENTUALLY_COMPARE(banner(), "Saved \"shop\".");
        QCOMPARE(must(ProfileStore().all()).size(), 1);
    }

    void showsWhatAnotherProgramSavedMeanwhile()
    {
        Profile profile = must(ProfileStore().save({.name = "shop", .keywords = {{"host", "old.test"}}}));
        showWindow();
        auto *list = child<QListWidget>(m_page, "profiles");
        EVENTUALLY_COMPARE(list->count(), 2);
        profile.keywords["host"] = "new.test";
        must(ProfileStore().save(profile));
        QTest::keyClick(list, Qt::Key_Down);
        EVENTUALLY_COMPARE(line("host")->text(), "new.test");
    }

    void connectsOnADoubleClick()
    {
        const Keywords keywords = m_secure.config("plain_only").keywords;
        must(ProfileStore().save({.name = "shop", .keywords = keywords, .passwordCommand = "echo secret"}));
        showWindow();
        auto *list = child<QListWidget>(m_page, "profiles");
        EVENTUALLY_COMPARE(list->count(), 2);
        const QPoint row = list->visualItemRect(list->item(1)).center();
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, row);
        QVERIFY(profileThread()->waitForDone());
        QTest::qWait(50);
        QTest::mouseDClick(list->viewport(), Qt::LeftButton, {}, row);
        waitUntilConnected();
    }

    void appliesTheOptionsOfAConnectionThatIsNotSaved()
    {
        paste(uri("plain_only:secret"));
        QTest::keyClicks(line("walVolume"), "2GB");
        QTest::keyClick(line("host"), Qt::Key_Return);
        waitUntilConnected();
        QCOMPARE(m_window->currentServer()->profile().walVolumeBytes, 2LL << 30);
    }

    void asksForThePasswordAndShowsTheCertificate()
    {
        must(
            ProfileStore().save({.name = "orders-prod",
                                 .color = "#e5484d",
                                 .keywords = m_secure
                                                 .config("scram_user", {{"host", "localhost"},
                                                                        {"sslmode", "verify-full"},
                                                                        {"sslrootcert", m_secure.folder() + "/ca.crt"}})
                                                 .keywords,
                                 .readOnly = true}));
        showWindow();
        auto *list = child<QListWidget>(m_page, "profiles");
        EVENTUALLY_COMPARE(list->count(), 2);
        QTest::keyClick(list, Qt::Key_Down);
        QTest::keyClick(list, Qt::Key_Return);
        for (const auto &[password, why] :
             {std::pair("wrong", "none was given"), std::pair("secret", "authentication failed")}) {
            const QPointer dialog = child<QDialog>(m_page, "passwordDialog");
            VERIFY_CONTAINS(child<QLabel>(dialog, "why")->text(), why);
            QTest::keyClicks(child<QLineEdit>(dialog), password);
            screenshot(dialog, "password");
            QTest::keyClick(child<QLineEdit>(dialog), Qt::Key_Return);
            QTRY_VERIFY(!dialog);
        }
        waitUntilConnected();
        QVERIFY(m_window->currentServer()->config().readOnly);
        QCOMPARE(child<QLabel>(m_window.get(), "profileChip")->text(), "orders-prod");
        screenshot(m_window.get(), "connected");

        clickButton(m_window.get(), "TLS, verified");
        auto *details = child<QDialog>(m_window.get(), "linkDetails");
        screenshot(details, "certificate");
        QStringList texts;
        for (const QLabel *label : details->findChildren<QLabel *>())
            texts.append(label->text());
        VERIFY_CONTAINS(texts.join('|'), "CN=Example root,O=Example");
        clickButton(details, "Copy certificate");
        QCOMPARE(QApplication::clipboard()->text(), must(readTextFile(m_secure.folder() + "/server.crt")));

        must(m_window->currentServer()
                 ->updateProfile([](Profile &profile) { profile.channels = QStringList{"news"}; })
                 .result());
        QCOMPARE(must(ProfileStore().findByName("orders-prod")).channels, QStringList{"news"});
    }

    void saysWhenTheLinkIsNotEncrypted()
    {
        paste(uri("plain_only:secret"));
        QTest::keyClick(line("host"), Qt::Key_Return);
        waitUntilConnected();
        QCOMPARE(child<QToolButton>(m_window.get(), "linkSecurity")->text(), "Not encrypted");
        QVERIFY(must(ProfileStore().all()).isEmpty());
    }

    void showsAFailureInThePage()
    {
        paste(uri("nowhere:secret"));
        clickButton(m_page, "Connect");
        QTRY_VERIFY_WITH_TIMEOUT(banner().contains("pg_hba.conf needs a line"), 30'000);
        screenshot(m_window.get(), "start-failed");
    }

    void cancelsAServerThatNeverAnswers()
    {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        paste(QString("host=127.0.0.1 port=%1 connect_timeout=0").arg(silent.serverPort()));
        clickButton(m_page, "Connect");
        QTRY_VERIFY_WITH_TIMEOUT(silent.hasPendingConnections(), 30'000);
        const QTcpSocket *socket = silent.nextPendingConnection();
        clickButton(m_page, "Cancel");
        QTRY_COMPARE_WITH_TIMEOUT(socket->state(), QTcpSocket::UnconnectedState, 30'000);
        QCOMPARE(banner(), "");
        QVERIFY(m_window->servers().isEmpty());
    }

    void offersTheDemo()
    {
        auto *demo = child<QAction>(m_window.get(), "startDemo");
        demo->disconnect();
        bool wasAsked = false;
        connect(demo, &QAction::triggered, this, [&] { wasAsked = true; });
        clickButton(m_page, "Try the demo");
        QVERIFY(wasAsked);
    }

    void logsSearchesAndCopiesStatements()
    {
        child<QAction>(m_window.get(), "showSqlLog")->trigger();
        auto *dock = child<QDockWidget>(m_window.get(), "sqlLog");
        clickButton(dock, "clearSqlLog");
        const QAbstractItemModelTester tester(child<SqlLogModel>(dock));
        const ConnectionPtr connection = m_secure.server().connect();
        must(connection->query("SELECT generate_series(1, $1) AS marked", {"3"}, {}));
        must(connection->execute("CREATE ROLE marked PASSWORD 'hunter2'", {}));
        QVERIFY(
            !connection->execute("CREATE SUBSCRIPTION marked CONNECTION 'user=a password=hunter2' PUBLICATION", {}));
        must(connection->execute("SELECT 'something else'", {}));

        auto *table = child<QTableView>(dock);
        QTest::keyClicks(child<QLineEdit>(dock), "MARKED");
        QTRY_COMPARE(table->model()->rowCount(), 3);
        VERIFY_CONTAINS(rowText(table->model(), 0), QString("s|3|%1 pid %2|SELECT generate_series")
                                                        .arg(connection->config().label())
                                                        .arg(connection->backendPid()));
        VERIFY_CONTAINS(rowText(table->model(), 2), "password=********' PUBLICATION|syntax error");
        clickButton(dock, "copySqlLog");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "-- parameters: '3'");
        QVERIFY(!QApplication::clipboard()->text().contains("hunter2"));
        clickCell(table, 2);
        screenshot(m_window.get(), "sql-log");
        clickButton(dock, "copySqlLog");
        QVERIFY(!QApplication::clipboard()->text().contains("generate_series"));
    }

    void keepsOnlyTheLatestStatements()
    {
        const SqlLogModel log;
        const ConnectionPtr connection = m_secure.server().connect();
        for (int number = 1; number <= SqlLogModel::Capacity + 2; ++number)
            StatementRecorder(*connection, QString::number(number)).finish({});
        QTRY_COMPARE(log.rowCount(), SqlLogModel::Capacity);
        QCOMPARE(log.at(0).sql, "3");
    }
};

TUSK_TEST(StartPageTest)

} // namespace Tusk::Testing

#include "start_page_test.moc"
