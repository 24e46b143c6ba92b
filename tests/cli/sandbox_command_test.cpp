#include "core/sandbox/standing_sandbox.h"
#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

using namespace Tusk;
using namespace Tusk::Testing;

class SandboxCommandTest : public QObject
{
    Q_OBJECT

    /// Standard output, or standard error after a failure.
    static QString cli(const QStringList &arguments)
    {
        Program run(arguments);
        return run.finish() == 0 ? QString(run.output().trimmed()) : run.errors();
    }
    QString start(const QStringList &more = {}) const
    {
        return cli(QStringList{"sandbox", "start", "--dir", folder()} + more);
    }
    static QString sql(const QString &uri, const QString &text)
    {
        return cli({"query", "-d", uri, "--format", "csv", "-c", text}).section('\n', -1);
    }
    QString folder() const { return m_temporary->path(); }

    std::unique_ptr<QTemporaryDir> m_temporary;

private Q_SLOTS:
    void init() { m_temporary = std::make_unique<QTemporaryDir>(); }
    void cleanup() { cli({"sandbox", "stop", "--dir", folder()}); }

    void keepsItsDataUntilAFreshStart()
    {
        const QTemporaryDir elsewhere;
        const QString yaml = elsewhere.filePath("pg.yml");
        const QString uri = start({"--user", "ada", "--password", "p@ss: #\"'é", "--dbname", "my shop", "--set",
                                   "work_mem=9MB", "--yaml", yaml});
        QCOMPARE(sql(uri, "CREATE TABLE kept (); SELECT concat_ws(' ', user, current_database(), "
                          "current_setting('work_mem'), current_setting('wal_level'))"),
                 "ada my shop 9MB logical");
        QCOMPARE(
            cli({"query", "--config", yaml + ".missing", "--config", yaml, "--format", "csv", "-c", "SELECT user"}),
            "user\nada");
        QVERIFY(!(QFile::permissions(yaml) & (QFile::ReadGroup | QFile::ReadOther)));
        VERIFY_CONTAINS(cli({"sandbox", "log", "--dir", folder()}), "ready to accept connections");

        QCOMPARE(cli({"sandbox", "stop", "--dir", folder()}), "");
        QVERIFY(!isRunning(SandboxFolder(folder()).primary()));
        VERIFY_CONTAINS(start({"--user", "bob"}), "another user or password");
        VERIFY_CONTAINS(start({"--set", "work_mem=plenty"}), "work_mem");
        QCOMPARE(start(), uri);
        QCOMPARE(sql(uri, "SELECT to_regclass('kept') || current_setting('work_mem')"), "kept9MB");

        writeFile(folder() + "/notes.txt", "mine");
        QCOMPARE(sql(start({"--fresh", "--yaml", yaml}), "SELECT to_regclass('kept') IS NULL"), "t");
        QVERIFY(QFile::exists(folder() + "/notes.txt"));
    }

    void leavesOtherPeoplesFilesAlone()
    {
        const QTemporaryDir elsewhere;
        writeFile(elsewhere.filePath("prod.yml"), "pgsql: {}");
        VERIFY_CONTAINS(start({"--yaml", elsewhere.filePath("prod.yml")}), "not a sandbox's connection file");
        QDir(folder()).mkdir("primary");
        writeFile(folder() + "/primary/precious", "data");
        VERIFY_CONTAINS(start({"--fresh"}), "not a sandbox that Tuskscope made");
        QVERIFY(QFile::exists(folder() + "/primary/precious"));
    }

    void namesTheVersionsThatAreInstalled() { VERIFY_CONTAINS(start({"--pg-version", "7"}), "Installed versions: "); }

    void replicatesToASubscriber()
    {
        const QStringList uris = start({"--subscriber"}).split('\n');
        QVERIFY2(uris.size() == 2 && uris[1].startsWith("postgresql://"), qPrintable(uris.join('\n')));
        sql(uris[0],
            "CREATE TABLE parcel (id int PRIMARY KEY); CREATE TABLE keyless (n int); INSERT INTO parcel VALUES (1)");
        QCOMPARE(start(), uris.join('\n'));
        QCOMPARE(sql(uris[0], "INSERT INTO parcel VALUES (2); UPDATE keyless SET n = 1; SELECT 'done'"), "done");
        QTRY_COMPARE_WITH_TIMEOUT(sql(uris[1], "SELECT sum(id) FROM parcel"), "3", 60'000);
    }

    void readsItsRecordAndRefusesANewerOne()
    {
        const SandboxRecord record = must(SandboxFolder(sourcePath("tests/samples/sandbox-1")).read()).value();
        QCOMPARE(record.server.user, "ada");
        QCOMPARE(record.server.settings.value("work_mem"), "8MB");
        QCOMPARE(record.subscriberPort, 54322);
        writeFile(folder() + "/tuskscope-sandbox.json", "{\"version\": 2}");
        VERIFY_CONTAINS(start({"--fresh"}), "newer Tuskscope");
    }
};

TUSK_TEST(SandboxCommandTest)
#include "sandbox_command_test.moc"
