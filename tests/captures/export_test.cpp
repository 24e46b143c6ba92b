#include "tests/captures/recording.h"
#include "tests/support/program.h"

using namespace Tusk;
using namespace Tusk::Testing;

class ExportTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    static QStringList statementsOf(const QString &sql)
    {
        return sql.split('\n').filter(QRegularExpression("^(BEGIN|COMMIT|INSERT|UPDATE|DELETE)"));
    }

private Q_SLOTS:
    void csvRunsNoFormula()
    {
        const QString path = m_folder.filePath("formulas.tusk");
        Recording(path).add(
            {"BEGIN 7",
             "table public.\"=t\": INSERT: \"@a\"[text]:'=HYPERLINK(\"x\")' n[numeric]:-1.5 e[text]:'' z[text]:null",
             "message: transactional: 1 prefix: +p, sz: 4 content:-1+1", "COMMIT 7"});
        Program plain({"read", path, "--format", "csv", "--filter", "kind in (insert, message)"});
        QCOMPARE(plain.finish(), 0);
        QCOMPARE(plain.output(),
                 "kind,lsn,xid,time,schema,table,before,after,unchanged,prefix,channel,pid,payload,recovered\n"
                 "insert,0/"
                 "1010,7,2027-01-02T14:00:01.000000Z,public,'=t,,\"{\"\"@a\"\":\"\"=HYPERLINK(\\\"\"x\\\"\")\"\","
                 "\"\"n\"\":\"\"-1.5\"\",\"\"e\"\":\"\"\"\",\"\"z\"\":null}\",,,,,,"
                 "\n"
                 "message,0/1020,7,2027-01-02T14:00:02.000000Z,,,,,,'+p,,,'-1+1,\n");
        Program grid({"read", path, "--format", "csv", "--column", "@a", "--column", "n", "--column", "e", "--column",
                      "z", "--column", "gone"});
        QCOMPARE(grid.finish(), 0);
        QCOMPARE(grid.output(),
                 "kind,lsn,xid,time,schema,table,'@a,n,e,z,gone,not_sent\n"
                 "insert,0/1010,7,2027-01-02T14:00:01.000000Z,public,'=t,\"'=HYPERLINK(\"\"x\"\")\",-1.5,\"\",,,gone"
                 "\n");
    }

    void sqlLeavesOutAnUnfinishedTransaction()
    {
        const QString path = m_folder.filePath("unfinished.tusk");
        Recording(path).add({"BEGIN 7", "table public.parcel: INSERT: id[integer]:1 note[text]:'a\\\x1b[2J'",
                             "COMMIT 7", "BEGIN 8", "table public.parcel: INSERT: id[integer]:2 note[text]:null"});
        Program replay({"read", path, "--format", "sql"});
        QCOMPARE(replay.finish(), 0);
        QCOMPARE(statementsOf(replay.output()), QStringList({"BEGIN;",
                                                             "INSERT INTO \"public\".\"parcel\" (\"id\", \"note\") "
                                                             "OVERRIDING SYSTEM VALUE VALUES ('1', E'a\\\\\\x1b[2J');",
                                                             "COMMIT;"}));
        VERIFY_CONTAINS(replay.errors(), "1 transaction not seen whole");
    }

    void aRefusedUndoWritesNothing()
    {
        const QString path = m_folder.filePath("refused.tusk");
        Recording(path).add({"BEGIN 7", "table public.parcel: INSERT: id[integer]:1", "COMMIT 7", "BEGIN 8",
                             "table public.label: DELETE: id[integer]:2", "COMMIT 8"});
        Program undo({"read", path, "--format", "undo-sql"});
        QCOMPARE(undo.finish(), 1);
        QCOMPARE(undo.output(), QByteArray());
        VERIFY_CONTAINS(undo.errors(), "DELETE on public.label");
        const QString target = m_folder.filePath("undo.sql");
        QVERIFY(!ExportJob{must(Capture::open(path))}.printToFile(EventFormat::create("undo-sql"), target));
        QVERIFY(!QFileInfo::exists(target));
    }

    void replayRefusesARowThatItCannotName()
    {
        Recording recording;
        recording.add({"BEGIN 7", "table public.keyless: UPDATE: a[integer]:1", "COMMIT 7"});
        VERIFY_CONTAINS(errorText(exported(recording.capture(), "sql")), "UPDATE on public.keyless");
    }

    void undoesMoreThanFitsInMemoryInReverse()
    {
        constexpr int Count = 100'000;
        Recording recording;
        must(recording.addInserts(1, 1, Count));
        must(recording.addInserts(2, Count + 1, 1));
        const QStringList statements = statementsOf(must(exported(recording.capture(), "undo-sql")));
        QCOMPARE(statements.size(), Count + 3);
        for (int index = 1; index <= Count + 1; ++index)
            QCOMPARE(statements[index],
                     QString("DELETE FROM \"public\".\"parcel\" WHERE \"id\" = '%1';").arg(Count + 2 - index));

        const EventChoice two{nullptr, {{50'000, 50'000}, {50'002, 50'002}}};
        QCOMPARE(statementsOf(must(exported(recording.capture(), "sql", two))).size(), 4);
        QCOMPARE(exportedEvents(recording.capture(), two).size(), 2);
    }

    void readExplainsAMistakeAndANameThatNeverOccurs()
    {
        const QString sample = sourcePath("tests/samples/capture-1.tusk");
        Program wrong({"read", sample, "--filter", "xid > 1 and tabel = parcel"});
        QCOMPARE(wrong.finish(), 2);
        VERIFY_CONTAINS(wrong.errors(), "position 13");
        VERIFY_CONTAINS(wrong.errors(), "Did you mean table?");
        Program unseen({"read", sample, "--filter", "table = parcle"});
        QCOMPARE(unseen.finish(), 0);
        VERIFY_CONTAINS(unseen.errors(), "Did you mean parcel?");
    }
};

TUSK_TEST(ExportTest)
#include "export_test.moc"
