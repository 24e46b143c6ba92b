#include "core/filter/vocabulary.h"
#include "tests/captures/recording.h"

using namespace Tusk;
using namespace Tusk::Testing;

class FilterTest : public QObject
{
    Q_OBJECT

    Recording m_recording;
    Vocabulary m_vocabulary;

    static QString joined(const QList<qint64> &numbers)
    {
        QStringList texts;
        for (const qint64 number : numbers)
            texts.append(QString::number(number));
        return texts.join(' ');
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_recording.add({
            "BEGIN 7",
            "table public.parcel: INSERT: id[bigint]:9007199254740993 status[text]:'new' total[numeric]:100.50 "
            "paid[boolean]:false meta[jsonb]:'{\"customer\": {\"id\": 7}, \"tags\": [\"a\\\"b\"], \"big\": "
            "9007199254740993, \"none\": null}'",
            "table public.parcel: UPDATE: id[bigint]:2 status[text]:'it''s sent' total[numeric]:NaN paid[boolean]:true "
            "meta[jsonb]:unchanged-toast-datum",
            "table public.parcel: UPDATE: old-key: id[bigint]:2 new-tuple: id[bigint]:3 status[text]:null "
            "total[numeric]:-1 paid[boolean]:null meta[jsonb]:null",
            "table public.parcel: DELETE: id[bigint]:3",
            "COMMIT 7 (at 2027-01-02 15:00:05+01)",
            "BEGIN 8",
            "table \"My S\".\"Label\": INSERT: \"Code\"[character]:'007  ' at[timestamp with time zone]:'2027-01-02 "
            "14:05:00.5+00' tag[uuid]:'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'",
            "message: transactional: 1 prefix: audit, sz: 15 content:{\"sport\":\"NFL\"}",
            "table public.parcel, \"My S\".\"Label\": TRUNCATE: (no-flags)",
            "COMMIT 8",
        });
        CaptureReader reader(m_recording.capture());
        m_vocabulary.learn(reader, QDeadlineTimer::Forever);
    }

    void matches_data()
    {
        QTest::addColumn<QString>("events");
        const std::pair<const char *, const char *> cases[] = {
            {"table = parcel and kind in (update, DELETE)", "2 3 4"},
            {"TABLE == Public.Parcel", "1 2 3 4 9"},
            {"table = \"My S\".\"Label\" && !(kind = truncate)", "7"},
            {"table = 'label'", ""},
            {"schema != public", "7 9"},
            {"after.total > 100", "1 2"},
            {"after.total = 1.005e2", "1"},
            {"after.total in (nan, -1.0)", "2 3"},
            {"after.id = 9007199254740992", ""},
            {"after.id > 9007199254740992", "1"},
            {"after.total != abc", ""},
            {"after.paid = TRUE", "2"},
            {"after.code = 007", "7"},
            {"after.\"code\" = 007", ""},
            {"after.at > '2027-01-02 15:05+01:00'", "7"},
            {"after.at = '2 Jan 2027 14:05:00.500'", "7"},
            {"after.tag = 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'", "7"},
            {"after.meta.customer.id = 7.0", "1"},
            {"after.meta.big = 9007199254740992", ""},
            {"after.meta.tags.0 = 'a\"b'", "1"},
            {"after.meta.none is null and after.meta.customer.missing is null", "1 3"},
            {"after.meta is unchanged", "2"},
            {"after.meta is null", "3"},
            {"after.meta is not null", "1"},
            {"not after.meta contains x", "1"},
            {"before.status is null or not before.status = new", ""},
            {"row.id = 2", "2 3"},
            {"not row.status is null", "1 2"},
            {"changed(id)", "3"},
            {"not changed(meta)", "1 2"},
            {"changed(*) is unknown and kind = update", "2"},
            {"(after.status = new) is not true and table = parcel", "2 3 4 9"},
            {"after.status ~ '^(?i)IT' or after.status !~ 's'", "1 2"},
            {"'it''s'", "2"},
            {"NFL", "8"},
            {"status", ""},
            {"prefix = audit and payload.sport = ‘NFL’", "8"},
            {"lsn >= 0/1090 and time < '2027-01-02 14:00:10' or xid = 7 and kind = begin", "0 9"},
            {"time = '2027-01-02T14:00:05Z'", "5"},
            {"xid = 4294967304 and size > 100", "7"},
            {"origin is null and lsn = 4096", "0"},
            {"\xef\xbb\xbf  kind\t=\r\ndelete\xc2\xa0", "4"},
        };
        for (const auto &[filter, events] : cases)
            QTest::newRow(filter) << events;
    }

    void matches()
    {
        QTEST(joined(listedEvents(m_recording.capture(), matcherFor(QTest::currentDataTag()))), "events");
    }

    void reportsMistakes_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<int>("position");
        QTest::addColumn<QString>("message");
        QTest::newRow("field") << "xid = 1 and tabel = a" << 12 << "Did you mean table?";
        QTest::newRow("column") << "status = new" << 0 << "write row.status";
        QTest::newRow("kind") << "kind in (insert, updat)" << 17 << "Did you mean update?";
        QTest::newRow("operator") << "row.a contians x" << 6 << "Did you mean contains?";
        QTest::newRow("no operator") << "table" << 5 << "Expected an operator";
        QTest::newRow("no value") << "table = and xid = 1" << 8 << "Expected a value";
        QTest::newRow("two words") << "any text" << 4 << "single quotes";
        QTest::newRow("quote") << "row.a = 'x" << 8 << "never closed";
        QTest::newRow("bracket") << "(xid = 1" << 8 << "Expected )";
        QTest::newRow("null") << "row.a = null" << 8 << "is null";
        QTest::newRow("lsn") << "lsn > 0/XYZ" << 6 << "0/XYZ";
        QTest::newRow("ambiguous date") << "time > '01/02/2027'" << 7 << "ambiguous";
        QTest::newRow("pattern") << "row.a ~ '('" << 8 << "regular expression";
        QTest::newRow("no column") << "after. = 1" << 0 << "column's name";
        QTest::newRow("too deep") << QString(50'000, '(') << 100 << "100 levels";
        QTest::newRow("too long") << QString(1'000'001, 'x') << 1'000'000 << "characters long";
    }

    void reportsMistakes()
    {
        QFETCH(QString, filter);
        QFETCH(QString, message);
        const auto parsed = Filter::parse(filter);
        QVERIFY(!parsed);
        VERIFY_CONTAINS(parsed.error().message, message);
        QTEST(int(parsed.error().position), "position");
    }

    void completes_data()
    {
        QTest::addColumn<QString>("choices");
        QTest::newRow("t") << "table time";
        QTest::newRow("table = ") << "\"Label\" parcel";
        QTest::newRow("table in (parcel, la") << "\"Label\"";
        QTest::newRow("kind not in (up") << "update";
        QTest::newRow("table = parcel and after.t") << "after.total";
        QTest::newRow("row.t") << "row.tag row.total";
        QTest::newRow("changed(st") << "status";
        QTest::newRow("row.a c") << "contains";
        QTest::newRow("row.a = 1 a") << "and";
        QTest::newRow("row.a is not n") << "null";
        QTest::newRow("prefix = ") << "audit";
    }

    void completes() { QTEST(m_vocabulary.complete(QTest::currentDataTag()).choices.join(' '), "choices"); }

    void doubtsNamesThatTheCaptureLacks()
    {
        const auto doubt = [this](const char *text) {
            return m_vocabulary.doubt(*Filter::parse(text)).value_or(FilterMistake()).message;
        };
        VERIFY_CONTAINS(doubt("table = parcle"), "Did you mean parcel?");
        VERIFY_CONTAINS(doubt("not changed(staus)"), "Did you mean status?");
        QCOMPARE(doubt("table = public.PARCEL and row.code = 1"), QString());
    }

    void keepsTheTransactionsOfMatchesAcrossBlocks()
    {
        Recording recording;
        Selection growing(recording.capture(), withTheirTransactions(matcherFor("after.id in (5900, 9001)")));
        for (int xid = 1; xid <= 3; ++xid) {
            must(recording.addInserts(xid, xid == 3 ? 9000 : (xid - 1) * 6000, xid == 1 ? 6000 : 3));
            recording.capture();
            growing.extend(QDeadlineTimer::Forever);
        }
        QVERIFY(recording.capture()->blockCount() > 3);
        const auto matcher = withTheirTransactions(matcherFor("after.id in (5900, 9001)"));
        QCOMPARE(joined(listedEvents(recording.capture(), matcher)), "0 5901 6001 6007 6009 6011");
        QCOMPARE(growing.rowCount(), 6);
        QCOMPARE(exportedEvents(recording.capture(), {matcher}).size(), 6);
    }

    void neverHidesAGap()
    {
        Recording recording;
        must(recording.addInserts(1, 1, 2));
        recording.addGap();
        QCOMPARE(joined(listedEvents(recording.capture(), matcherFor("table = other and absent"))), "4");
    }
};

TUSK_TEST(FilterTest)
#include "filter_test.moc"
