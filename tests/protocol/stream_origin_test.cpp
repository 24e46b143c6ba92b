#include "protocol/base/text.h"
#include "protocol/replication/plugins.h"
#include "protocol/wire/byte_writer.h"
#include "tests/captures/recording.h"

namespace Tusk::Testing {

/// pgoutput names a streamed transaction's origin in its first segment only.
class StreamOriginTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<Decoder> m_decoder;

    QString originOf(const QByteArray &message)
    {
        return toQString(must(m_decoder->decode({.payload = viewOf(message)})).front().origin);
    }

    QString start(int xid, bool isFirst)
    {
        return originOf(ByteWriter().byte('S').int32(xid).byte(char(isFirst)).body());
    }
    QString stop() { return originOf("E"); }
    QString rollBack(int xid, int subXid) { return originOf(ByteWriter().byte('A').int32(xid).int32(subXid).body()); }
    QString commit(int xid)
    {
        return originOf(ByteWriter().byte('c').int32(xid).byte(0).int64(1).int64(2).int64(3).body());
    }

private Q_SLOTS:
    void init() { m_decoder = makeDecoder({.name = "pgoutput"}); }

    void lastsUntilTheTransactionEnds()
    {
        start(7, true);
        QCOMPARE(originOf(ByteWriter().byte('O').int64(0).cString("east").body()), "east");
        QCOMPARE(stop(), "east");
        QCOMPARE(start(9, true), "");
        QCOMPARE(stop(), "");
        QCOMPARE(rollBack(7, 8), "east");
        QCOMPARE(start(7, false), "east");
        QCOMPARE(stop(), "east");
        QCOMPARE(commit(9), "");
        QCOMPARE(commit(7), "east");
        QCOMPARE(start(7, true), "");
    }

    void isKnownInEveryBlockOfACapture()
    {
        Recording recording({}, {}, "pgoutput");
        const QByteArrayList segments[] = {{ByteWriter().byte('S').int32(7).byte(1).body(),
                                            ByteWriter().byte('O').int64(0).cString("east").body(), "E"},
                                           {ByteWriter().byte('S').int32(7).byte(0).body(), "E"},
                                           {ByteWriter().byte('c').int32(7).byte(0).int64(1).int64(2).int64(3).body()}};
        for (const QByteArrayList &block : segments) {
            for (const QByteArray &message : block)
                must(recording.tryAdd(QString::fromLatin1(message)));
            must(recording.writer().makeDurable({}));
        }
        QCOMPARE(recording.capture()->blockCount(), 3);
        QCOMPARE(listedEvents(recording.capture(), matcherFor("origin = east")), QList<qint64>({1, 2, 3, 4, 5}));
    }

    void comesBackWithARestatedTransaction()
    {
        const QByteArray restated =
            transactionPayload({.inTransaction = true, .isStreamed = true, .xid = 7, .origin = "east"});
        must(m_decoder->decode({.type = Record::Type::Transaction, .payload = viewOf(restated)}));
        QCOMPARE(stop(), "east");
        QCOMPARE(commit(7), "east");
    }
};

TUSK_TEST(StreamOriginTest)

} // namespace Tusk::Testing

#include "stream_origin_test.moc"
