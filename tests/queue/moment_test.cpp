#include "core/text/moment.h"
#include "tests/support/test.h"

namespace Tusk::Testing {

class MomentTest : public QObject
{
    Q_OBJECT

    const QTimeZone m_berlin{"Europe/Berlin"};

private Q_SLOTS:
    void readsWhatPeopleType_data()
    {
        QTest::addColumn<QString>("first");
        for (const char *day : {"2027-01-25", " 2027/1/25 ", "20270125", "25.01.2027", "1/25/2027", "25 Jan 2027",
                                "January 25, 2027", "25-JAN-2027", "2027-01-25 12:00 am"})
            QTest::newRow(day) << "2027-01-24T23:00:00.000000Z";
        for (const char *time : {"2027-01-25 14:05", "2027-01-25T13:05:00Z", "2027-01-25 08:05:00-05",
                                 "2027-01-25 18:35 +0530", "2027-01-25 1:05 PM UTC"})
            QTest::newRow(time) << "2027-01-25T13:05:00.000000Z";
        QTest::newRow("2027-07-01T00:00:01.204518+02:00") << "2027-06-30T22:00:01.204518Z";
        QTest::newRow("02/02/2027 UTC") << "2027-02-02T00:00:00.000000Z";
    }

    void readsWhatPeopleType()
    {
        QTEST(must(parseMoment(QTest::currentDataTag(), m_berlin)).first.toString(), "first");
    }

    void aBareDateLastsToTheEndOfItsDay()
    {
        QCOMPARE(must(parseMoment("2027-03-28", m_berlin)).last.toString(), "2027-03-28T21:59:59.999999Z");
    }

    void countsBackFromNow()
    {
        const Timestamp earlier = must(parseMoment("2h ago")).first;
        QCOMPARE((Timestamp::now().micros - earlier.micros) / 3'600'000'000, 2);
    }

    void refuses_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("01/02/2027") << "2027-02-01 or 2027-01-02";
        QTest::newRow("2027-10-31 02:30") << "clocks changed";
        QTest::newRow("2027-03-28 02:30") << "clocks changed";
        for (const char *nonsense : {"2027-02-30", "2027-01-02 25:00", "soon", "01/02/27", "2027-01-02 14:05 CET"})
            QTest::newRow(nonsense) << "not a date";
    }

    void refuses()
    {
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorText(parseMoment(QTest::currentDataTag(), m_berlin)), cause);
    }
};

TUSK_TEST(MomentTest)

} // namespace Tusk::Testing

#include "moment_test.moc"
