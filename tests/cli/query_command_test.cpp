#include "tests/support/program.h"
#include "tests/support/test_server.h"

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
