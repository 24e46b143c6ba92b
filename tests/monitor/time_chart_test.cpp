#include "tests/support/gui.h"
#include "ui/charts/time_chart.h"

using namespace Tusk;
using namespace Tusk::Testing;

class TimeChartTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 Start = 1'800'000'000'000;

    static ChartSeries flatWithSpikeAndGap()
    {
        ChartSeries series{"<b>orders</b>"};
        for (qint64 second = 0; second < 100'000; ++second) {
            if (second == 50'000)
                series.points.append(ChartPoint::gap(Start + second * 1000));
            else if (second < 50'000 || second > 70'000)
                series.points.emplace_back(Start + second * 1000, second == 20'000 ? 0x1p20 : 0x1p18);
        }
        return series;
    }

private Q_SLOTS:
    void reducingKeepsSpikesAndGaps()
    {
        const QList<ChartPoint> points = reduced(flatWithSpikeAndGap().points, 1'000'000);
        QCOMPARE(points.size(), 81);
        QCOMPARE(points[20].high, 0x1p20);
        QCOMPARE(points[20].low, 0x1p18);
        QVERIFY(points[50].isGap());
    }

    void crosshairReadsValuesButNotInGaps()
    {
        TimeChart chart("Lag", ChartUnit::Bytes);
        chart.setSeries({flatWithSpikeAndGap()});
        chart.resize(900, 240);
        chart.show();
        chart.setCrosshair(Start + 60'000'000);
        QCOMPARE(chart.readout().last(), "Not sampled");
        chart.setCrosshair(Start + 30'000'000);
        QCOMPARE(chart.readout().last(), "<b>orders</b>: 256 kB");
        screenshot(&chart, "time-chart");
    }

    void axesFollowAResize()
    {
        const auto pictureAfter = [](int firstHeight) {
            TimeChart chart("Lag", ChartUnit::Bytes);
            chart.setSeries({flatWithSpikeAndGap()});
            chart.setFocusPolicy(Qt::NoFocus);
            chart.show();
            for (const int height : {firstHeight, 300}) {
                chart.resize(900, height);
                QTest::qWait(50);
            }
            return chart.grab().toImage();
        };
        QCOMPARE(pictureAfter(330), pictureAfter(300));
    }

    void dragsZoomsAndPans()
    {
        TimeChart chart("Lag", ChartUnit::Seconds);
        chart.setRange(TimeRange{Start, Start + 100'000});
        chart.resize(900, 240);
        chart.show();
        connect(&chart, &TimeChart::rangeRequested, &chart, &TimeChart::setRange);
        connect(&chart, &TimeChart::rangeDragged, &chart, &TimeChart::setRange);
        QTest::keyClick(&chart, Qt::Key_Left);
        QCOMPARE(chart.range().from, Start - 10'000);
        QTest::keyClick(&chart, Qt::Key_Plus);
        QCOMPARE(chart.range().length(), 50'000);
        QTest::mousePress(chart.viewport(), Qt::LeftButton, {}, {600, 100});
        QTest::mouseRelease(chart.viewport(), Qt::LeftButton, {}, {400, 100});
        QVERIFY(chart.range().length() > 10'000 && chart.range().length() < 15'000);
    }
};

TUSK_TEST(TimeChartTest)
#include "time_chart_test.moc"
