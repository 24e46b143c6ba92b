#include "core/capture/capture_cursor.h"
#include "tests/captures/recording.h"
#include "tests/support/program.h"

#include <thread>

using namespace Tusk;
using namespace Tusk::Testing;

class CaptureFileTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;
    QByteArray m_whole;
    QList<Capture::Block> m_blocks;

    QString path() const
    {
        return m_folder.filePath(QString("%1 %2.tusk").arg(QTest::currentTestFunction(), QTest::currentDataTag()));
    }

    QString written(const QByteArray &bytes) const
    {
        QFile file(path());
        if (file.open(QFile::WriteOnly))
            file.write(bytes);
        return path();
    }

    /// "1-500 gap 700-900": the runs of ids among the events.
    static QString runsOf(const QList<QJsonObject> &events)
    {
        QStringList runs;
        int last = -2;
        for (const QJsonObject &event : events) {
            const int id = event["after"]["id"].toString().toInt();
            if (event["kind"] == "gap")
                runs.append("gap");
            else if (event["kind"] == "insert" && std::exchange(last, id) + 1 != id)
                runs.append(QString("%1-%1").arg(id));
            else if (event["kind"] == "insert")
                runs.last() = runs.last().section('-', 0, 0) + '-' + QString::number(id);
        }
        return runs.join(' ');
    }

    /// In the file that initTestCase() wrote, each transaction has 100 inserts between its begin and commit.
    static qint64 firstIdOf(const Capture::Block &block)
    {
        return block.firstEvent / 102 * 100 + std::clamp<qint64>(block.firstEvent % 102, 1, 101);
    }

private Q_SLOTS:
    void initTestCase()
    {
        Recording recording(path());
        for (int xid = 0; xid < 60; ++xid)
            must(recording.addInserts(xid + 1, xid * 100 + 1, 100));
        must(recording.writer().close());
        for (qsizetype index = 0; index < recording.writer().capture()->blockCount(); ++index)
            m_blocks.append(recording.writer().capture()->block(index));
        QVERIFY(m_blocks.size() > 3);
        QFile file(path());
        QVERIFY(file.open(QFile::ReadOnly));
        QVERIFY(!(file.permissions() & (QFile::ReadGroup | QFile::ReadOther)));
        m_whole = file.readAll();
    }

    void readsAWholeFileWithNoRemark()
    {
        Program read({"read", written(m_whole), "--format", "jsonl"});
        QCOMPARE(read.finish(), 0);
        QCOMPARE(read.errors(), QString());
        QCOMPARE(runsOf(read.jsonLines()), "1-6000");
    }

    void readsBackAMessageOfManyBlocksSize()
    {
        QString note;
        for (int number = 0; note.size() < 20 << 20; ++number)
            note += QString::number(number);
        Recording recording(path());
        recording.add({"BEGIN 1", "table public.parcel: INSERT: note[text]:'" + note + "'", "COMMIT 1"});
        must(recording.writer().close());
        const QJsonObject insert = exportedEvents(must(Capture::open(path()))).value(1);
        QVERIFY(insert["after"]["note"] == note);
    }

    void opensTheSampleOfVersion1_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("a checksum in each frame") << "capture-1.tusk";
        QTest::newRow("a checksum after each frame") << "capture-1-xxh3.tusk";
    }

    void opensTheSampleOfVersion1()
    {
        QFETCH(QString, name);
        const CapturePtr capture = must(Capture::open(sourcePath("tests/samples/" + name)));
        QCOMPARE(capture->caveats(), QStringList());
        const QList<QJsonObject> changed = exportedEvents(capture, {matcherFor("table = parcel and changed(status)")});
        QCOMPARE(changed.size(), 1);
        QCOMPARE(changed[0]["after"].toObject()["status"], "sent");
    }

    void opensACutFileUpToItsLastWholeBlock_data()
    {
        QTest::addColumn<int>("past");
        QTest::newRow("between blocks") << 0;
        QTest::newRow("in a head") << 20;
        QTest::newRow("in a body") << 5000;
    }

    void opensACutFileUpToItsLastWholeBlock()
    {
        QFETCH(int, past);
        Program read({"read", written(m_whole.first(m_blocks[1].extent.offset + m_blocks[1].extent.size + past)),
                      "--format", "jsonl"});
        QCOMPARE(read.finish(), 0);
        VERIFY_CONTAINS(read.errors(), "cut short");
        QCOMPARE(runsOf(read.jsonLines()), QString("1-%1").arg(firstIdOf(m_blocks[2]) - 1));
    }

    void showsTheRestAroundADamagedBlock_data()
    {
        QTest::addColumn<int>("offset");
        QTest::newRow("head") << -30;
        QTest::newRow("body") << 3000;
        QTest::newRow("checksum") << int(m_blocks[1].extent.size - 1);
    }

    void showsTheRestAroundADamagedBlock()
    {
        QFETCH(int, offset);
        QByteArray bytes = m_whole;
        bytes[m_blocks[1].extent.offset + offset] ^= 0x10;
        for (const char *filter : {"", "kind = insert"}) {
            Program read({"read", written(bytes), "--format", "jsonl", "--filter", filter});
            QCOMPARE(read.finish(), 0);
            VERIFY_CONTAINS(read.errors(), "damaged");
            QCOMPARE(runsOf(read.jsonLines()),
                     QString("1-%1 gap %2-6000").arg(firstIdOf(m_blocks[1]) - 1).arg(firstIdOf(m_blocks[2])));
        }
        const CapturePtr capture = must(Capture::open(path()));
        VERIFY_CONTAINS(errorText(exported(capture, "undo-sql")), "across a gap");
        const QString after =
            must(exported(capture, "sql", {matcherFor(QString("after.id >= %1").arg(firstIdOf(m_blocks[2])))}));
        QCOMPARE(after.count("INSERT INTO"), after.count("COMMIT;") * 100); // Not the transaction that the gap cut.
    }

    void refusesOtherFiles_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        QTest::newRow("empty") << QByteArray() << "not a Tuskscope capture";
        QTest::newRow("foreign") << QByteArray("{\"kind\":\"begin\"}\n") << "not a Tuskscope capture";
        QTest::newRow("newer") << QByteArray(m_whole).replace(11, 1, "\x02") << "newer Tuskscope";
        QTest::newRow("no source") << m_whole.first(40) << "missing or damaged";
    }

    void refusesOtherFiles()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        Program read({"read", written(bytes)});
        QCOMPARE(read.finish(), 1);
        VERIFY_CONTAINS(read.errors(), message);
    }

    void isReadableWhileBeingWritten()
    {
        Recording recording(path());
        must(recording.addInserts(1, 1, 10));
        must(recording.writer().makeDurable());
        const CapturePtr reader = must(Capture::open(path()));
        QVERIFY(reader->isGrowingElsewhere() && !reader->wasCutShort());
        VERIFY_CONTAINS(
            errorText(ExportJob{must(Capture::open(sourcePath("tests/samples/capture-1.tusk")))}.save(path())),
            "in use");
        must(recording.addInserts(2, 11, 10));
        must(recording.writer().close());
        must(reader->readMore());
        QVERIFY(!reader->isGrowingElsewhere() && !reader->wasCutShort());
        QCOMPARE(runsOf(exportedEvents(reader)), "1-20");
    }

    void stopsAtItsSizeLimit()
    {
        Recording recording(path(), {200'000});
        VERIFY_CONTAINS(errorText(recording.addInserts(1, 1, 10'000)), "stopped at its size limit");
        must(recording.writer().close());
        QVERIFY(QFileInfo(path()).size() <= 200'000 && QFileInfo(path()).size() > 190'000);
        const CapturePtr capture = must(Capture::open(path()));
        QCOMPARE(runsOf(exportedEvents(capture)), QString("1-%1").arg(capture->eventCount() - 1));
    }

    void keepsTheNewestOnRequest()
    {
        Recording recording(path(), {100'000, true});
        Selection live(recording.capture(), matcherFor("kind = insert"));
        for (int xid = 0; xid < 45; ++xid) {
            must(recording.addInserts(xid + 1, xid * 137 + 1, 137));
            must(recording.writer().makeDurable());
            QVERIFY(QFileInfo(path()).size() <= 100'000);
            const CapturePtr stored = must(Capture::open(path()));
            const QString runs = runsOf(exportedEvents(stored));
            QVERIFY2(QRegularExpression(QString("^(1|gap \\d+)-%1$").arg(xid * 137 + 137)).match(runs).hasMatch(),
                     qPrintable(runs));
            QCOMPARE(runsOf(exportedEvents(recording.capture())), runs);
            live.extend(QDeadlineTimer::Forever);
            QCOMPARE(live.rowCount(), listedEvents(stored, matcherFor("kind = insert")).size());
        }
        must(recording.writer().close());
        QCOMPARE_GT(live.rowCount(), 3 * 137); // More than the last few blocks.
        QCOMPARE(must(Capture::open(path()))->caveats(),
                 QStringList("Older events were dropped to keep the capture within its size limit."));
    }

    void aCursorPassesOverDroppedEvents()
    {
        Recording recording(path(), {100'000, true});
        must(recording.addInserts(1, 1, 5000));
        must(recording.writer().close());
        for (const CapturePtr &capture : {recording.writer().capture(), must(Capture::open(path()))}) {
            CaptureReader reader(capture);
            CaptureCursor cursor;
            QList<EventKind> kinds;
            cursor.advance(reader, QDeadlineTimer::Forever,
                           [&kinds](const Record &, const Event &event) { kinds.append(event.kind); });
            QCOMPARE(cursor.position(), 5002);
            QVERIFY(kinds.startsWith(EventKind::Gap) && kinds.endsWith(EventKind::Commit));
        }
    }

    void keepsABookmarkThatIsSetWhileTheWriterCloses()
    {
        for (int round = 0; round < 20; ++round) {
            const QString file = path() + QString::number(round);
            Recording recording(file);
            must(recording.addInserts(1, 1, 10));
            const CapturePtr capture = recording.capture();
            std::thread closing([&recording] { std::ignore = recording.writer().close(); });
            QThread::usleep(50UL * round);
            capture->setBookmarks({{1, "late"}});
            const Status stored = capture->storeBookmarks();
            closing.join();
            must(stored);
            QCOMPARE(must(Capture::open(file))->bookmarks().value(1), "late");
        }
    }

    void keepsBookmarksInTheFileAndInItsParts()
    {
        const CapturePtr capture = must(Capture::open(written(m_whole)));
        capture->setBookmarks({{5, "first"}, {208, "naïve\nnote"}});
        must(capture->storeBookmarks());
        const CapturePtr again = must(Capture::open(path()));
        QCOMPARE(again->bookmarks(), capture->bookmarks());
        QCOMPARE(again->caveats(), QStringList());

        must(ExportJob{again}.save(path() + "2"));
        QCOMPARE(must(Capture::open(path() + "2"))->bookmarks(), capture->bookmarks());
        must(ExportJob{again, {nullptr, {{207, 209}}}}.save(path() + "2"));
        const CapturePtr part = must(Capture::open(path() + "2"));
        QCOMPARE(part->eventCount(), 5);
        QCOMPARE(part->bookmarks(), Capture::Bookmarks({{2, "naïve\nnote"}}));
        VERIFY_CONTAINS(errorText(ExportJob{again}.save(path())), "in use");
    }

    void aFullDiskAcknowledgesNothingUnwritten()
    {
        TestServer server;
        server.sql("CREATE TABLE parcel (id int PRIMARY KEY, note text)");
        server.sql("SELECT pg_create_logical_replication_slot('full_disk', 'test_decoding')");
        for (int first = 1; first < 20'000; first += 1000)
            server.sql(QString("INSERT INTO parcel SELECT g, md5(g::text) FROM generate_series(%1, %1 + 999) AS g")
                           .arg(first));
        const QStringList consume = {"watch", "-d",    server.uri(),        "--consume", "full_disk", "--write",
                                     path(),  "--yes", "--until-caught-up", "--format",  "none"};
        Program limited(QStringList{"-c", "trap '' XFSZ; ulimit -f 400; exec \"$@\"", "sh",
                                    Program::builtProgram("tuskscope-cli")} +
                            consume,
                        "/bin/sh");
        QCOMPARE(limited.finish(), 1);
        VERIFY_CONTAINS(limited.errors(), "Cannot write");
        const CapturePtr partial = must(Capture::open(path()));
        QVERIFY(partial->eventCount() > 1000 && partial->eventCount() < 20'000);
        QVERIFY(must(Lsn::parse(server.sql("SELECT confirmed_flush_lsn FROM pg_replication_slots"))) <=
                partial->resumePoint().boundary);

        QTRY_COMPARE_WITH_TIMEOUT(server.sql("SELECT active FROM pg_replication_slots"), "f", 30'000);
        QCOMPARE(Program(consume).finish(), 0);
        QCOMPARE(runsOf(exportedEvents(must(Capture::open(path())))), "1-20000");
    }
};

TUSK_TEST(CaptureFileTest)
#include "capture_file_test.moc"
