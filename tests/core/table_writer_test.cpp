#include "core/table/table_writer.h"
#include "protocol/base/text.h"
#include "tests/support/test.h"

using namespace Tusk;
using namespace Tusk::Testing;

class TableWriterTest : public QObject
{
    Q_OBJECT

    static QString written(TableFormat format, const QList<TableColumn> &columns, const QList<TextRow> &rows)
    {
        QString text;
        const auto gather = [&text](std::string_view piece) {
            text += toQString(piece);
            return Status();
        };
        must(TableWriter(format, gather, "t").write(columns, rows));
        return text;
    }

private Q_SLOTS:
    void spellsEachFormat_data()
    {
        QTest::addColumn<TableFormat>("format");
        QTest::addColumn<QString>("expected");
        QTest::newRow("aligned") << TableFormat::Aligned
                                 << "  n  note\n---  -------\n -1  =a,\"b\"|\nNaN  ∅\n  3  日'\\n\n";
        QTest::newRow("csv") << TableFormat::Csv << "n,note\n-1,\"=a,\"\"b\"\"|\"\nNaN,\n3,\"日'\n\"\n";
        QTest::newRow("spreadsheet") << TableFormat::SpreadsheetCsv
                                     << "n,note\n-1,\"'=a,\"\"b\"\"|\"\nNaN,\n3,\"日'\n\"\n";
        QTest::newRow("tsv") << TableFormat::Tsv << "n\tnote\n-1\t\"'=a,\"\"b\"\"|\"\nNaN\t\n3\t\"日'\n\"\n";
        QTest::newRow("jsonl") << TableFormat::JsonLines
                               << "{\"n\":\"-1\",\"note\":\"=a,\\\"b\\\"|\"}\n{\"n\":\"NaN\",\"note\":null}\n"
                                  "{\"n\":\"3\",\"note\":\"日'\\n\"}\n";
        QTest::newRow("markdown")
            << TableFormat::Markdown
            << "| n | note |\n| ---: | --- |\n| -1 | =a,\"b\"\\| |\n| NaN | *NULL* |\n| 3 | 日'<br> |\n";
        QTest::newRow("insert") << TableFormat::Insert
                                << "INSERT INTO t (\"n\", \"note\") VALUES (-1, '=a,\"b\"|');\n"
                                   "INSERT INTO t (\"n\", \"note\") VALUES ('NaN', NULL);\n"
                                   "INSERT INTO t (\"n\", \"note\") VALUES (3, '日''\n');\n";
    }

    void spellsEachFormat()
    {
        QFETCH(TableFormat, format);
        QTEST(written(format, {{"n", true}, {"note"}}, {{"-1", "=a,\"b\"|"}, {"NaN", std::nullopt}, {"3", "日'\n"}}),
              "expected");
    }

    void keepsRepeatedColumnNamesApartInJson()
    {
        QCOMPARE(written(TableFormat::JsonLines, TableColumn::fromNames({"a", "a", "a_2"}), {{"1", "2", "3"}}),
                 "{\"a\":\"1\",\"a_3\":\"2\",\"a_2\":\"3\"}\n");
    }

    void alignsAnEmptyTable() { QCOMPARE(written(TableFormat::Aligned, {{"slot"}}, {}), "slot\n----\n"); }
};

TUSK_TEST(TableWriterTest)
#include "table_writer_test.moc"
