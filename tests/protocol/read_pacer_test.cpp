#include "protocol/client/read_pacer.h"
#include "tests/support/test.h"

namespace Tusk::Testing {

class ReadPacerTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void leavesTheSenderBusy_data()
    {
        QTest::addColumn<qint64>("bytesPerMicrosecond");
        QTest::addColumn<qint64>("linkHolds");
        QTest::newRow("TCP") << 50LL << 3'000'000LL;
        QTest::newRow("TCP, a fast sender") << 400LL << 3'000'000LL;
        QTest::newRow("a Unix socket, small messages") << 30LL << 28'000LL;
        QTest::newRow("a Unix socket, full packets") << 200LL << 200'000LL;
    }

    /// The sender is a model: it writes at its own rate until the link is full.
    void leavesTheSenderBusy()
    {
        QFETCH(qint64, bytesPerMicrosecond);
        QFETCH(qint64, linkHolds);
        ReadPacer pacer(8 << 10, 25ms);
        ReadPacer::Micros pause = 25ms;
        qint64 received = 0;
        int pauses = 0;
        constexpr ReadPacer::Micros Run = 5s;
        for (ReadPacer::Micros elapsed{}; elapsed < Run; elapsed += pause, ++pauses) {
            const qint64 gathered = std::min(bytesPerMicrosecond * pause.count(), linkHolds);
            received += gathered;
            pause = pacer.nextPause(gathered, pause);
        }
        QCOMPARE_GT(received, bytesPerMicrosecond * Run.count() * 8 / 10);
        QCOMPARE_GT(received / pauses, linkHolds / 4); // Nor does it stop gathering.
    }
};

TUSK_TEST(ReadPacerTest)

} // namespace Tusk::Testing

#include "read_pacer_test.moc"
