#include "core/sql/classify.h"
#include "core/sql/log_entry.h"
#include "core/sql/mask.h"
#include "core/sql/split.h"
#include "tests/support/test.h"

namespace Tusk::Testing {

class SqlTextTest : public QObject
{
    Q_OBJECT

    static void addColumns()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("expected");
    }

    static void add(const char *sql, const char *expected)
    {
        QTest::newRow(QByteArray(sql).simplified()) << sql << expected;
    }

private Q_SLOTS:
    void splits_data()
    {
        addColumns();
        add(" ;; select 1 ;\r\nselect 2", "select 1|select 2");
        add("select ';', \";\"; -- ;\n /* ; /* ; */ ; */ select 2; -- end", "select ';', \";\"|select 2");
        add(R"(select E'\';', '\'; select 'it''s;')", R"(select E'\';', '\'|select 'it''s;')");
        add("do $a$ ; $$ ; $a$; select $1, a$b$; select 3", "do $a$ ; $$ ; $a$|select $1, a$b$|select 3");
        add("create function f() returns int begin atomic select case when true then 1 end; end; begin; end",
            "create function f() returns int begin atomic select case when true then 1 end; end|begin|end");
        add("create rule r as on insert to t do (notify a; notify b); x",
            "create rule r as on insert to t do (notify a; notify b)|x");
        add("select '🐘'; select 'open; still", "select '🐘'|select 'open; still");
    }

    void splits()
    {
        QFETCH(QString, sql);
        QStringList texts;
        for (const SqlSpan &span : splitStatements(sql))
            texts.append(span.textIn(sql));
        QTEST(texts.join('|'), "expected");
    }

    void findsTheStatementAtTheCursor_data()
    {
        addColumns();
        add("a^a; bb", "aa");
        add("aa;^ bb", "aa");
        add("aa; ^bb", "bb");
        add("aa;\n^\nbb", "bb");
        add("aa; bb;\n\n^", "bb");
        add("^ -- nothing", "");
    }

    void findsTheStatementAtTheCursor()
    {
        QFETCH(QString, sql);
        const qsizetype cursor = sql.indexOf('^');
        sql.remove(cursor, 1);
        QTEST(statementAt(sql, cursor).value_or(SqlSpan()).textIn(sql), "expected");
    }

    void tellsWhatMayRunTwice_data()
    {
        addColumns();
        add("select lower(a), count(*) from t group by 1", "deterministic");
        add("with x as (select 1) table x", "deterministic");
        add("select now()", "read");
        add("select current_date", "read");
        add("select 'now'::timestamptz", "read");
        add("show all; explain select 1", "read");
        add("select nextval('s')", "other");
        add("select ('s'::regclass).nextval", "other");
        add("select * from t where id in (select charge(1))", "other");
        add("select mine.lower('a')", "other");
        add("with x as (delete from t returning *) select * from x", "other");
        add("select 1 into t", "other");
        add("select * from t for update", "other");
        add("explain analyze delete from t", "other");
        add("select 1; insert into t values (1)", "other");
        add("begin; select 1", "other");
        add("selec 1", "other");
    }

    void tellsWhatMayRunTwice()
    {
        QFETCH(QString, sql);
        const SqlFacts facts = classifySql(sql);
        QVERIFY(facts.isKnownReadOnly || !facts.isDeterministic);
        QTEST(QString(facts.isDeterministic ? "deterministic" : facts.isKnownReadOnly ? "read" : "other"), "expected");
    }

    void tellsWhatReadOnlyRefuses_data()
    {
        addColumns();
        for (const char *harmless :
             {"select 'notify', mine(1) /* do */ from pg_replication_slots", "begin read only; commit",
              "set search_path = a; reset all", "listen a", "explain update t set a = 1", "copy t to stdout",
              "declare c cursor for select 1; fetch c", "set transaction_read_only = on",
              "select set_config('work_mem', '1MB', true)", "select t.crosstab_id from t"})
            add(harmless, "");
        add("NoTiFy a", "NOTIFY");
        add("select pg_catalog.\"pg_notify\"('a', 'b')", "pg_notify()");
        add(R"(select U&"pg_n\006ftify"('a', 'b'))", "pg_notify()");
        add("select * from pg_logical_slot_get_binary_changes('s', null, null)",
            "pg_logical_slot_get_binary_changes()");
        add("select 1 where exists (select pg_replication_slot_advance('s', '0/0'))", "pg_replication_slot_advance()");
        add("select ('s'::name).pg_drop_replication_slot", "pg_drop_replication_slot()");
        add("select s.pg_drop_replication_slot from unnest('{s}'::name[]) s", "pg_drop_replication_slot()");
        add("prepare p as select pg_terminate_backend(1)", "pg_terminate_backend()");
        add("copy (select pg_create_physical_replication_slot('s')) to stdout",
            "pg_create_physical_replication_slot()");
        add("select query_to_xml('select 1', true, true, '')", "query_to_xml()");
        add("do $$ begin end $$", "DO");
        add("call p()", "CALL");
        add("alter system set work_mem = 1", "ALTER SYSTEM");
        add("vacuum", "VACUUM");
        add("explain select 1; update pg_settings set setting = 'off'", "UPDATE");
        add("explain (analyze) delete from t", "DELETE");
        add("copy t to program 'true'", "COPY, except TO STDOUT");
        add("commit prepared 'x'", "prepared transactions");
        for (const char *switching :
             {"begin read write", "set transaction read write", "reset transaction_read_only",
              "set session characteristics as transaction read write", "set \"Default_Transaction_Read_Only\" to 0",
              "select set_config('default_transaction_read_only', 'off', false)"})
            add(switching, "a switch to read-write");
        add("select set_config('default_' || 'transaction_read_only', 'off', false)",
            "set_config() with a computed name");
        add("select select", "SQL that it cannot parse (syntax error at or near \"select\")");
    }

    void tellsWhatReadOnlyRefuses()
    {
        QFETCH(QString, sql);
        QTEST(classifySql(sql).forbiddenWhenReadOnly, "expected");
    }

    void listsRelationsFunctionsAndSettings()
    {
        const SqlFacts facts = classifySql("update a.\"B\" set x = f(1) from c, c d; set local one = 1; set Two = 2");
        QCOMPARE(facts.statementTypes, QStringList({"UpdateStmt", "VariableSetStmt", "VariableSetStmt"}));
        QCOMPARE(facts.relations.size(), 2);
        QVERIFY(facts.relations.contains({"a", "B"}));
        QCOMPARE(facts.functions, QStringList{"f"});
        QCOMPARE(facts.sessionSettings, QStringList{"two"});
    }

    void survivesHugeStatements()
    {
        VERIFY_CONTAINS(classifySql("select 1" + QString("+1").repeated(1'000'000)).parseError, "more than 10,000");
        VERIFY_CONTAINS(classifySql("select 1" + QString("+1").repeated(9'990)).parseError, "nested too deeply");
        QVERIFY(classifySql("select 1 in (0" + QString(",1").repeated(20'000) + ")").isKnownReadOnly);
    }

    void masks_data()
    {
        addColumns();
        add("alter role a PASSWORD 'it''s' valid until 'infinity'",
            "alter role a PASSWORD '********' valid until 'infinity'");
        add("create role a password/**/$x$s3$x$", "create role a password/**/'********'");
        add("create role a password E'a\\'b'\n'more'", "create role a password '********'\n'********'");
        add("create role a password 'unclosed", "create role a password '********'");
        add("create user mapping for a server s options (user 'u', \"password\" 's3')",
            "create user mapping for a server s options (user 'u', \"password\" '********')");
        add("create subscription s connection 'host=h password=s3 dbname=d' publication p",
            "create subscription s connection 'host=h password=******** dbname=d' publication p");
        add(R"(alter subscription s connection 'password = ''s 3\'' x'' user=u')",
            "alter subscription s connection 'password = ******** user=u'");
        add(R"(alter subscription s connection E'password=''s\\'' 3'' user=u')",
            "alter subscription s connection E'password=******** user=u'");
        add("select dblink('postgres://u:s@3@h/d', 'q')", "select dblink('postgres://u:********@h/d', 'q')");
        add("do $$ begin execute 'alter role a password ''s3'''; end $$",
            "do $$ begin execute 'alter role a password ''********'''; end $$");
        add("select 1 -- alter role a password 's3'", "select 1 -- alter role a password '********'");
        add("select password, 'a' from t where url = 'https://h:8/a'",
            "select password, 'a' from t where url = 'https://h:8/a'");
    }

    void masks()
    {
        QFETCH(QString, sql);
        QTEST(maskSecrets(sql), "expected");
    }

    void masksParametersAndErrors()
    {
        const LoggedStatement typo =
            fitForLog({.sql = "alter role password 's3'", .error = "syntax error at or near \"'s3'\""});
        QVERIFY(!typo.error.contains("s3"));
        QCOMPARE(fitForLog({.sql = "select dblink_connect($1)", .parameters = {"'password=s3'"}}).parameters[0],
                 "'password=********'");
    }
};

TUSK_TEST(SqlTextTest)

} // namespace Tusk::Testing

#include "sql_text_test.moc"
