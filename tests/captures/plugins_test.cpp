#include "tests/captures/awkward_workload.h"
#include "tests/captures/recording.h"
#include "tests/support/program.h"

using namespace Tusk;
using namespace Tusk::Testing;

namespace {

using Options = QMap<QString, QString>;

struct Stream
{
    QString plugin;
    Options options;
};

const QMap<QString, Stream> Streams = {
    {"pgoutput", {"pgoutput", {{"publication_names", "everything"}}}},
    {"test_decoding", {"test_decoding"}},
    {"format_2", {"wal2json"}},
    {"format_1", {"wal2json", {{"format-version", "1"}}}},
    {"format_1_pretty", {"wal2json", {{"format-version", "1"}, {"pretty-print", "1"}, {"include-type-oids", "1"}}}},
    {"format_1_chunks", {"wal2json", {{"format-version", "1"}, {"write-in-chunks", "1"}}}}};

} // namespace

class PluginsTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"max_prepared_transactions", "4"}, {"max_replication_slots", "30"}}}};
    QTemporaryDir m_folder;
    QMap<QString, CapturePtr> m_captures;
    bool m_hasWal2Json = false;
    int m_made = 0;

    QString createSlot(const QString &plugin, const QString &more = {})
    {
        const QString slot = QString("slot_%1").arg(++m_made);
        m_server.sql(QString("SELECT pg_create_logical_replication_slot('%1', '%2'%3)").arg(slot, plugin, more));
        return slot;
    }

    CapturePtr consume(const QString &slot, const Options &options = {})
    {
        return consumeInto(m_folder.filePath(slot + ".tusk"), m_server, slot, options);
    }

    ConnectionPtr copyOf(const QString &templateName)
    {
        const QString name = QString("copy_%1").arg(++m_made);
        m_server.sql(QString("CREATE DATABASE %1 TEMPLATE %2").arg(name, templateName));
        return must(Connection::open(m_server.config().withDatabase(name), {}));
    }

    static QString contents(Connection &connection, const QString &where = "true")
    {
        must(connection.execute("SET extra_float_digits = 3", {}));
        return must(
                   connection.queryRow(
                       QString("SELECT string_agg(line, chr(10) ORDER BY line) AS lines FROM (SELECT odd::text AS line "
                               "FROM odd WHERE %1 "
                               "UNION ALL SELECT heap::text FROM heap UNION ALL SELECT keyed::text FROM keyed) AS each")
                           .arg(where),
                       {}))
            .text("lines");
    }

    /// wal2json sends NULL for NaN and Infinity, and the old key even where it has not changed.
    static QString rowsOf(const CapturePtr &capture, bool asWal2Json)
    {
        QString rows;
        for (QJsonObject row : exportedEvents(capture, {matcherFor("kind in (insert, update, delete)")})) {
            row.remove("lsn");
            if (asWal2Json && row.value("after")["note"] == "changed")
                row.remove("before");
            rows += QJsonDocument(row).toJson();
        }
        return asWal2Json ? rows.replace("\"NaN\"", "null").replace("\"-Infinity\"", "null") : rows;
    }

    void addStreams(const QString &except = {})
    {
        QTest::addColumn<QString>("stream");
        for (const QString &name : m_captures.keys()) {
            if (name != except)
                QTest::newRow(qPrintable(name)) << name;
        }
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_hasWal2Json = allowWal2Json(m_server);
        for (const QString &name : {QString("start"), QString("finish")}) {
            m_server.sql("CREATE DATABASE " + name);
            const ConnectionPtr connection = must(Connection::open(m_server.config().withDatabase(name), {}));
            must(connection->execute(QString(AwkwardSchema) + (name == "finish" ? AwkwardWorkload : ""), {}));
        }
        m_server.sql(QString(AwkwardSchema) + "CREATE PUBLICATION everything FOR ALL TABLES");
        QMap<QString, QString> slotNames;
        for (const auto &[name, stream] : Streams.asKeyValueRange()) {
            if (m_hasWal2Json || stream.plugin != "wal2json")
                slotNames[name] = createSlot(stream.plugin);
        }
        for (const QString &statement : QString(AwkwardWorkload).split(";\n", Qt::SkipEmptyParts))
            m_server.sql(statement);
        for (const auto &[name, slot] : slotNames.asKeyValueRange())
            m_captures[name] = consume(slot, Streams[name].options);
    }

    void givesTheSameRowsAsPgoutput_data() { addStreams(); }
    void givesTheSameRowsAsPgoutput()
    {
        QFETCH(QString, stream);
        const bool isWal2Json = Streams[stream].plugin == "wal2json";
        const QString expected = rowsOf(m_captures["pgoutput"], isWal2Json);
        VERIFY_CONTAINS(expected, "123456789012345678901234567890.100");
        VERIFY_CONTAINS(expected, "9007199254740993");
        QCOMPARE(rowsOf(m_captures[stream], isWal2Json).split('\n'), expected.split('\n'));
        QVERIFY(exportedEvents(m_captures[stream], {matcherFor("kind = raw")}).isEmpty());
    }

    void replayGivesEqualTables_data() { addStreams(); }
    void replayGivesEqualTables()
    {
        QFETCH(QString, stream);
        const QString where = Streams[stream].plugin == "wal2json" ? "id <> 3" : "true";
        const ConnectionPtr copy = copyOf("start");
        must(copy->execute(must(exported(m_captures[stream], "sql")), {}));
        QCOMPARE(contents(*copy, where), contents(*m_server.connect(), where));
    }

    void undoRestoresTheStart_data() { addStreams(); }
    void undoRestoresTheStart()
    {
        QFETCH(QString, stream);
        VERIFY_CONTAINS(errorText(exported(m_captures[stream], "undo-sql")), "UPDATE on public.keyed");
        const ConnectionPtr copy = copyOf("finish");
        must(copy->execute("TRUNCATE keyed", {}));
        must(copy->execute(must(exported(m_captures[stream], "undo-sql", {matcherFor("table != keyed")})), {}));
        QCOMPARE(contents(*copy), QString("(7,\"{\"\"was\"\": \"\"there\"\"}\",\"(1,2)\",)"
                                          "\n(8,,,x)"));
    }

    void savesNothingButTheFilteredEvents_data() { addStreams(); }
    void savesNothingButTheFilteredEvents()
    {
        QFETCH(QString, stream);
        const QString path = m_folder.filePath("part.tusk");
        must(ExportJob{m_captures[stream], {matcherFor("after.note = second and kind = insert"), {}, "second"}}.save(
            path));
        const CapturePtr part = must(Capture::open(path));
        QStringList kinds;
        for (const QJsonObject &event : exportedEvents(part))
            kinds.append(event["kind"].toString());
        QCOMPARE(kinds, QStringList({"begin", "insert", "commit"}));
        const QByteArray raw = must(exported(part, "raw")).toLatin1();
        QVERIFY(raw.contains(QByteArray("second").toHex()) && !raw.contains(QByteArray("third").toHex()));
        QVERIFY(!QJsonDocument(part->source().toJson()).toJson().contains("heap"));
        VERIFY_CONTAINS(part->caveats().join(' '), "only some");
    }

    void readsMessagesAndEmptyTransactions_data() { addStreams("pgoutput"); }
    void readsMessagesAndEmptyTransactions()
    {
        QFETCH(QString, stream);
        const QString slot = createSlot(Streams[stream].plugin);
        m_server.sql("CREATE TABLE brief (); DROP TABLE brief");
        m_server.sql("SELECT pg_logical_emit_message(true, 'p, sz: 1 content:', 'in \"side\"')");
        m_server.sql("SELECT pg_logical_emit_message(false, 'q', 'outside'), txid_current()");
        QStringList seen;
        for (const QJsonObject &event :
             exportedEvents(consume(slot, Streams[stream].options), {matcherFor("kind not in (begin, commit)")}))
            seen.append(QString("%1|%2|%3")
                            .arg(event["prefix"].toString(), event["content"].toString())
                            .arg(event.contains("xid")));
        QCOMPARE(seen, QStringList({"p, sz: 1 content:|in \"side\"|1", "q|outside|0"}));
    }

    void replaysOneTruncateOfLinkedTables()
    {
        SKIP_BEFORE_VERSION(m_server, 11);
        m_server.sql("CREATE TABLE owner (id int PRIMARY KEY); CREATE TABLE pet (id int PRIMARY KEY REFERENCES owner)");
        const QStringList slotNames = {createSlot("test_decoding"),
                                       createSlot(m_hasWal2Json ? "wal2json" : "test_decoding")};
        m_server.sql("TRUNCATE owner CASCADE");
        for (const QString &slot : slotNames) {
            const CapturePtr capture = consume(slot);
            VERIFY_CONTAINS(must(exported(capture, "sql")), "TRUNCATE \"public\".\"owner\", \"public\".\"pet\";");
            VERIFY_CONTAINS(errorText(exported(capture, "undo-sql")), "TRUNCATE on public.owner");
        }
    }

    void sqlHoldsOnlyCommittedWork()
    {
        SKIP_BEFORE_VERSION(m_server, 15);
        m_server.set("logical_decoding_work_mem", "64kB");
        m_server.sql("CREATE TABLE work (id int PRIMARY KEY, note text)");
        const QString slot = createSlot("pgoutput", ", false, true");
        const auto fill = [](int from, const char *note) {
            return QString("INSERT INTO work SELECT g, '%2' FROM generate_series(%1, %1 + 999) AS g;")
                .arg(from)
                .arg(note);
        };
        const ConnectionPtr other = m_server.connect();
        must(other->execute("BEGIN;" + fill(1000, "kept") + "SAVEPOINT s;" + fill(2000, "lost") + "ROLLBACK TO s", {}));
        m_server.sql("BEGIN;" + fill(3000, "lost") + "ROLLBACK");
        m_server.sql("BEGIN; INSERT INTO work VALUES (1, 'kept'); PREPARE TRANSACTION 'yes'");
        m_server.sql("BEGIN; INSERT INTO work VALUES (2, 'lost'); PREPARE TRANSACTION 'no'");
        m_server.sql("BEGIN; INSERT INTO work VALUES (3, 'lost'); PREPARE TRANSACTION 'open'");
        must(other->execute(fill(4000, "kept") + "COMMIT", {}));
        m_server.sql("COMMIT PREPARED 'yes'");
        m_server.sql("ROLLBACK PREPARED 'no'");
        const CapturePtr capture =
            consume(slot, {{"publication_names", "everything"}, {"streaming", "on"}, {"two_phase", "on"}});
        m_server.sql("ROLLBACK PREPARED 'open'");

        QVERIFY(!exportedEvents(capture, {matcherFor("after.note = lost")}).isEmpty());
        const QList<QJsonObject> whole = exportedEvents(capture, {matcherFor("after.id = 4000")});
        const QString oneTransaction = QString("xid = %1 and after.note = kept").arg(whole.value(0)["xid"].toInt());
        QCOMPARE(listedEvents(capture, matcherFor(oneTransaction)).size(), 2000);
        QCOMPARE(exportedEvents(capture, {withTheirTransactions(matcherFor("after.id = 4000"))}).last()["kind"],
                 "stream_commit");
        m_server.sql(must(exported(capture, "undo-sql")));
        QCOMPARE(m_server.sql("SELECT count(*) FROM work"), "0");
        m_server.sql(must(exported(capture, "sql")));
        QCOMPARE(m_server.sql("SELECT note, count(*) FROM work GROUP BY 1"), "kept|2001");
    }

    void leavesOutGeneratedColumnsAndInheritingTables()
    {
        SKIP_BEFORE_VERSION(m_server, 12);
        m_server.sql("CREATE TABLE parent (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED);"
                     "CREATE TABLE child () INHERITS (parent); INSERT INTO child VALUES (1)");
        const QString slot = createSlot("test_decoding");
        m_server.sql("INSERT INTO parent VALUES (1); DELETE FROM ONLY parent");
        m_server.sql(must(exported(consume(slot), "sql")));
        QCOMPARE(m_server.sql("SELECT tableoid::regclass, twice FROM parent"), "child|2");
    }

    void doesNotTakeAnOldKeyForAWholeRow()
    {
        m_server.sql("CREATE TABLE late (id int PRIMARY KEY, note text); INSERT INTO late VALUES (1, 'was there')");
        const QString slot = createSlot("test_decoding");
        m_server.sql("DELETE FROM late");
        m_server.sql("ALTER TABLE late REPLICA IDENTITY FULL");
        VERIFY_CONTAINS(errorText(exported(consume(slot), "undo-sql")), "did not send the old values");
    }

    void convertsTheDatabasesEncoding()
    {
        m_server.sql("CREATE DATABASE western ENCODING 'WIN1252' TEMPLATE template0");
        const ConnectionPtr western = must(Connection::open(m_server.config().withDatabase("western"), {}));
        must(western->execute("CREATE TABLE café (prix text PRIMARY KEY)", {}));
        const QStringList plugins =
            m_hasWal2Json ? QStringList{"test_decoding", "wal2json"} : QStringList{"test_decoding"};
        for (const QString &plugin : plugins)
            must(western->execute(QString("SELECT pg_create_logical_replication_slot('w_%1', '%1')").arg(plugin), {}));
        must(western->execute("INSERT INTO café VALUES ('5 € l''été')", {}));
        for (const QString &plugin : plugins) {
            const CapturePtr capture =
                consumeInto(m_folder.filePath("w_" + plugin), m_server, "w_" + plugin, {}, "western");
            const QList<QJsonObject> rows = exportedEvents(capture, {matcherFor("table = café and '€'")});
            QCOMPARE(rows.value(0)["after"].toObject()["prix"].toString(), "5 € l'été");
        }
    }

    void watchesACopyOfAWal2JsonSlotWithAFilter()
    {
        if (!m_hasWal2Json)
            QSKIP("Needs wal2json");
        const QString slot = createSlot("wal2json");
        m_server.sql("INSERT INTO heap (n) VALUES (41), (42.0)");
        const QString path = m_folder.filePath("copy.tusk");
        Program watch({"watch", "-d", m_server.uri(), "--copy-of", slot, "--until-caught-up", "--format", "jsonl",
                       "--filter", "after.n = 42", "--keep-transactions", "--write", path});
        QVERIFY2(watch.finish() == 0, qPrintable(watch.errors()));
        QCOMPARE(watch.jsonLines().size(), 3);
        QCOMPARE(watch.jsonLines()[1]["after"].toObject()["n"], "42.0");
        QCOMPARE(must(Capture::open(path))->eventCount(), 4);
        QFile file(path);
        QVERIFY(file.open(QFile::ReadOnly) && !file.readAll().contains(QUrl(m_server.uri()).password().toUtf8()));

        if (m_server.sql("SELECT name FROM pg_settings WHERE name = 'output_plugin_libraries'").isEmpty())
            return;
        m_server.sql("ALTER SYSTEM RESET output_plugin_libraries");
        m_server.restart();
        Program refused({"watch", "-d", m_server.uri(), "--copy-of", slot, "--until-caught-up"});
        QCOMPARE(refused.finish(), 1);
        VERIFY_CONTAINS(refused.errors(), "SET output_plugin_libraries");
    }

    void showsWhatItCannotParseRaw_data()
    {
        QTest::addColumn<QString>("plugin");
        QTest::addColumn<QString>("message");
        QTest::newRow("another plugin") << "decoderbufs"
                                        << "BEGIN 1";
        QTest::newRow("test_decoding")
            << "test_decoding"
            << "table public.\"t\": UPDATE: old-key: \"a\"[integer[]]:'{1}' new-tuple: a[text]:'it''s'";
        QTest::newRow("format 1") << "wal2json"
                                  << "{\"xid\":1,\"x\":[{\"y\":\"]\"}],\"change\":[{\"kind\":\"insert\",\"table\":"
                                     "\"t\",\"columnnames\":[\"a\"],\"columnvalues\":[\"\\n\\u0001\"]}]}";
        QTest::newRow("format 2") << "wal2json"
                                  << "{\"action\":\"U\",\"table\":\"t\",\"columns\":[{\"name\":\"a\",\"type\":"
                                     "\"m\"\"d\",\"value\":1}],\"pk\":[{\"name\":\"a\"}]}";
    }

    void showsWhatItCannotParseRaw()
    {
        QFETCH(QString, plugin);
        QFETCH(QString, message);
        Recording recording({}, {}, plugin);
        for (qsizetype size = 1; size <= message.size(); ++size)
            recording.add({message.first(size), QString(message).remove(size - 1, 1) + ' '});
        const QList<QJsonObject> events = exportedEvents(recording.capture());
        QCOMPARE(events.size(), recording.capture()->eventCount());
        QCOMPARE(events[0]["kind"], "raw");
        QCOMPARE(events[0]["content"].toString(), message.first(1));
    }
};

TUSK_TEST(PluginsTest)
#include "plugins_test.moc"
