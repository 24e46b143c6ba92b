#include "tests/support/files.h"
#include "tests/support/program.h"
#include "tests/support/test_server.h"

#include <QStringEncoder>

using namespace Tusk;
using namespace Tusk::Testing;

class QueryCommandTest : public QObject
{
    Q_OBJECT

    QStringList query(const QStringList &arguments) const
    {
        return QStringList{"query", "-d", m_server.uri()} + arguments;
    }

    TestServer m_server;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void writesTheSameCsvAsPsql_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::newRow("awkward values")
            << "SELECT v AS \"a,b\", length(v) AS \"\"\"\" FROM unnest(ARRAY[NULL, '', ' ', '\\.', 'a\\.', '\"', 'é,', "
               "'=1+2', "
               "E'a\\nb', E'\\r', E'tab\\tbed', 'a long one, late comma', 'twelve chars\"', E'\\x1b[0m']) v";
        QTest::newRow("no rows") << "SELECT 1 AS n WHERE false";
        QTest::newRow("no columns") << "SELECT FROM generate_series(1, 2)";
        QTest::newRow("many rows")
            << "SELECT n, md5(n::text), ARRAY[n, 1], n / 7.0::float8 FROM generate_series(1, 30000) n";
    }

    void writesTheSameCsvAsPsql()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        QFETCH(QString, sql);
        Program ours(query({"--format", "csv", "-c", sql}));
        Program psql({m_server.uri(), "-X", "--csv", "-c", sql}, m_server.sandbox().installation().program("psql"));
        QCOMPARE(ours.finish(), 0);
        QCOMPARE(psql.finish(), 0);
        QCOMPARE(ours.output(), psql.output());
    }

    void runsAFileHoweverItWasSaved_data()
    {
        const QString sql = "-- a dump\nCREATE TEMP TABLE t (v text);\nCOPY t (v) FROM stdin;\nit's; $$é\n\\N\n\\.\n\n"
                            "SELECT v, length('a\nb') AS n FROM t;\n";
        const QString windows = QString(sql).replace('\n', "\r\n");
        QTest::addColumn<QByteArray>("bytes");
        QTest::newRow("clean") << sql.toUtf8();
        QTest::newRow("CRLF and a BOM") << "\xef\xbb\xbf" + windows.toUtf8();
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(windows));
    }

    void runsAFileHoweverItWasSaved()
    {
        QFETCH(QByteArray, bytes);
        writeFile(m_folder.filePath("saved.sql"), bytes);
        Program run(query({"--format", "csv", "-f", m_folder.filePath("saved.sql")}));
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.output(), "v,n\nit's; $$é,3\n,3\n");
    }

    void namesTheCauseOfAFailure_data()
    {
        writeFile(m_folder.filePath("latin1.sql"), "SELECT '\xe9'");
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("expected");
        QTest::newRow("position after inline data")
            << QStringList{"-c", "CREATE TEMP TABLE t (n int); COPY t FROM stdin;\n1\n\\.\nSELECT wrong"}
            << "Line 4: SELECT wrong\n               ^";
        QTest::newRow("not UTF-8") << QStringList{"-f", m_folder.filePath("latin1.sql")} << "not text in UTF-8";
        QTest::newRow("no value") << QStringList{"-c", "SELECT $1, $2", "--param", "1"}
                                  << "takes 2 parameters, and has 1 value";
        QTest::newRow("psql's own") << QStringList{"-c", "\\dt"} << "belong to psql";
        QTest::newRow("no data") << QStringList{"-c", "COPY t FROM STDIN", "--copy-from", "missing.csv"}
                                 << "no file to read";
        QTest::newRow("too slow") << QStringList{"-c", "SELECT pg_sleep(600)", "--timeout", "100ms"} << "Too slow";
        QTest::newRow("cut short") << QStringList{"-c", "SELECT 1 / (3 - n) FROM generate_series(1, 5) n"}
                                   << "cut short after 2 rows";
    }

    void namesTheCauseOfAFailure()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, expected);
        Program run(query(arguments));
        QCOMPARE(run.finish(), 1);
        VERIFY_CONTAINS(run.errors(), expected);
    }

    void copiesThroughItsStandardStreams()
    {
        const QString sql = "CREATE TEMP TABLE t (n int); COPY t FROM STDIN; COPY (SELECT sum(n) FROM t) TO STDOUT";
        Program run(QStringList{"-c", "seq 2 | \"$@\"", "sh", Program::builtProgram("tuskscope-cli")} +
                        query({"-c", sql}),
                    "sh");
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.output(), "3\n");
    }

    void readsNoticesWhileItCopies()
    {
        m_server.sql("CREATE TABLE loud (v text); CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS "
                     "$$ BEGIN RAISE NOTICE '%', new.v; RETURN NULL; END $$;"
                     "CREATE TRIGGER shout BEFORE INSERT ON loud FOR EACH ROW EXECUTE PROCEDURE shout()");
        writeFile(m_folder.filePath("loud"), (QByteArray(10'000, 'x') + '\n').repeated(3000));
        Program run(query({"-c", "COPY loud FROM STDIN", "--copy-from", m_folder.filePath("loud")}));
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.errors().count("NOTICE"), 3000);
    }

    void keepsTheOldFileWhenACopyFails()
    {
        writeFile(m_folder.filePath("kept"), "old");
        Program run(query({"-c", "COPY (SELECT 1 / (90000 - n) FROM generate_series(1, 100000) n) TO STDOUT",
                           "--copy-to", m_folder.filePath("kept")}));
        QCOMPARE(run.finish(), 1);
        QCOMPARE(readFile(m_folder.filePath("kept")), "old");
    }

    void streamsRowsAndCancelsOnTheServer()
    {
        Program run(query({"-c", "SELECT n, pg_sleep(n / 1000 * 600) FROM generate_series(1, 1000) n"}));
        QVERIFY(run.waitForOutput("300"));
        run.process().terminate();
        QCOMPARE(run.finish(), 1);
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"), "0");
    }

    void passesParametersAsValues()
    {
        Program run(query(
            {"--format", "jsonl", "-c", "SELECT $1::text AS a, $2::int + 1 AS b", "--param", "';--", "--param", "-5"}));
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.output(), "{\"a\":\"';--\",\"b\":\"-4\"}\n");
    }
};

TUSK_TEST(QueryCommandTest)
#include "query_command_test.moc"
