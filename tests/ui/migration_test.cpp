#include "core/profiles/profile_store.h"
#include "platform/process.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/gui.h"
#include "tests/support/program.h"
#include "tests/support/test_server.h"
#include "ui/changes/source_picker.h"
#include "ui/events/event_list.h"
#include "ui/sandbox/migration_dialog.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"

#include <QAction>
#include <QComboBox>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>

using namespace Tusk;
using namespace Tusk::Testing;

#define SKIP_WITHOUT_LIQUIBASE()                                                                                       \
    if (liquibase().isEmpty())                                                                                         \
    QSKIP("TUSKSCOPE_LIQUIBASE does not name a Liquibase")

class MigrationTest : public QObject
{
    Q_OBJECT

    static QString liquibase() { return qEnvironmentVariable("TUSKSCOPE_LIQUIBASE"); }
    static QString changelog() { return sourcePath("tests/samples/changelog/master.xml"); }

    QStringList migrate(const QStringList &more, const QString &program = liquibase()) const
    {
        return QStringList{"migrate", "-d", m_server.uri(), "--changelog", changelog(), "--liquibase", program} + more;
    }

    QString columns()
    {
        return m_server.sql("SELECT string_agg(attname, ' ' ORDER BY attnum) FROM pg_attribute "
                            "WHERE attrelid = to_regclass('parcel') AND attnum > 0 AND NOT attisdropped");
    }

    /// A script in Liquibase's place, with the folder in which one keeps its own Java.
    QString makeStandIn(const QByteArray &script) const
    {
        QString path = m_folder.filePath(QTest::currentTestFunction());
        QDir(m_folder.path()).mkdir("jre");
        writeFile(path, "#!/bin/sh\n" + script + '\n');
        QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        return path;
    }

    TestServer m_server;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void init() { m_server.sql("DROP TABLE IF EXISTS parcel, databasechangelog, databasechangeloglock"); }

    void advisesWhenLiquibaseOrJavaIsMissing()
    {
        Program missing(migrate({}, m_folder.filePath("nothing")));
        QCOMPARE(missing.finish(), 1);
        VERIFY_CONTAINS(missing.errors(), "Install Liquibase");

        Program noJava(QStringList{"JAVA_HOME=" + m_folder.path(), Program::builtProgram("tuskscope-cli")} +
                           migrate({}, "/bin/true"),
                       "env");
        QCOMPARE(noJava.finish(), 1);
        VERIFY_CONTAINS(noJava.errors(), "default-jre-headless");
    }

    void keepsThePasswordOffTheCommandLine()
    {
        const QString standIn =
            makeStandIn(R"(echo "$@" > "$0.arguments"; echo "$LIQUIBASE_COMMAND_PASSWORD" > "$0.password")");
        Program run(migrate({"--jdbc-driver", standIn}, standIn));
        QCOMPARE(run.finish(), 0);
        const QString password = m_server.config().value("password");
        VERIFY_CONTAINS(readFile(standIn + ".arguments"), "--classpath=" + standIn);
        QVERIFY(!readFile(standIn + ".arguments").contains(password.toUtf8()));
        QCOMPARE(readFile(standIn + ".password").trimmed(), password);
    }

    void ctrlCEndsLiquibaseAndWhatItStarted()
    {
        const QString standIn = makeStandIn(R"(sleep 600 & echo $! > "$0.new"; mv "$0.new" "$0.child"; wait)");
        Program run(migrate({}, standIn));
        EVENTUALLY(QFile::exists(standIn + ".child"));
        const qint64 java = readFile(standIn + ".child").trimmed().toLongLong();
        QVERIFY(Platform::isRunning(java));
        Platform::sendSignal(run.process().processId(), Platform::Signal::Interrupt);
        QCOMPARE(run.finish(), 1);
        VERIFY_CONTAINS(run.errors(), "Cancelled");
        EVENTUALLY(!Platform::isRunning(java));
    }

    void appliesOnlyTheContextsAskedFor()
    {
        SKIP_WITHOUT_LIQUIBASE();
        Program preview(migrate({"--contexts", "base", "--dry-run"}));
        QCOMPARE(preview.finish(), 0);
        VERIFY_CONTAINS(preview.output(), "CREATE TABLE parcel");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");

        Program run(migrate({"--contexts", "base,broken"}));
        QCOMPARE(run.finish(), 1);
        VERIFY_CONTAINS(run.errors(), "running 2 of 2: changes/parcel.sql::broken::shop");
        VERIFY_CONTAINS(run.errors(), "\"no_such_table\" does not exist");

        Program unconfirmed(migrate({"--contexts", "cleanup"}));
        QCOMPARE(unconfirmed.finish(), 1);
        VERIFY_CONTAINS(unconfirmed.errors(), "--yes");
        Program readOnly(migrate({"--contexts", "weights", "--read-only"}));
        QCOMPARE(readOnly.finish(), 1);
        VERIFY_CONTAINS(readOnly.errors(), "read-only");
        Program otherRoot(migrate({"--contexts", "base", "--search-path", sourcePath("tests")}));
        QCOMPARE(otherRoot.finish(), 1);
        VERIFY_CONTAINS(otherRoot.errors(), "has already run");
        QCOMPARE(columns(), "id status");
    }

    void showsANewColumnInChangesAsANewRelation()
    {
        SKIP_WITHOUT_LIQUIBASE();
        m_server.sql(
            "CREATE TABLE parcel (id int PRIMARY KEY, status text); CREATE PUBLICATION parcels FOR TABLE parcel");
        MainWindow window;
        window.resize(1360, 860);
        window.show();
        const WatchRequest request{{.publications = {"parcels"}}};
        View *changes = window.openView(window.addServer("sandbox", m_server.config()),
                                        {"changes", {{"request", QVariant::fromValue(request)}}});
        QTRY_VERIFY_WITH_TIMEOUT(changes->status().contains("streaming"), 20'000);
        m_server.sql("INSERT INTO parcel VALUES (1, 'new')");

        child<QAction>(&window, "migrate")->trigger();
        auto *dialog = child<MigrationDialog>(&window);
        child<QLineEdit>(dialog, "changelog")->setText(changelog());
        child<QLineEdit>(dialog, "liquibase")->setText(liquibase());
        QTest::keyClicks(child<QLineEdit>(dialog, "contexts"), "weights");
        screenshot(dialog, "migrate-empty");
        clickButton(dialog, "Preview");
        QTRY_COMPARE_WITH_TIMEOUT(child<QListWidget>(dialog)->count(), 1, 120'000);
        VERIFY_CONTAINS(child<QPlainTextEdit>(dialog, "sqlPreview")->toPlainText(), "ADD COLUMN weight");
        QCOMPARE(columns(), "id status");
        clickButton(dialog, "Apply");
        QTRY_VERIFY_WITH_TIMEOUT(child<Banner>(dialog)->text().contains("1 changeset applied"), 120'000);
        screenshot(dialog, "migrate");
        QCOMPARE(columns(), "id status weight");

        const auto relations = [model = child<EventList>(changes)->table()->model()] {
            QStringList rows;
            for (int row = 0; row < model->rowCount(); ++row)
                rows.append(rowText(model, row));
            return rows.filter("relation", Qt::CaseInsensitive);
        };
        QTRY_COMPARE_WITH_TIMEOUT(relations().size(), 2, 20'000);
        QVERIFY(!relations()[0].contains("weight"));
        VERIFY_CONTAINS(relations()[1], "weight");
    }

    void previewsAgainstASavedProfile()
    {
        SKIP_WITHOUT_LIQUIBASE();
        Keywords keywords = m_server.config().keywords;
        const Profile profile = must(ProfileStore().save(
            {.name = "staging", .keywords = keywords, .passwordCommand = "echo " + keywords["password"]}));
        MainWindow window;
        window.show();
        child<QAction>(&window, "migrate")->trigger();
        auto *dialog = child<MigrationDialog>(&window);
        QCOMPARE(child<QComboBox>(dialog)->currentText(), profile.name);
        child<QLineEdit>(dialog, "changelog")->setText(changelog());
        child<QLineEdit>(dialog, "liquibase")->setText(liquibase());
        child<QLineEdit>(dialog, "contexts")->setText("base,cleanup");
        clickButton(dialog, "Preview");
        QTRY_COMPARE_WITH_TIMEOUT(child<QListWidget>(dialog)->count(), 2, 120'000);
        const auto *apply = child<QPushButton>(dialog, "apply");
        QVERIFY(!apply->isEnabled());
        screenshot(dialog, "migrate-destructive");
        QTest::keyClicks(child<QLineEdit>(dialog, "typedName"), "postgres");
        QVERIFY(apply->isEnabled());
    }
};

TUSK_TEST(MigrationTest)
#include "migration_test.moc"
