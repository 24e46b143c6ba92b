#include "core/compare/comparison_report.h"
#include "tests/doctor/scenario_stage.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

class CompareTest : public QObject
{
    Q_OBJECT

    void onBoth(const QString &sql)
    {
        m_stage.publisher.sql(sql);
        m_stage.subscriber.sql(sql);
    }

    void subscribe(const QString &publication)
    {
        m_stage.publisher.sql("CREATE PUBLICATION stock " + publication);
        m_stage.subscriber.sql(
            QString("CREATE SUBSCRIPTION depot CONNECTION '%1' PUBLICATION stock").arg(m_stage.publisher.uri()));
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel"),
                                  "t", 60'000);
    }

    Comparison run(const CompareOptions &options = {})
    {
        return must(compare(*m_stage.publisher.connect(), *m_stage.subscriber.connect(), options, {}));
    }

    /// "missing 4, changed 7".
    static QString listOf(const TableComparison &table)
    {
        QStringList parts{table.notChecked};
        for (const RowDifference &row : table.rows.differences) {
            const SqlValues values = row.publisher + row.subscriber;
            parts.append(row.kind() + (row.isConfirmed ? " " : "? ") + values.first().value_or("NULL"));
        }
        parts.removeAll(QString());
        parts.sort();
        return parts.join(", ");
    }

    ScenarioStage m_stage;

private Q_SLOTS:
    void init() { m_stage.clear(); }

    void findsAndRepairsRows_data()
    {
        QTest::addColumn<QString>("ours");
        QTest::addColumn<QString>("theirs");
        const QString plain = "id bigint PRIMARY KEY, code text, amount numeric, doc json";
        QTest::newRow("ranges") << plain << plain;
        QTest::newRow("two-column key") << "id bigint, code text, amount numeric, doc json, PRIMARY KEY (code, id)"
                                        << "id bigint, code text, amount numeric, doc json, PRIMARY KEY (code, id)";
        QTest::newRow("no index on the subscriber") << plain << "id bigint, code text, amount numeric, doc json";
    }

    void findsAndRepairsRows()
    {
        QFETCH(QString, ours);
        QFETCH(QString, theirs);
        m_stage.publisher.sql("CREATE TABLE item (" + ours + ')');
        m_stage.subscriber.sql("CREATE TABLE item (" + theirs + ')');
        onBoth(
            R"(INSERT INTO item SELECT n, md5((n % 999)::text) || E'\'\\', n, '{"a": 1}' FROM generate_series(1, 40000) n)");
        QCOMPARE(listOf(run({.tables = {"item"}}).tables.first()), "");

        m_stage.subscriber.sql(
            "DELETE FROM item WHERE id IN (1, 40000); INSERT INTO item VALUES (0, '', 0), (50000, 'z', 0);"
            "UPDATE item SET amount = -amount WHERE id = 777; UPDATE item SET doc = NULL WHERE id = 20000;"
            "UPDATE item SET amount = 61 - amount WHERE id IN (30, 31)");
        const Comparison comparison = run({.tables = {"item"}});
        QCOMPARE(listOf(comparison.tables.first()),
                 "changed 20000, changed 30, changed 31, changed 777, extra 0, extra 50000, missing 1, missing 40000");
        QCOMPARE(comparison.tables.first().rows.publisherRows, 40000);
        m_stage.subscriber.sql(repairScript(comparison));
        QVERIFY(m_stage.becomesSame("item"));
        QVERIFY(!run({.tables = {"item"}}).differs());
    }

    void keepsRowsWhoseDeletesAreFilteredOut()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 15);
        onBoth("CREATE TABLE item (id integer PRIMARY KEY)");
        m_stage.publisher.sql("INSERT INTO item VALUES (1), (20);"
                              "CREATE PUBLICATION archive FOR TABLE item WITH (publish = 'insert');"
                              "CREATE PUBLICATION stock FOR TABLE item WHERE (id > 10)");
        m_stage.subscriber.sql(QString("CREATE SUBSCRIPTION depot CONNECTION '%1' PUBLICATION archive, stock")
                                   .arg(m_stage.publisher.uri()));
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel"),
                                  "t", 60'000);
        m_stage.publisher.sql("DELETE FROM item");
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT count(*) FROM item"), "1", 30'000);
        const TableComparison table = run().tables.first();
        QCOMPARE(listOf(table), "extra 1");
        VERIFY_CONTAINS(table.notes.join(' '), "update, delete for fewer rows");
        QVERIFY(table.rowRepairs.isEmpty());
    }

    void tellsApartWhatHashesAlike_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("ours");
        QTest::addColumn<QString>("theirs");
        QTest::newRow("halves of a bigint") << "bigint"
                                            << "1"
                                            << "4294967296";
        QTest::newRow("sign") << "numeric"
                              << "5"
                              << "-5";
        QTest::newRow("NaN") << "numeric"
                             << "'NaN'"
                             << "NULL";
        QTest::newRow("empty text") << "text"
                                    << "''"
                                    << "NULL";
        QTest::newRow("sign in JSON") << "jsonb"
                                      << "'[1]'"
                                      << "'[-1]'";
        QTest::newRow("nesting in JSON") << "jsonb"
                                         << "'[[1], 2]'"
                                         << "'[[1, 2]]'";
        QTest::newRow("a month") << "interval"
                                 << "'1 mon'"
                                 << "'30 days'";
        QTest::newRow("last digit") << "float8"
                                    << "0.1"
                                    << "0.10000000000000002";
        QTest::newRow("a microsecond") << "timestamptz"
                                       << "'2027-01-01 00:00:00.000001Z'"
                                       << "'2027-01-01Z'";
    }

    void tellsApartWhatHashesAlike()
    {
        QFETCH(QString, type);
        QFETCH(QString, ours);
        QFETCH(QString, theirs);
        const QString make =
            "CREATE TABLE item (id int PRIMARY KEY, value %1); INSERT INTO item VALUES (1, %2), (2, %3)";
        m_stage.publisher.sql(make.arg(type, ours, ours));
        m_stage.subscriber.sql(make.arg(type, ours, theirs));
        QCOMPARE(listOf(run({.tables = {"item"}}).tables.first()), "changed 2");
    }

    void countsCopiesOfRowsWithNoKey()
    {
        onBoth("CREATE TABLE log (line text, doc json); INSERT INTO log SELECT n % 500, '{}' FROM generate_series(1, "
               "1500) n");
        m_stage.publisher.sql("INSERT INTO log VALUES ('7', '{}')");
        m_stage.subscriber.sql("INSERT INTO log VALUES ('8', '{}'), (NULL, NULL)");
        const Comparison comparison = run({.tables = {"log"}});
        QCOMPARE(listOf(comparison.tables.first()), "extra 8, extra NULL, missing 7");
        m_stage.subscriber.sql(repairScript(comparison));
        QVERIFY(m_stage.becomesSame("log"));
    }

    void comparesStructureAndSequences()
    {
        m_stage.publisher.sql(
            "CREATE TABLE item (id serial PRIMARY KEY, code text UNIQUE, price numeric(8, 2), note text);"
            "INSERT INTO item (code, price) VALUES ('a', 1.5), ('b', 100)");
        m_stage.subscriber.sql(
            "CREATE TABLE item (price numeric(9, 4), code varchar(4) NOT NULL, id bigserial PRIMARY KEY, own int);"
            "INSERT INTO item VALUES (1.5, 'a', 1), (100, 'b', 2)");
        const Comparison comparison = run({.tables = {"item"}});
        QStringList kinds;
        for (const StructureDifference &difference : comparison.tables.first().structure)
            kinds.append(difference.kindName() + ' ' + difference.column);
        QCOMPARE(kinds.join(", "), "type id, type code, not-null code, type price, missing-column note, key code");
        QCOMPARE(listOf(comparison.tables.first()), "");
        QCOMPARE(comparison.sequences.lagging.value(0).name, "public.item_id_seq");
        m_stage.subscriber.sql(repairScript(comparison));
        QVERIFY(!run({.tables = {"item"}}).differs());
    }

    void findsALaggingSequenceAmongManyEmptyTables()
    {
        QString tables;
        QStringList names;
        for (int number = 0; number < 210; ++number) {
            names.append(QString("t%1").arg(number));
            tables += QString("CREATE TABLE %1 (id serial);").arg(names.last());
        }
        onBoth(tables + "INSERT INTO t7 VALUES (5)");
        const SequenceCheck check = run({.tables = names}).sequences;
        QCOMPARE(check.unchecked, 0);
        QCOMPARE(check.lagging.size(), 1);
        QCOMPARE(check.lagging.first().name, "public.t7_id_seq");
    }

    void foldsATypedNameAsTheServerDoes()
    {
        onBoth("CREATE TABLE ÄRGER (id int)");
        QCOMPARE(run({.tables = {"ÄRGER"}}).tables.first().table, "public.Ärger");
    }

    void honoursRowFiltersAndColumnLists()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 15);
        onBoth("CREATE TABLE item (id int PRIMARY KEY, code text, secret text)");
        m_stage.publisher.sql("INSERT INTO item SELECT n, n, 's' FROM generate_series(1, 20) n");
        subscribe("FOR TABLE item (id, code) WHERE (id % 2 = 0)");
        QVERIFY(!run().differs());
        m_stage.subscriber.sql("DELETE FROM item WHERE id = 4; INSERT INTO item VALUES (101, 'outside the filter')");
        QCOMPARE(listOf(run().tables.first()), "missing 4");
    }

    void leavesOutChangesInFlight()
    {
        onBoth("CREATE TABLE item (id int PRIMARY KEY, amount int)");
        m_stage.publisher.sql("INSERT INTO item SELECT n, 0 FROM generate_series(1, 3000) n");
        subscribe("FOR TABLE item");
        m_stage.subscriber.sql("DELETE FROM item WHERE id = 2500");
        const SteadyLoad load(
            m_stage.publisher.config(),
            "UPDATE item SET amount = amount + 1 WHERE id < 200; INSERT INTO item SELECT max(id) + 1, 0 FROM item;"
            "DELETE FROM item WHERE id > 3000 AND id = (SELECT max(id) - 3 FROM item)");
        QTRY_VERIFY(load.rounds() > 10);
        for (int attempt = 0; attempt < 5; ++attempt)
            QCOMPARE(listOf(run({.catchUpLimit = 60s}).tables.first()), "missing 2500");
    }

    void repairsNothingWhileTheSubscriberIsBehind()
    {
        onBoth("CREATE TABLE item (id int PRIMARY KEY)");
        subscribe("FOR TABLE item");
        m_stage.subscriber.sql("ALTER SUBSCRIPTION depot DISABLE");
        QTRY_COMPARE(m_stage.subscriber.sql("SELECT count(pid) FROM pg_stat_subscription"), "0");
        m_stage.publisher.sql("INSERT INTO item VALUES (1)");
        const Comparison comparison = run();
        QCOMPARE(listOf(comparison.tables.first()), "missing? 1");
        QCOMPARE(repairScript(comparison), "");
    }

    void stopsAtTheLimitOrWhenCancelled()
    {
        onBoth("CREATE TABLE item (id int PRIMARY KEY)");
        m_stage.publisher.sql("INSERT INTO item SELECT generate_series(1, 500)");
        const TableComparison table = run({.tables = {"item"}, .mostDifferences = 20}).tables.first();
        QCOMPARE(table.summary(), "20 rows missing, and more");

        const CancelToken token;
        const CompareOptions options{.tables = {"item"}, .progress = [&](const QString &, double) { token.cancel(); }};
        QCOMPARE(compare(*m_stage.publisher.connect(), *m_stage.subscriber.connect(), options, {token}).error().kind,
                 Error::Kind::Cancelled);
    }

    void commandReportsByItsExitStatus()
    {
        onBoth(R"(CREATE TABLE "Odd Name" (id int PRIMARY KEY, code text); INSERT INTO "Odd Name" VALUES (1, 'a'))");
        const QStringList both{"compare", "-d", m_stage.publisher.uri(), "--subscriber", m_stage.subscriber.uri()};
        QCOMPARE(Program(both + QStringList{"--table", "Odd Name"}).finish(), 0);

        m_stage.subscriber.sql(R"(UPDATE "Odd Name" SET code = E'\x1b[2J')");
        Program json(both + QStringList{"--table", R"(public."Odd Name")", "--format", "json"});
        QCOMPARE(json.finish(), 3);
        QCOMPARE(QJsonDocument::fromJson(json.output())["tables"][0]["differences"][0]["publisher"]["code"].toString(),
                 "a");
        Program text(both + QStringList{"--table", "Odd Name"});
        QCOMPARE(text.finish(), 3);
        QVERIFY(!text.output().contains('\x1b'));

        const std::pair<QStringList, const char *> mistakes[] = {
            {both, "receives no table"},
            {both + QStringList{"--table", "odd name"}, "Did you mean"},
            {{"compare", "-d", m_stage.publisher.uri(), "--subscriber", m_stage.publisher.uri()},
             "publisher's own database"}};
        for (const auto &[arguments, complaint] : mistakes) {
            Program wrong(arguments);
            QCOMPARE(wrong.finish(), 1);
            VERIFY_CONTAINS(wrong.errors(), complaint);
        }
    }
};

TUSK_TEST(CompareTest)

} // namespace Tusk::Testing

#include "compare_test.moc"
