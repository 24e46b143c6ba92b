#include "core/server/session_pool.h"
#include "core/server/typed_sql.h"
#include "protocol/base/text.h"
#include "protocol/client/statement_log.h"
#include "protocol/client/transaction.h"
#include "tests/support/fault_proxy.h"
#include "tests/support/pooler.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

class ClientTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    /// The first value of the last result.
    static Result<QString> typed(Connection &connection, const QString &sql, const StatementPolicy &policy = {})
    {
        ResultCollector collector;
        TUSK_CHECK(runTypedSql(connection, {sql}, collector, policy, {}));
        const QList<Row> rows = collector.results.value(collector.results.size() - 1).rows;
        return rows.isEmpty() ? QString() : rows[0].at(0).value_or("NULL");
    }

    static ConnectionPtr openReadOnly(ConnectionConfig config)
    {
        config.readOnly = true;
        return must(Connection::open(config, {}));
    }

    template <typename T>
    static T await(const QFuture<Result<T>> &future)
    {
        return must(future.result());
    }

    static Result<qint32> pidOf(Connection &connection, const Context &) { return connection.backendPid(); }
    bool isAlive(qint32 pid)
    {
        return m_server.sql(QString("SELECT count(*) FROM pg_stat_activity WHERE pid = %1").arg(pid)) == "1";
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_server.sql(R"(CREATE TABLE t (id int); CREATE SEQUENCE s;
            CREATE FUNCTION add_row() RETURNS int LANGUAGE sql AS 'INSERT INTO t VALUES (1) RETURNING id';
            CREATE FUNCTION conflict() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE serialization_failure; END $$;
            CREATE VIEW conflicting AS SELECT conflict();
            CREATE VIEW counting AS SELECT nextval('s'), conflict())");
    }

    void init() { m_server.sql("TRUNCATE t; ALTER SEQUENCE s RESTART"); }

    void staysInStepAfterAFailedCopy_data()
    {
        QTest::addColumn<QString>("table");
        QTest::newRow("before the server reads") << "conflicting";
        QTest::newRow("after the server reads") << "t";
    }

    void staysInStepAfterAFailedCopy()
    {
        QFETCH(QString, table);
        const ConnectionPtr connection = m_server.connect();
        QVERIFY(!connection->queryPipeline({Statement{"COPY " + table + " FROM STDIN"}}, {}));
        QCOMPARE(must(typed(*connection, "SELECT 'next'")), "next");
    }

    void warnsOfAnotherClientEncoding()
    {
        QStringList warnings;
        const ConnectionPtr connection = m_server.connect();
        connection->onNotice = [&](const ServerMessage &notice) { warnings.append(notice.message()); };
        for (const char *sql : {"SET client_encoding = 'LATIN1'", "SELECT 1", "RESET client_encoding"})
            must(typed(*connection, sql));
        QCOMPARE(warnings.size(), 1);
        VERIFY_CONTAINS(warnings[0], "client_encoding is now LATIN1");
    }

    void transfersByteaInBinary()
    {
        struct Bytes : ResultHandler
        {
            Status row(std::span<const Backend::RawValue> values) override
            {
                for (const Backend::RawValue &value : values)
                    cells.append(toBytes(value.value_or("NULL")));
                return {};
            }
            QByteArrayList cells;
        } bytes;
        const QByteArray raw("\0\xff\\x", 4);
        Statement statement{"SELECT $1, pg_typeof($2)::text, $3::text", {{raw, 17, true}, {"7", 20}, {}}};
        const ConnectionPtr connection = m_server.connect();
        const StatementDescription description = must(connection->describe(statement, {}));
        QCOMPARE(description.parameterTypes, QList<quint32>({17, 20, 25}));
        statement.binaryColumns = description.byteaColumns();
        must(connection->run({statement}, bytes, {}));
        QCOMPARE(bytes.cells, QByteArrayList({raw, "bigint", "NULL"}));
    }

    void pipelinesInOneRoundTrip()
    {
        FaultProxy proxy(m_server);
        const ConnectionPtr connection = must(Connection::open(proxy.config(), {}));
        const auto answers = std::make_shared<QByteArray>();
        proxy.set({.alter = [answers](QByteArray &bytes) { *answers += bytes; }});
        const auto results = must(
            connection->queryPipeline({{"SELECT 1"}, Statement::withText("SELECT $1::int", {"2"}), {"SELECT 3"}}, {}));
        QCOMPARE(results.size(), 3);
        QCOMPARE(results[1].rows[0].at(0), "2");
        QCOMPARE(answers->count(QByteArray("Z\0\0\0\5", 5)), 1);

        QVERIFY(
            !connection->queryPipeline({{"INSERT INTO t VALUES (1)"}, {"SELECT 1 / 0"}, {"SELECT nextval('s')"}}, {}));
        QCOMPARE(m_server.sql("SELECT (SELECT count(*) FROM t), is_called FROM s"), "0|f");
    }

    void commitsOrRollsBack()
    {
        const ConnectionPtr connection = m_server.connect();
        const auto insertThen = [&](const std::function<Status()> &rest) {
            return inTransaction(*connection, {},
                                 [&] { return connection->execute("INSERT INTO t VALUES (1)", {}).and_then(rest); });
        };
        QVERIFY(!insertThen([] { return Status(fail(Error::Kind::Input, "no")); }));
        VERIFY_CONTAINS(errorText(insertThen([&] {
                            std::ignore = connection->execute("SELECT 1 / 0", {});
                            return Status();
                        })),
                        "rolled back");
        must(insertThen([] { return Status(); }));
        QCOMPARE(m_server.sql("SELECT count(*) FROM t"), "1");
    }

    void poolRunsSideBySideUpToItsSize()
    {
        SessionPool pool(m_server.config(), 2, 1h);
        m_server.sql("SELECT pg_advisory_lock(1)");
        QList<QFuture<Result<qint32>>> tasks;
        for (int index = 0; index < 6; ++index) {
            tasks.append(pool.run([](Connection &connection, const Context &context) {
                return connection.execute("SELECT pg_advisory_xact_lock(1)", context).transform([&] {
                    return connection.backendPid();
                });
            }));
        }
        QTRY_COMPARE_WITH_TIMEOUT(m_server.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"), "2", 30'000);
        m_server.sql("SELECT pg_advisory_unlock(1)");
        QSet<qint32> pids;
        for (const auto &task : tasks)
            pids.insert(await(task));
        QCOMPARE(pids.size(), 2);
    }

    void poolHandsOutOnlySoundConnections()
    {
        SessionPool pool(m_server.config(), 1, 1h);
        const qint32 first = await(pool.run(pidOf));
        await(pool.run([](Connection &connection, const Context &context) {
            return connection.execute("BEGIN; INSERT INTO t VALUES (1)", context);
        }));
        QCOMPARE(await(pool.run([](Connection &connection, const Context &) {
                     return typed(connection, "SELECT count(*) FROM t");
                 })),
                 "0");
        QCOMPARE(await(pool.run(pidOf)), first);

        m_server.sql(QString("SELECT pg_terminate_backend(%1)").arg(first));
        QTRY_VERIFY_WITH_TIMEOUT(!isAlive(first), 30'000);
        await(pool.run(
            [](Connection &connection, const Context &context) { return connection.execute("SELECT 1", context); }));
    }

    void sessionReplacesABackendThatEndedBetweenTasks()
    {
        Session session(m_server.config());
        // The thread serves no socket between these two tasks, so the goodbye is still unread.
        QPromise<void> ended;
        ended.start();
        const qint32 first = await(session.run(pidOf));
        session.run([waited = ended.future()](Connection &, const Context &) mutable {
            waited.waitForFinished();
            return Status();
        });
        const auto next = session.run(
            [](Connection &connection, const Context &context) { return connection.execute("SELECT 1", context); });
        m_server.sql(QString("SELECT pg_terminate_backend(%1)").arg(first));
        QTRY_VERIFY_WITH_TIMEOUT(!isAlive(first), 30'000);
        ended.finish();
        await(next);
    }

    void poolClosesIdleConnections()
    {
        SessionPool pool(m_server.config(), 2, 50ms);
        const qint32 first = await(pool.run(pidOf));
        QTRY_VERIFY_WITH_TIMEOUT(!isAlive(first), 30'000);
        QVERIFY(await(pool.run(pidOf)) != first);
    }

    void stopsWhatIsTooSlow()
    {
        const ConnectionPtr connection = m_server.connect();
        const StatementPolicy policy{.timeLimit = {100ms, {must(TimeLimit::parseExemption("^SELECT 'slow"))}}};
        const Result<QString> slow = typed(*connection, "SELECT pg_sleep(600)", policy);
        VERIFY_CONTAINS(errorText(slow), "Too slow");
        QCOMPARE(slow.error().kind, Error::Kind::TooSlow);
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"), "0");
        QCOMPARE(must(typed(*connection, "select 'slow', pg_sleep(0.3)", policy)), "slow");
        VERIFY_CONTAINS(errorText(typed(*connection, "select 'slow'; select pg_sleep(600)", policy)), "Too slow");
        VERIFY_CONTAINS(errorText(TimeLimit::parseExemption("(")), "not a regular expression");
    }

    void setsStatementTimeoutInsideATransaction()
    {
        const ConnectionPtr connection = m_server.connect();
        must(typed(*connection, "SET statement_timeout = '1h'; BEGIN"));
        QCOMPARE(must(typed(*connection, "SELECT current_setting('statement_' || 'timeout')", {.timeLimit = {10min}})),
                 "10min");
        QCOMPARE(must(typed(*connection, "SHOW statement_timeout")), "1h");
        VERIFY_CONTAINS(errorText(typed(*connection, "SELECT pg_sleep(600)", {.timeLimit = {200ms}})), "Too slow");
    }

    void retriesOnlyWhatIsSafe_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<bool>("succeeds");
        QTest::addColumn<QString>("effects");
        QTest::newRow("a read") << ""
                                << "SELECT count(*) FROM t" << true << "0|0";
        QTest::newRow("nextval") << ""
                                 << "SELECT nextval('s')" << false << "0|1";
        QTest::newRow("a writing CTE") << ""
                                       << "WITH x AS (INSERT INTO t VALUES (1) RETURNING id) TABLE x" << false << "1|0";
        QTest::newRow("in a transaction") << "BEGIN"
                                          << "SELECT 1" << false << "0|0";
        QTest::newRow("after SET") << "SET search_path = other"
                                   << "SELECT 1" << false << "0|0";
    }

    void retriesOnlyWhatIsSafe()
    {
        QFETCH(QString, before);
        QFETCH(QString, sql);
        FaultProxy proxy(m_server);
        const ConnectionPtr connection = must(Connection::open(proxy.config(), {}));
        must(typed(*connection, before));
        proxy.set({.cutAfter = 1}); // The statement runs, and its answer is lost.
        QTEST(typed(*connection, sql).has_value(), "succeeds");
        QCOMPARE(proxy.cutCount(), 1);
        QTEST(m_server.sql("SELECT (SELECT count(*) FROM t), last_value * is_called::int FROM s"), "effects");
    }

    void retriesThreeTimesAndNeverRepeatsAHiddenWrite()
    {
        const ConnectionPtr connection = m_server.connect();
        int retries = 0;
        const StatementPolicy policy{.retries = {.onRetry = [&](const Error &, int retry) { retries = retry; }}};
        QVERIFY(!typed(*connection, "TABLE conflicting", policy));
        QCOMPARE(retries, 3);
        VERIFY_CONTAINS(errorText(typed(*connection, "TABLE counting")), "serialization_failure");
        QCOMPARE(m_server.sql("SELECT last_value FROM s"), "1");
    }

    void neverRetriesAfterARowWasShown()
    {
        FaultProxy proxy(m_server);
        const ConnectionPtr connection = must(Connection::open(proxy.config(), {}));
        proxy.set({.cutAfter = 5000});
        QVERIFY(!typed(*connection, "SELECT generate_series(1, 10000)"));
    }

    void readOnlyStopsWritesAndWhatTheServerWouldAllow()
    {
        m_server.sql("SELECT pg_create_physical_replication_slot('kept')");
        ConnectionConfig config = m_server.config();
        config.keywords["options"] = "-c default_transaction_read_only=off";
        const ConnectionPtr connection = openReadOnly(config);
        VERIFY_CONTAINS(errorText(typed(*connection, "SELECT add_row()")), "in a read-only transaction");
        VERIFY_CONTAINS(errorText(typed(*connection, "SELECT pg_drop_replication_slot('kept')")), "Tuskscope refuses");
        must(typed(*connection, "DISCARD ALL"));
        QVERIFY(!typed(*connection, "COMMIT; SELECT add_row()"));
        must(typed(*connection, "SET standard_conforming_strings = off"));
        VERIFY_CONTAINS(errorText(typed(*connection, R"(SELECT '\' AS a, ', pg_drop_replication_slot($$kept$$) --')")),
                        "backslashes");
        QCOMPARE(m_server.sql("SELECT count(pg_drop_replication_slot(slot_name)) FROM pg_replication_slots"), "1");
    }

    void readOnlyStillWatches()
    {
        m_server.sql("CREATE PUBLICATION p FOR TABLE t WITH (publish = 'insert')");
        Program watch(
            {"watch", "-d", m_server.uri(), "--read-only", "--publication", "p", "--format", "jsonl", "--log-sql"});
        QVERIFY2(watch.waitForError("ready:"), qPrintable(watch.errors()));
        m_server.sql("INSERT INTO t VALUES (77)");
        QVERIFY(watch.waitForOutput("\"77\""));
        VERIFY_CONTAINS(watch.errors(), "START_REPLICATION");
    }

    void leavesNothingOnAPooledConnection()
    {
        const Pooler pooler(m_server, "transaction");
        ConnectionConfig config = pooler.config();
        config.settings = {{"lock_timeout", "7s"}, {"search_path", "pg_catalog, public"}};
        const ConnectionPtr ours = openReadOnly(config);
        int notices = 0;
        ours->onNotice = [&](const ServerMessage &) { ++notices; };
        const QString look = "SELECT concat_ws(' ', pg_backend_pid(), current_setting('transaction_read_only'), "
                             "current_setting('lock_timeout'))";
        const QString pid = must(typed(*ours, "SELECT pg_backend_pid()"));
        QCOMPARE(must(typed(*ours, look)), pid + " on 7s");
        QCOMPARE(must(ours->query(look + " WHERE $1", {"true"}, {})).rows[0].at(0), pid + " on 7s");
        QCOMPARE(notices, 0);
        QCOMPARE(must(ours->queryAll("SELECT 1; SELECT 2", {})).size(), 2);
        QCOMPARE(typed(*ours, "SELECT nothing").error().server.fields['P'], "8");

        VERIFY_CONTAINS(errorText(typed(*ours, "SELECT add_row()")), "in a read-only transaction");
        VERIFY_CONTAINS(errorText(ours->query("SELECT add_row() WHERE $1", {"true"}, {})),
                        "in a read-only transaction");
        VERIFY_CONTAINS(errorText(typed(*ours, "COMMIT; SELECT add_row()")), "cannot go on after COMMIT");
        must(typed(*ours, "BEGIN ISOLATION LEVEL REPEATABLE READ"));
        VERIFY_CONTAINS(errorText(typed(*ours, "SELECT add_row()", {.timeLimit = {1min}})),
                        "in a read-only transaction");
        must(typed(*ours, "ROLLBACK"));

        const ConnectionPtr theirs = must(Connection::open(pooler.config(), {}));
        VERIFY_CONTAINS(errorText(typed(*theirs, "SET lock_timeout = '1s'")), "Use SET LOCAL");
        QCOMPARE(must(typed(*theirs, look)), pid + " off 0");
        VERIFY_CONTAINS(errorText(typed(*theirs, "SELECT pg_sleep(600)", {.timeLimit = {200ms}})), "Too slow");
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"), "0");

        must(typed(*must(Connection::open(config, {})), "VACUUM t"));
    }

    void saysWhatNeedsADirectConnection()
    {
        const Pooler pooler(m_server, "transaction");
        Program watch({"watch", "-d", pooler.uri()});
        QCOMPARE(watch.finish(), 1);
        VERIFY_CONTAINS(watch.errors(), "needs a direct connection");
        QVERIFY(!must(m_server.connect()->isPooled({})));
    }
};

TUSK_TEST(ClientTest)

} // namespace Tusk::Testing

#include "client_test.moc"
