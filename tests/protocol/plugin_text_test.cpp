#include "protocol/base/text.h"
#include "protocol/replication/text_decoder.h"
#include "tests/support/test.h"

namespace Tusk::Testing {

class PluginTextTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void foldsOnlyAsciiInPublicationNames()
    {
        QCOMPARE(parsePublicationNames("Übung, ORDERS,\"Kept\""), QStringList({"Übung", "orders", "Kept"}));
    }

    void knowsWhichEncodingsItCanRead()
    {
        for (const char *encoding : {"UTF8", "SQL_ASCII", "LATIN1", "LATIN10"})
            QVERIFY2(TextDecoder::canRead(encoding), encoding);
        QVERIFY(!TextDecoder::canRead("MULE_INTERNAL"));
    }

    void readsAGid_data()
    {
        QTest::addColumn<QByteArray>("encoding");
        QTest::addColumn<QByteArray>("message");
        QTest::addColumn<QString>("gid");
        const auto add = [](const char *name, const char *encoding, const char *message, const char *gid) {
            QTest::newRow(name) << QByteArray(encoding) << QByteArray(message) << QString(gid);
        };
        add("quote", "UTF8", "PREPARE TRANSACTION 'a''b', txid 7", "a'b");
        add("backslash", "UTF8", R"(COMMIT PREPARED E'a\\b''c', txid 7)", R"(a\b'c)");
        add("streamed", "UTF8", R"(preparing streamed transaction TXN E'a\\b', txid 7)", R"(a\b)");
        add("WIN874", "WIN874", "PREPARE TRANSACTION '\x80\x85', txid 7", "€…");
        add("LATIN10", "LATIN10", "PREPARE TRANSACTION '\xc3\xba', txid 7", "Ăș");
        add("EUC_JIS_2004", "EUC_JIS_2004", "PREPARE TRANSACTION '\xc2\xa1\xa1\xef\xa4\xf7', txid 7",
            "臓¥\u304b\u309a");
        add("EUC_KR", "EUC_KR", "PREPARE TRANSACTION '\xa2\xe6', txid 7", "€");
        add("EUC_CN", "EUC_CN", "PREPARE TRANSACTION '\xa3\xa7', txid 7", "\uff07");
        add("WIN866", "WIN866", "PREPARE TRANSACTION '\x80\x1c', txid 7", "\u0410\x1c");
    }

    void readsAGid()
    {
        QFETCH(QByteArray, encoding);
        QFETCH(QByteArray, message);
        const std::unique_ptr<Decoder> decoder =
            makeDecoder({.name = "test_decoding", .databaseEncoding = QString::fromLatin1(encoding)});
        const Events events = must(decoder->decode({.payload = viewOf(message)}));
        QCOMPARE(events.size(), size_t(1));
        QCOMPARE(events[0].xid, 7U);
        QTEST(toQString(events[0].name), "gid");
    }
};

TUSK_TEST(PluginTextTest)

} // namespace Tusk::Testing

#include "plugin_text_test.moc"
