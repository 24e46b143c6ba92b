#include "core/notify/discovery.h"
#include "core/notify/json_payload.h"
#include "core/notify/notify_source.h"
#include "core/notify/table_trigger.h"
#include "protocol/base/text.h"
#include "tests/support/test_server.h"

namespace Tusk::Testing {

class DiscoveryTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

private Q_SLOTS:
    void readsChannelsFromSource_data()
    {
        QTest::addColumn<QString>("channels");
        QTest::newRow("PERFORM pg_notify( 'It''s'::text , x);") << "It's";
        QTest::newRow("BEGIN NOTIFY Folded; notify \"Kept\", 'x'; END") << "folded Kept";
        QTest::newRow("EXECUTE 'NOTIFY dynamic'") << "dynamic";
        QTest::newRow("LISTEN jobs") << "jobs";
        QTest::newRow("-- NOTIFY a;\n/* pg_notify('b', '') */ RAISE 'could not notify user';") << "";
        QTest::newRow("PERFORM pg_notify('user_' || NEW.id, '');") << "";
        QTest::newRow("PERFORM pg_notify(TG_TABLE_SCHEMA || '.' || TG_TABLE_NAME, '');") << "shop.item";
        QTest::newRow("DECLARE ch text := TG_ARGV[1]; BEGIN PERFORM pg_notify(ch, '');") << "second";
        QTest::newRow("DECLARE ch varchar(9) := 'a'; BEGIN ch := ch || 'b'; PERFORM pg_notify(ch, '');") << "ab";
        QTest::newRow("DO $x$ BEGIN NOTIFY \"a\\b\"; END $x$") << "a\\b";
        QTest::newRow("SELECT pg_notify('cut', 'sho") << "cut";
        QTest::newRow("SELECT pg_notify(lower('A'), '')") << "";
    }

    void readsChannelsFromSource()
    {
        const TriggerCall call{"shop", "item", {"first", "second"}};
        QTEST(channelsMentionedIn(QTest::currentDataTag(), call).channels.join(' '), "channels");
    }

    void saysWhereEachChannelWasFound()
    {
        m_server.sql(R"(
            CREATE TABLE item (id int);
            CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                PERFORM pg_notify(TG_ARGV[0], ''); RETURN NULL; END $$;
            CREATE TRIGGER told AFTER INSERT ON item FOR EACH ROW EXECUTE PROCEDURE tell('By Argument');
            CREATE FUNCTION ring(id int) RETURNS void LANGUAGE sql AS $$
                SELECT pg_notify('by_body', ''); SELECT pg_notify('user_' || id, '') $$;
            CREATE RULE ruled AS ON UPDATE TO item DO ALSO NOTIFY by_rule;
            CREATE RULE called AS ON DELETE TO item DO ALSO SELECT pg_notify('by_rule_call', old.id::text);
            CREATE TABLE outbox (channel text, data json, created_at timestamptz);
            INSERT INTO outbox VALUES ('by_row', '1', now());
            CREATE TABLE indexed AS SELECT 'by_index_' || i % 2 AS channel, 1 AS data, now() AS created_at
                FROM generate_series(1, 9) i;
            CREATE INDEX ON indexed (channel, created_at))");
        ConnectionConfig config = m_server.config();
        config.settings["application_name"] = "worker";
        const ConnectionPtr worker = must(Connection::open(config, {}));
        must(worker->execute("LISTEN by_session", {}));

        const ChannelSuggestions found = must(findChannels(*m_server.connect(), {}));
        const QMap<QString, QStringList> expected = {
            {"By Argument", {"trigger told on public.item"}},
            {"by_body", {"function public.ring"}},
            {"by_index_0", {"queue table public.indexed"}},
            {"by_index_1", {"queue table public.indexed"}},
            {"by_row", {"queue table public.outbox"}},
            {"by_rule", {"rule ruled on public.item"}},
            {"by_rule_call", {"rule called on public.item"}},
            {"by_session", {QString("last statement of session %1 worker").arg(worker->backendPid())}}};
        QCOMPARE(found.places.keys(), expected.keys());
        QCOMPARE(found.places.values(), expected.values());
        QCOMPARE(found.notes, QStringList{"The function public.ring works out a channel's name as it runs."});
    }

    void aWrittenTriggerNotifiesAndNeverFailsAWrite()
    {
        m_server.sql("CREATE TABLE \"Odd %1\" (\"k$$'\" int PRIMARY KEY, note text)");
        const ConnectionPtr connection = m_server.connect();
        QStringList heard;
        connection->onNotification = [&](const Backend::Notification &each) {
            heard.append(toQString(each.payload).remove(' ').section("\"op\":", 1));
        };
        const CatalogTable table{.schema = "public", .name = "Odd %1", .keyColumns = {"k$$'"}};
        must(applyChange(*connection, must(planTableTrigger({table, "It's odd"})), {}));
        must(connection->execute("LISTEN \"It's odd\"; INSERT INTO \"Odd %1\" VALUES (1, 'a'); "
                                 "UPDATE \"Odd %1\" SET note = repeat('x', 9000); DELETE FROM \"Odd %1\"",
                                 {}));
        QCOMPARE(heard, QStringList({"\"INSERT\",\"row\":{\"k$$'\":1,\"note\":\"a\"}}",
                                     "\"UPDATE\",\"key\":{\"k$$'\":1}}", "\"DELETE\",\"key\":{\"k$$'\":1}}"}));
    }

    void checksJson()
    {
        for (const char *valid : {"1", "\"é\"", " null ", "{\"a\": [1, 123456789012345678901234567890]}"})
            QCOMPARE(errorText(checkJson(valid)), "no error");
        for (const char *invalid : {"", "1, 2", "{a: 1}", "[1", "1]", "{\"a\": 1} x", "1],[2"})
            VERIFY_CONTAINS(errorText(checkJson(invalid)), "not valid JSON");
    }

    void comparesPayloadsFieldByField()
    {
        QStringList lines;
        for (const FieldChange &change :
             diffPayloads(R"({"same":1,"n":9007199254740992,"list":[1,2],"t":"1"})",
                          R"({"t":1,"same":1,"n":9007199254740993,"list":[1],"o":{"k":null}})"))
            lines.append(change.name + ' ' + change.before.value_or("-") + ' ' + change.after.value_or("-"));
        QCOMPARE(lines, QStringList({"t \"1\" 1", "n 9007199254740992 9007199254740993", "o.k - null", "list[1] 2 -"}));
    }
};

TUSK_TEST(DiscoveryTest)

} // namespace Tusk::Testing

#include "discovery_test.moc"
