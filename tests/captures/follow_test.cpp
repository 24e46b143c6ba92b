#include "core/follow/row_history.h"
#include "core/totals/totals_counter.h"
#include "tests/captures/recording.h"
#include "tests/support/program.h"

using namespace Tusk;
using namespace Tusk::Testing;

class FollowTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;

    static QString parcel(const QString &change) { return "table public.parcel: " + change; }

    static QStringList historyOf(const CapturePtr &capture, qint64 event)
    {
        QStringList lines;
        for (const RowChange &change : must(RowHistory::read(capture, event, {})).changes)
            lines.append(QString::fromUtf8(kindName(change.kind).data()) + ' ' + describeChange(change));
        return lines;
    }

    /// "note=a@0/1010", for each old value that was taken from an earlier event.
    static QString recalled(const CapturePtr &capture, qint64 event)
    {
        QStringList values;
        for (const EventDetail::ColumnValues &each : must(recallValues(capture, event, {}))) {
            if (each.before.isRecalled() && !each.column.isKey)
                values.append(
                    QString("%1=%2@%3")
                        .arg(each.column.name.c_str(), each.before.text.left(8), each.before.takenFromLsn.toString()));
        }
        return values.join(' ');
    }

    CapturePtr captureOf(const QString &slot, const QStringList &statements, QMap<QString, QString> options = {})
    {
        m_server.sql(QString("SELECT pg_create_logical_replication_slot('%1', 'pgoutput')").arg(slot));
        for (const QString &statement : statements)
            m_server.sql(statement);
        options.insert("publication_names", "everything");
        return consumeInto(m_folder.filePath(slot), m_server, slot, options);
    }

private Q_SLOTS:
    void initTestCase() { m_server.sql("CREATE PUBLICATION everything FOR ALL TABLES"); }

    void followsARowAcrossKeyChangesAndBlocks()
    {
        Recording recording;
        recording.add({"BEGIN 1", parcel("INSERT: id[integer]:1 note[text]:'a'"),
                       "table public.label: INSERT: id[integer]:1",
                       parcel("UPDATE: old-key: id[integer]:1 new-tuple: id[integer]:2 note[text]:'a'"),
                       parcel("INSERT: id[integer]:1 note[text]:'another row'"), "COMMIT 1"});
        must(recording.addInserts(2, 10, 4000));
        recording.add({"BEGIN 3", parcel("UPDATE: id[integer]:2 note[text]:'b'"),
                       parcel("UPDATE: old-key: id[integer]:2 new-tuple: id[integer]:3 note[text]:null"),
                       parcel("DELETE: id[integer]:3"), parcel("DELETE: id[integer]:1"), "COMMIT 3"});
        const QStringList expected = {"insert id=1 note=a", "update id: 1 → 2", "update note: a* → b",
                                      "update id: 2 → 3; note: b* → NULL", "delete id=3 note=NULL"};
        for (const qint64 start : {1, 3, 4009, 4010, 4011})
            QCOMPARE(historyOf(recording.capture(), start), expected);
        VERIFY_CONTAINS(errorText(RowHistory::read(recording.capture(), 0, {})), "Only an insert");
    }

    void recallsOnlyWhatMustStillHold_data()
    {
        QTest::addColumn<QString>("between");
        QTest::addColumn<QString>("values");
        QTest::newRow("nothing") << ""
                                 << "note=a@0/1010 big=toast@0/1010";
        QTest::newRow("update") << parcel("UPDATE: id[integer]:1 note[text]:'b' big[text]:unchanged-toast-datum")
                                << "note=b@0/1020 big=toast@0/1010";
        QTest::newRow("gap") << "gap"
                             << "";
        QTest::newRow("truncate") << parcel("TRUNCATE: (no-flags)") << "";
        QTest::newRow("delete") << parcel("DELETE: id[integer]:1") << "";
        QTest::newRow("moved away")
            << parcel("UPDATE: old-key: id[integer]:1 new-tuple: id[integer]:2 note[text]:'b' big[text]:'x'") << "";
        QTest::newRow("other type") << parcel("UPDATE: id[integer]:1 note[integer]:5 big[text]:'x'") << "";
    }

    void recallsOnlyWhatMustStillHold()
    {
        QFETCH(QString, between);
        Recording recording;
        recording.add({"BEGIN 1", parcel("INSERT: id[integer]:1 note[text]:'a' big[text]:'toast'")});
        if (between == "gap")
            recording.addGap();
        else if (!between.isEmpty())
            recording.add({between});
        recording.add({parcel("UPDATE: id[integer]:1 note[text]:'c' big[text]:unchanged-toast-datum")});
        const CapturePtr capture = recording.capture();
        QTEST(recalled(capture, capture->eventCount() - 1), "values");
        const RowChange last = must(RowHistory::read(capture, capture->eventCount() - 1, {})).changes.last();
        QTEST(last.columns[2].after.isRecalled() ? recalled(capture, last.number) : QString(), "values");

        const QString part = m_folder.filePath("part.tusk");
        must(ExportJob{capture, {matcherFor("after.note in (a, c)")}}.save(part));
        const CapturePtr saved = must(Capture::open(part));
        QCOMPARE(recalled(saved, saved->eventCount() - 1), QString());
    }

    void recallsNothingFromAnAbortedTransaction()
    {
        SKIP_BEFORE_VERSION(m_server, 14);
        m_server.set("logical_decoding_work_mem", "64kB");
        m_server.sql("CREATE TABLE item (id int PRIMARY KEY, note text)");
        const CapturePtr capture = captureOf(
            "aborted",
            {"INSERT INTO item VALUES (1, 'real')",
             "BEGIN; UPDATE item SET note = 'undone'; INSERT INTO item SELECT generate_series(2, 3000); ROLLBACK",
             "UPDATE item SET note = 'last'"},
            {{"streaming", "on"}});
        const qint64 last = listedEvents(capture, matcherFor("after.note = last")).value(0);
        VERIFY_CONTAINS(recalled(capture, last), "note=real@");
        QCOMPARE(historyOf(capture, last).last(), "update note: real* → last");
    }

    void saysWhenNoKeyIsKnown()
    {
        Recording recording;
        recording.add({"BEGIN 1", "table public.keyless: UPDATE: a[integer]:1"});
        VERIFY_CONTAINS(errorText(RowHistory::read(recording.capture(), 1, {})), "key of public.keyless");
    }

    void totalsAgreeWithTheirFilters()
    {
        m_server.sql(
            R"(CREATE TABLE "Hot ""one""" (k text PRIMARY KEY, n int); ALTER TABLE "Hot ""one""" REPLICA IDENTITY FULL;
                        CREATE TABLE bulk (id int PRIMARY KEY, n int))");
        m_server.sql("SELECT pg_create_logical_replication_slot('totals', 'pgoutput')");
        const ConnectionPtr slow = m_server.connect();
        const QString slowXid =
            must(slow->queryRow("BEGIN; INSERT INTO bulk VALUES (0) RETURNING xmin", {})).text("xmin");
        m_server.sql("INSERT INTO \"Hot \"\"one\"\"\" VALUES ('it''s', 0), ('calm', 0)");
        for (const int step : {1, 0, 1, 0, 0})
            m_server.sql(QString("UPDATE \"Hot \"\"one\"\"\" SET n = n + %1 WHERE k <> 'calm'").arg(step));
        m_server.sql("INSERT INTO bulk SELECT generate_series(1, 500)");
        m_server.sql("UPDATE bulk SET n = n WHERE id = 1");
        must(slow->execute("COMMIT", {}));
        m_server.sql("ALTER TABLE bulk ALTER n TYPE bigint, ADD note varchar(9); DELETE FROM bulk WHERE id = 2");
        const QString path = m_folder.filePath("totals.tusk");
        const CapturePtr capture = consumeInto(path, m_server, "totals", {{"publication_names", "everything"}});

        const Totals totals = must(countTotals(capture, matchChanges(matcherFor("not table ~ '^pg_temp'")), {}));
        const auto top = [&](int section, int line = 0) {
            QStringList texts;
            for (const Totals::Figure &figure : totals.sections[section].lines.value(line).figures)
                texts.append(figure.text);
            return texts.join('|');
        };
        const auto matchesOf = [&](const Totals::Line &line) {
            return double(listedEvents(capture, matchChanges(matcherFor(line.filter))).size());
        };
        QCOMPARE(totals.changes, 510);
        QVERIFY2(top(0).startsWith("public.bulk|insert|501|"), qPrintable(top(0)));
        QCOMPARE(top(1).section('|', 1, 1), "500");
        QCOMPARE(top(2).section('|', 0, 1), slowXid + "|1");
        QCOMPARE(top(3), "public.Hot \"one\"|k=it's|6");
        QCOMPARE(top(4), "public.Hot \"one\"|3|0|5");
        QCOMPARE(top(4, 1), "public.bulk|0|1|1");
        QCOMPARE(top(5, 2).section('|', 2), "public.bulk|n: integer → bigint; now has note character varying(9)");
        for (const auto &[section, figure] : {std::pair(0, 2), {1, 1}, {2, 1}, {3, 2}}) {
            for (const Totals::Line &line : totals.sections[section].lines)
                QCOMPARE(matchesOf(line), line.figures[figure].amount.value_or(-1));
        }
        QCOMPARE(matchesOf(totals.sections[4].lines[0]), 3);
        QCOMPARE(matchesOf(totals.sections[5].lines[2]), 1);

        Program stats({"read", path, "--stats", "--format", "jsonl", "--filter", "table = bulk"});
        QCOMPARE(stats.finish(), 0);
        QCOMPARE(stats.jsonLines().value(0)["changes"], 503);
        Program text({"read", path, "--stats"});
        QCOMPARE(text.finish(), 0);
        VERIFY_CONTAINS(text.output(), "Most changed rows");
    }
};

TUSK_TEST(FollowTest)
#include "follow_test.moc"
