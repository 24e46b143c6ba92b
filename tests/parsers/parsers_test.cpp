#include "core/capture/capture_reader.h"
#include "protocol/base/text.h"
#include "protocol/wire/byte_writer.h"
#include "tests/parsers/parser_checks.h"
#include "tests/stream/watching.h"
#include "tests/support/fault_proxy.h"

#include <QRandomGenerator>

using namespace Tusk;
using namespace Tusk::Testing;

class ParsersTest : public QObject
{
    Q_OBJECT

    QMultiMap<QString, QByteArray> m_seeds;

    static QByteArray contentsOf(const QString &path)
    {
        QFile file(path);
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    }

    static QByteArray mutated(QByteArray bytes, QRandomGenerator &random)
    {
        static const QByteArrayList awkward = {
            {1, '\0'}, "\xff\xff\xff\xff", "\x7f\xff\xff\xff", "'", "\"", "\\", "%", "[", "{", "(", "\xc3", "\x1b"};
        for (int left = random.bounded(1, 4); left > 0 && !bytes.isEmpty(); --left) {
            const qsizetype at = random.bounded(bytes.size());
            const QByteArray &piece = awkward.at(random.bounded(awkward.size()));
            switch (random.bounded(5)) {
            case 0: bytes[at] = char(random.bounded(256)); break;
            case 1: bytes.replace(at, piece.size(), piece); break;
            case 2: bytes.insert(at, piece); break;
            case 3: bytes.remove(at, random.bounded(8)); break;
            default: bytes.truncate(at);
            }
        }
        return bytes;
    }

    void gatherMessages(TestServer &server, const QString &plugin, const QString &options)
    {
        ByteWriter messages;
        const QString peek = "SELECT encode(data, 'hex') FROM pg_logical_slot_peek_binary_changes('%1', NULL, NULL%2)";
        for (const QString &hex : server.sql(peek.arg(plugin, options)).split('\n'))
            messages.int16(quint16(hex.size() / 2)).bytes(QByteArray::fromHex(hex.toLatin1()));
        m_seeds.insert(plugin, messages.body());
    }

    void gatherCapture(TestServer &server)
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("seed.tusk");
        Watch watch(server.uri(), {"--consume", "pgoutput", "--yes", "--publication", "everything", "--write", path,
                                   "--until-caught-up"});
        QCOMPARE(watch.finish(), 0);
        m_seeds.insert("capture", contentsOf(path));
        const CapturePtr capture = must(Capture::open(path));
        CaptureReader reader(capture);
        m_seeds.insert("capture", toBytes(must(reader.records(capture->block(0)))));
    }

    void gatherWire(TestServer &server)
    {
        QByteArray received;
        {
            FaultProxy proxy(server);
            proxy.set({.alter = [&received](QByteArray &bytes) { received += bytes; }});
            const ConnectionPtr connection = must(Connection::open(proxy.config(), {}));
            QVERIFY(!connection->execute(
                "LISTEN a; NOTIFY a, 'b'; COMMIT; SELECT 1 AS a, NULL; COPY (SELECT 1) TO STDOUT; SELECT 1 / 0", {}));
        }
        m_seeds.insert("wire", received.sliced(received.indexOf('R')));
    }

private Q_SLOTS:
    void initTestCase()
    {
        TestServer server;
        resetServer(server);
        if (!server.sql("SELECT 1 FROM pg_settings WHERE name = 'output_plugin_libraries'").isEmpty())
            server.sql("SET output_plugin_libraries = pgoutput, test_decoding, wal2json");
        const bool hasWal2json = qEnvironmentVariableIsEmpty("TUSKSCOPE_PG_BIN");
        server.sql(R"(CREATE TYPE mood AS ENUM ('ok');
            CREATE TABLE "a: b" (id int PRIMARY KEY, amount numeric, doc jsonb, "t[x]" text[], at timestamptz, m mood, i interval, f float8, n inet))");
        for (const QString &plugin : QStringList{"pgoutput", "test_decoding", "wal2json"}.first(hasWal2json ? 3 : 2))
            server.sql(QString("SELECT pg_create_logical_replication_slot('%1', '%1')").arg(plugin));
        server.sql(
            R"(INSERT INTO "a: b" VALUES (1, 1.50, '{"a": 2}', '{{a,"b''"},{NULL,é}}', now(), 'ok', '1 day', 0.1, '::1'); UPDATE "a: b" SET id = 2, doc = NULL;
            ALTER TABLE "a: b" REPLICA IDENTITY FULL; DELETE FROM "a: b"; SELECT pg_logical_emit_message(true, 'p', 'c'); TRUNCATE "a: b")");

        const QString pgoutput = ", 'proto_version', '1', 'publication_names', 'everything'";
        gatherMessages(server, "pgoutput",
                       pgoutput + (server.version() >= 14 ? ", 'binary', 'true', 'messages', 'true'" : ""));
        gatherMessages(server, "pgoutput", pgoutput);
        gatherMessages(server, "test_decoding", ", 'include-timestamp', 'on'");
        for (const char *format : {"1", "2"}) {
            if (hasWal2json)
                gatherMessages(
                    server, "wal2json",
                    QString(", 'format-version', '%1', 'include-pk', '1', 'include-lsn', '1', 'include-timestamp', '1'")
                        .arg(format));
        }
        gatherCapture(server);
        gatherWire(server);
        for (const char *text : {"postgresql://u%40:p@[::1]:5432,b:1/d?sslmode=require&options=-c%20a",
                                 "jdbc:postgresql://h/d?user=u&ssl=true", R"(host = 'a b' password='\'' port=1)"})
            m_seeds.insert("connection_string", text);
        for (const char *text : {"table = parcel and kind in (update, delete) and changed(id)",
                                 R"(not (after.doc.a.1."b" ~ '^c' or row.id >= 1.5e3) or before.id is null)",
                                 "lsn >= 0/16B6C50 and time < '2027-01-02 14:05' or 'any text'"})
            m_seeds.insert("filter", text);

        // scripts/fuzz starts from the same inputs.
        const QDir corpus(qEnvironmentVariable("TUSKSCOPE_FUZZ_CORPUS"));
        for (auto seed = m_seeds.begin(); corpus.isAbsolute() && seed != m_seeds.end(); ++seed) {
            corpus.mkpath(seed.key());
            QFile file(
                corpus.filePath(QString("%1/seed-%2").arg(seed.key()).arg(std::distance(m_seeds.begin(), seed))));
            QVERIFY(file.open(QFile::WriteOnly) && file.write(*seed) == seed->size());
        }
    }

    void propertiesHoldForDamagedInput_data()
    {
        QTest::addColumn<QString>("name");
        for (const QString &name : m_seeds.uniqueKeys())
            QTest::newRow(qPrintable(name)) << name;
    }

    void propertiesHoldForDamagedInput()
    {
        QFETCH(QString, name);
        QRandomGenerator random(3);
        for (const QByteArray &seed : m_seeds.values(name)) {
            for (int round = 0; round < 1500; ++round) {
                const QByteArray input = round == 0 ? seed : mutated(seed, random);
                const QString failure = parserChecks().value(name)(viewOf(input));
                QVERIFY2(failure.isEmpty(), qPrintable(failure.left(400) + " from " + input.toHex()));
            }
        }
    }

    void whatFuzzingFoundStaysMended()
    {
        for (const QFileInfo &finding : QDir(sourcePath("tests/fuzz/findings")).entryInfoList(QDir::Files))
            QCOMPARE(
                parserChecks().value(finding.fileName().section('-', 0, 0))(viewOf(contentsOf(finding.filePath()))),
                "");
    }
};

TUSK_TEST(ParsersTest)
#include "parsers_test.moc"
