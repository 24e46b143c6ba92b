#include "core/monitor/history_charts.h"
#include "tests/support/test.h"

#include <QSqlQuery>
#include <QTemporaryDir>

using namespace Tusk;
using namespace Tusk::Testing;

class HistoryTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 Start = 1'800'000'000'000;
    static constexpr qint64 Hour = 3'600'000;
    QTemporaryDir m_folder;

    QString path() const { return m_folder.filePath(QString(QTest::currentTestFunction()) + ".sqlite"); }

    static HistoryBucket sample(qint64 time, qint64 step, qint64 retained, const QString &slot = "s")
    {
        return HistoryBucket::of(
            {.snapshot = {Timestamp::fromUnixMicros(time * 1000), {}, {{.name = slot, .retained = retained}}},
             .follows = time - step});
    }

    /// "1-5 | 7": a point's extremes, and a bar for a gap.
    static QString outline(const HistoryLines &history)
    {
        QStringList parts;
        const QList<ChartSeries> series = chartSeries(history, HistoryChart::Retained, {"s"});
        for (const ChartPoint &point : series.first().points)
            parts.append(point.isGap()             ? "|"
                         : point.low == point.high ? QString::number(point.low)
                                                   : QString("%1-%2").arg(point.low).arg(point.high));
        return parts.join(' ');
    }

private Q_SLOTS:
    void rollsUpKeepingSpikesAndSurvivesARestart()
    {
        auto history = must(History::open(path()));
        for (qint64 minute = 0; minute < 240; ++minute)
            must(history->record("a", sample(Start + minute * 60'000, 60'000,
                                             minute == 70    ? 900
                                             : minute == 130 ? 1
                                                             : 5)));
        history = must(History::open(path()));
        QCOMPARE(outline(must(history->read("a", {Start, Start + 4 * Hour}, Hour))), "5 5-900 1-5 5");
        QCOMPARE(outline(must(history->read("a", {Start, Start + Hour}, 1000))), "");
        QCOMPARE(outline(must(history->read("b", {Start, Start + 4 * Hour}, Hour))), "");
        QCOMPARE(History::resolutionFor({Start, Start + 60'000}, Start + 4 * Hour), 15'000);

        must(history->record("a", sample(Start + 32 * 24 * Hour, 0, 5)));
        QCOMPARE(outline(must(history->read("a", {Start, Start + 4 * Hour}, Hour))), "");
    }

    void whatWasNotSampledIsAGapAlsoWhenReadInPieces()
    {
        const auto history = must(History::open(path()));
        const QList<HistoryBucket> samples{sample(Start, 0, 1),
                                           sample(Start + 2000, 2000, 2),
                                           sample(Start + 60'000, 0, 3),
                                           sample(Start + 62'000, 2000, 0, "other"),
                                           sample(Start + 64'000, 2000, 4),
                                           sample(Start + 64'500, 500, 6)};
        HistoryLines pieces{.lastBucket = Start};
        for (const HistoryBucket &each : samples) {
            must(history->record("a", each));
            pieces.extend(must(history->read("a", {pieces.lastBucket, each.last}, 1000)), Start);
        }
        QCOMPARE(outline(pieces), "1 2 | 3 | 4-6");
        QCOMPARE(outline(must(history->read("a", {Start, Start + Hour}, 1000))), "1 2 | 3 | 4-6");
    }

    void twoProgramsShareTheFile()
    {
        const auto window = must(History::open(path()));
        const auto monitor = must(History::open(path()));
        must(window->record("a", sample(Start, 0, 1)));
        must(monitor->record("a", sample(Start + 100, 0, 9)));
        QCOMPARE(outline(must(window->read("a", {Start, Start + Hour}, 1000))), "1-9");
    }

    void opensTheSampleAndExportsIt()
    {
        QVERIFY(QFile::copy(sourcePath("tests/samples/history-1.sqlite"), path()));
        const HistoryLines lines = must(must(History::open(path()))->read("a", {Start, Start + Hour}, 1000));
        QCOMPARE(outline(lines), "1 2 | 3 | 4-6");
        must(exportHistoryCsv(path() + ".csv", lines, {Start + 63'000, Start + Hour}, {"s"}));
        QFile csv(path() + ".csv");
        QVERIFY(csv.open(QFile::ReadOnly));
        QCOMPARE(csv.readLine(), "time,slot,metric,min,max\n");
        VERIFY_CONTAINS(csv.readAll(), "2027-01-15T08:01:04.250000Z,s,retained_bytes,4,6\n");
    }

    void refusesWhatIsNotItsOwn_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("error");
        QTest::newRow("newer") << "PRAGMA user_version = 2"
                               << "newer Tuskscope";
        QTest::newRow("foreign") << "CREATE TABLE accounts (id)"
                                 << "other program";
        QTest::newRow("text") << ""
                              << "not a database";
    }

    void refusesWhatIsNotItsOwn()
    {
        QFETCH(QString, sql);
        QFETCH(QString, error);
        QFile file(path());
        QVERIFY(file.open(QFile::WriteOnly));
        file.write(QByteArray(sql.isEmpty() ? 2000 : 0, 'x'));
        file.close();
        if (!sql.isEmpty()) {
            QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", sql);
            database.setDatabaseName(path());
            QVERIFY(database.open() && QSqlQuery(database).exec(sql));
            database.close();
        }
        VERIFY_CONTAINS(errorText(History::open(path())), error);
    }
};

TUSK_TEST(HistoryTest)
#include "history_test.moc"
