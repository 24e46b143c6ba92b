#include "tests/stream/watching.h"

#include <QRandomGenerator>

using namespace Tusk;
using namespace Tusk::Testing;

class PgoutputTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"max_prepared_transactions", "4"}}}};

private Q_SLOTS:
    void init() { resetServer(m_server); }

    void printsAndParsesPositions()
    {
        QCOMPARE(must(Lsn::parse(u"0/16B6C50")).value, 23817296U);
        QCOMPARE(must(Lsn::parse(u"23817296")).toString(), "0/16B6C50");
        QCOMPARE(must(Lsn::parse(u"ffffffff/a")).toString(), "FFFFFFFF/A");
        for (const char16_t *bad : {u"", u"0/", u"1/2/3", u"0/100000000", u"-1", u"g/1"})
            QVERIFY(!Lsn::parse(bad));
    }

    void showsFourTransactionsOnATable()
    {
        SKIP_BEFORE_VERSION(m_server, 11);
        m_server.sql("CREATE TABLE temp (id int PRIMARY KEY, val text)");
        const JsonEvents events =
            eventsOf(m_server,
                     {"INSERT INTO temp VALUES (1, 'a'), (2, 'b'), (3, NULL)", "UPDATE temp SET val = 'x' WHERE id < 3",
                      "DELETE FROM temp WHERE id = 2; DELETE FROM temp WHERE id = 3", "TRUNCATE temp"});
        QCOMPARE(kindsOf(events), "begin relation insert insert insert commit begin update update commit "
                                  "begin delete delete commit begin relation truncate commit");
        QCOMPARE(member(events[4], "after"), R"({"id":"3","val":null})");
        QVERIFY(!events[7].contains("before"));
        QCOMPARE(member(events[11], "before"), R"({"id":"2"})");
        QCOMPARE(member(events[12], "before"), R"({"id":"3"})");
        QCOMPARE(member(events[16], "tables"), R"([{"schema":"public","table":"temp"}])");
        QCOMPARE(events[0]["final_lsn"], events[5]["lsn"]);
        QCOMPARE(events[2]["xid"], events[0]["xid"]);
    }

    void showsEmptyTransactionsWhereTheServerSendsThem()
    {
        m_server.sql("CREATE TABLE temp AS SELECT 1 AS id");
        QCOMPARE(kindsOf(eventsOf(m_server, {"ANALYZE temp"})), m_server.version() < 15 ? "begin commit" : "");
    }

    void keepsNullUnchangedAndNotSentApart()
    {
        m_server.sql(
            R"(CREATE TABLE doc (id int PRIMARY KEY, note text, body text); ALTER TABLE doc ALTER body SET STORAGE EXTERNAL;
                        INSERT INTO doc VALUES (1, 'n', repeat('x', 9000)))");
        const JsonEvents updates =
            only(eventsOf(m_server, {"UPDATE doc SET note = NULL", "UPDATE doc SET id = 2",
                                     "ALTER TABLE doc REPLICA IDENTITY FULL", "UPDATE doc SET note = ''"}),
                 "update");
        QCOMPARE(member(updates[0], "after"), R"({"id":"1","note":null})");
        QCOMPARE(member(updates[0], "unchanged"), R"(["body"])");
        QCOMPARE(member(updates[1], "before"), R"({"id":"1"})");
        QCOMPARE(updates[2]["before"]["body"].toString().size(), 9000);
        QVERIFY(updates[2]["before"]["note"].isNull());
        QCOMPARE(updates[2]["after"]["note"], "");
    }

    void readsEachRowUnderItsOwnColumns()
    {
        m_server.sql("CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id int PRIMARY KEY, old text)");
        const JsonEvents events =
            eventsOf(m_server, {"INSERT INTO t VALUES (1, 'a')", "ALTER TABLE t DROP old, ADD new mood",
                                "INSERT INTO t VALUES (2, 'ok')"});
        QCOMPARE(member(only(events, "insert")[0], "after"), R"({"id":"1","old":"a"})");
        QCOMPARE(member(only(events, "insert")[1], "after"), R"({"id":"2","new":"ok"})");
        QCOMPARE(only(events, "type").first()["name"], "mood");
    }

    void showsLogicalMessagesByDefault()
    {
        SKIP_BEFORE_VERSION(m_server, 14);
        const JsonEvents messages =
            only(eventsOf(m_server, {R"(SELECT pg_logical_emit_message(false, 'raw', '\xff00'::bytea))",
                                     "SELECT pg_logical_emit_message(true, 'audit', 'héllo')"}),
                 "message");
        QCOMPARE(messages[0]["content_hex"], "ff00");
        QCOMPARE(messages[0]["transactional"], false);
        QCOMPARE(messages[1]["content"], "héllo");
        QCOMPARE(messages[1]["prefix"], "audit");
    }

    void showsOrigins()
    {
        SKIP_BEFORE_VERSION(m_server, 11);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY); SELECT pg_replication_origin_create('east')");
        const JsonEvents events =
            eventsOf(m_server, {"SELECT pg_replication_origin_session_setup('east')",
                                "SELECT pg_replication_origin_xact_setup('1/2', now()); INSERT INTO t VALUES (1)",
                                "SELECT pg_replication_origin_session_reset()"});
        QCOMPARE(only(events, "origin").size(), 1);
        QCOMPARE(only(events, "origin").at(0)["origin"], "east");
        QCOMPARE(only(events, "origin").at(0)["origin_lsn"], "1/2");
    }

    void marksAbortedSubtransactionsInAStream_data()
    {
        QTest::addColumn<QString>("streaming");
        QTest::addColumn<int>("version");
        QTest::newRow("on") << "on" << 14;
        QTest::newRow("parallel") << "parallel" << 16;
    }

    void marksAbortedSubtransactionsInAStream()
    {
        QFETCH(QString, streaming);
        QFETCH(int, version);
        SKIP_BEFORE_VERSION(m_server, version);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY)");
        m_server.set("logical_decoding_work_mem", "64kB");
        Watch watch(m_server.uri(), {"--publication", "everything", "--option", "streaming=" + streaming});
        watch.awaitReady();
        m_server.sql("BEGIN; INSERT INTO t SELECT generate_series(1, 2000); SAVEPOINT s; INSERT INTO t SELECT "
                     "generate_series(3001, 6000)");
        must(m_server.connect()->execute("CREATE TABLE flush_wal ()", {}));
        QVERIFY(watch.waitForOutput(R"("id":"3001")"));
        m_server.sql("ROLLBACK TO s; COMMIT");
        QVERIFY(watch.waitForOutput("stream_commit"));
        QCOMPARE(watch.interrupt(), 0);

        const JsonEvents events = watch.jsonLines();
        const QJsonObject abort = only(events, "stream_abort").value(0);
        JsonEvents standing = only(events, "insert");
        QVERIFY(standing.removeIf([&](const QJsonObject &event) { return event["subxid"] == abort["subxid"]; }) > 0);
        QCOMPARE(insertedIds(standing), idsUpTo(2000));
        QCOMPARE(only(events, "stream_start").size(), only(events, "stream_stop").size());
        QCOMPARE(only(events, "stream_commit")[0]["xid"], abort["xid"]);
    }

    void decodesTwoPhaseTransactions()
    {
        SKIP_BEFORE_VERSION(m_server, 15);
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY)");
        m_server.set("logical_decoding_work_mem", "64kB");
        Watch watch(m_server.uri(),
                    {"--publication", "everything", "--option", "two_phase=on", "--option", "streaming=on"});
        watch.awaitReady();
        for (const char *sql : {"BEGIN; INSERT INTO t VALUES (1); PREPARE TRANSACTION 'one'", "COMMIT PREPARED 'one'",
                                "BEGIN; INSERT INTO t SELECT generate_series(2, 3000); PREPARE TRANSACTION 'two'"})
            m_server.sql(sql);
        QVERIFY(watch.waitForOutput("stream_prepare"));
        m_server.sql("ROLLBACK PREPARED 'two'");
        QVERIFY(watch.waitForOutput("rollback_prepared"));
        QCOMPARE(watch.interrupt(), 0);
        const JsonEvents events = watch.jsonLines();
        QCOMPARE(kindsOf(events.first(5)), "begin_prepare relation insert prepare commit_prepared");
        QCOMPARE(events[4]["gid"], "one");
        QCOMPARE(events.last()["gid"], "two");
    }

    void decodesBinaryAsTheServerPrintsIt()
    {
        SKIP_BEFORE_VERSION(m_server, 14);
        const QStringList values = {"true",
                                    "(-32768)::int2",
                                    "2147483647",
                                    "(-9223372036854775807)::int8",
                                    "1.1::float4",
                                    "1e100::float8",
                                    "'NaN'::float8",
                                    "'-Infinity'::float4",
                                    "1e15::float8",
                                    "0.00001::float8",
                                    "123456789.125::float8",
                                    "'-0'::float8",
                                    "1000000::float4",
                                    "0::numeric",
                                    "(-12345678901234567890.000120)",
                                    "0.00000001",
                                    "'NaN'::numeric",
                                    "'Infinity'::numeric",
                                    "1e20",
                                    "'é\"x'::text",
                                    "'ab'::char(4)",
                                    "'v'::varchar",
                                    "'n'::name",
                                    "'\\x00ff'::bytea",
                                    "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid",
                                    "'{\"a\": 1}'::json",
                                    "'{\"a\": [1.10]}'::jsonb",
                                    "'2027-01-02'::date",
                                    "'0044-03-15 BC'::date",
                                    "'infinity'::date",
                                    "'1999-12-31 23:59:59.12'::timestamp",
                                    "'2027-01-02 03:04:05+02'::timestamptz",
                                    "'-infinity'::timestamptz",
                                    "'24:00'::time",
                                    "'01:02:03.5+05:30'::timetz",
                                    "'1 year 2 mons -3 days 04:05:06.7'::interval",
                                    "'0'::interval",
                                    "'-1 day -1 sec'::interval",
                                    "42::oid",
                                    "'10.0.0.1/8'::inet",
                                    "'::1'::inet",
                                    "'1/A'::pg_lsn",
                                    "ARRAY[1, NULL]",
                                    "'{}'::int[]",
                                    "'[0:1][1:1]={{a},{\"b c\"}}'::text[]",
                                    "ARRAY['NULL', '', 'q\"\\']",
                                    "ARRAY['2027-01-02 03:04'::timestamp]",
                                    "ARRAY[1.50]"};
        QStringList columns;
        for (const QString &value : values)
            columns.append(QString("%1 AS c%2").arg(value).arg(columns.size()));
        m_server.sql("CREATE TABLE source AS SELECT '(1,2)'::point AS other, " + columns.join(", ") +
                     "; CREATE TABLE t (LIKE source)");

        QJsonObject binary =
            only(eventsOf(m_server, {"INSERT INTO t TABLE source"}, {"--option", "binary=true"}), "insert")[0]["after"]
                .toObject();
        Watch text(m_server.uri(), {"--copy-of", "pending", "--until-caught-up"});
        QCOMPARE(text.finish(), 0);
        const QJsonObject expected = only(text.jsonLines(), "insert")[0]["after"].toObject();
        QCOMPARE(binary["other"].toString(), "\\x3ff00000000000004000000000000000");
        for (int index = 0; index < values.size(); ++index)
            QCOMPARE(binary[QString("c%1").arg(index)].toString(), expected[QString("c%1").arg(index)].toString());
    }

    void showsOtherEncodings_data()
    {
        QTest::addColumn<QString>("encoding");
        QTest::addColumn<QString>("bytes");
        QTest::addColumn<QString>("expected");
        QTest::newRow("LATIN1") << "LATIN1"
                                << "636166e9"
                                << R"("v":"café")";
        QTest::newRow("EUC_JP") << "EUC_JP"
                                << "c6fccbdc"
                                << R"("v":"日本")";
        QTest::newRow("SQL_ASCII holding UTF-8") << "SQL_ASCII"
                                                 << "c3a9"
                                                 << R"("v":"é")";
        QTest::newRow("SQL_ASCII holding other bytes") << "SQL_ASCII"
                                                       << "61e9"
                                                       << R"("v":"61e9")";
    }

    void showsOtherEncodings()
    {
        QFETCH(QString, encoding);
        QFETCH(QString, bytes);
        QFETCH(QString, expected);
        const QString name = "db" + bytes;
        m_server.sql(QString("CREATE DATABASE %1 ENCODING '%2' LC_COLLATE 'C' LC_CTYPE 'C' TEMPLATE template0")
                         .arg(name, encoding));
        const ConnectionPtr there = must(Connection::open(m_server.config().withDatabase(name), {}));
        must(there->execute("CREATE TABLE t (v text); CREATE PUBLICATION p FOR TABLE t", {}));
        QUrl uri(m_server.uri());
        uri.setPath('/' + name);
        Watch watch(uri.toString(QUrl::FullyEncoded), {"--publication", "p", "--count", "4"});
        watch.awaitReady();
        must(there->execute(
            QString("INSERT INTO t VALUES (convert_from(decode('%1', 'hex'), '%2'))").arg(bytes, encoding), {}));
        QCOMPARE(watch.finish(), 0);
        VERIFY_CONTAINS(QString::fromUtf8(watch.output()), expected);
    }

    void outputRebuildsARandomlyChangedTable()
    {
        m_server.sql("CREATE TABLE t (id int PRIMARY KEY, a text, b text); ALTER TABLE t ALTER b SET STORAGE EXTERNAL");
        const QStringList values = {"NULL",
                                    "''",
                                    "E'tab\\t \"q\" \\\\ \\n\\x01'",
                                    "'🐘 ü'",
                                    "md5(random()::text)",
                                    "repeat(md5(random()::text), 100)"};
        QRandomGenerator random(7);
        QStringList transactions;
        for (int count = 0; count < 300; ++count) {
            QString script = "BEGIN;";
            for (int left = random.bounded(1, 6); left > 0; --left) {
                const QStringList statements = {
                    "INSERT INTO t VALUES ($id, $v, $w) ON CONFLICT (id) DO UPDATE SET b = excluded.b;",
                    "INSERT INTO t VALUES ($id, $w, $v) ON CONFLICT DO NOTHING;",
                    "UPDATE t SET a = $v WHERE id % 7 = $id % 7;",
                    "UPDATE t SET id = -id WHERE id = $id AND NOT EXISTS (SELECT FROM t WHERE id = -$id);",
                    "DELETE FROM t WHERE id = $id;",
                    "SAVEPOINT s; DELETE FROM t; ROLLBACK TO s;"};
                script += QString(statements[random.bounded(6)])
                              .replace("$id", QString::number(random.bounded(1, 60)))
                              .replace("$v", values[random.bounded(6)])
                              .replace("$w", values[random.bounded(6)]);
            }
            transactions.append(script + (random.bounded(8) == 0 ? "ROLLBACK" : "COMMIT"));
        }

        QMap<int, QJsonObject> rows;
        for (const QJsonObject &event : eventsOf(m_server, transactions)) {
            if (!event.contains("before") && !event.contains("after"))
                continue;
            QJsonObject row = rows.take(event[event.contains("before") ? "before" : "after"]["id"].toString().toInt());
            const QJsonObject after = event["after"].toObject();
            for (const QString &column : after.keys())
                row[column] = after[column];
            if (!after.isEmpty())
                rows.insert(row["id"].toString().toInt(), row);
        }
        const QJsonArray table =
            QJsonDocument::fromJson(
                m_server.sql("SELECT json_agg(json_build_object('id', id::text, 'a', a, 'b', b) ORDER BY id) FROM t")
                    .toUtf8())
                .array();
        QVERIFY(table.size() > 20);
        QJsonArray rebuilt;
        for (const QJsonObject &row : rows)
            rebuilt.append(row);
        QCOMPARE(rebuilt, table);
    }
};

TUSK_TEST(PgoutputTest)
#include "pgoutput_test.moc"
