#include "core/queue/follow_queue.h"
#include "tests/notify/running_listener.h"
#include "tests/support/fault_proxy.h"

#include <QJsonDocument>
#include <QRandomGenerator>

namespace Tusk::Testing {

class FollowQueueTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    auto following(const ConnectionConfig &config, QueueFollowOptions options = {}) const
    {
        options.table = m_table;
        options.channel = m_channel;
        return [=](StreamSink &sink, const Context &context) { return followQueue(config, options, sink, context); };
    }

    QString insertSql(int number, int padding = 0) const
    {
        return QString(
                   "INSERT INTO %1 (channel, data) VALUES ('%2', json_build_object('n', %3, 'pad', repeat('x', %4)));")
            .arg(m_table, m_channel)
            .arg(number)
            .arg(padding);
    }

    static int numberIn(const QString &payload)
    {
        return QJsonDocument::fromJson(payload.toUtf8())["data"]["n"].toInt();
    }

    /// "1 gap 2*", where the star marks a recovered message.
    static QString story(const RunningListener &follower)
    {
        QStringList parts;
        for (const auto &event : follower.heard())
            parts.append(event.isGap ? "gap" : QString::number(numberIn(event.text)) + (event.recovered ? "*" : ""));
        return parts.join(' ');
    }

    /// Runs `work` while the follower cannot reach the server.
    static void whileAway(FaultProxy &proxy, const RunningListener &follower, const std::function<void()> &work)
    {
        const int losses = follower.lossCount;
        proxy.set({.isStalled = true});
        proxy.cutAll();
        EVENTUALLY(follower.lossCount > losses);
        work();
        proxy.set({});
    }

    QString m_table;
    QString m_channel;

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("table");
        QTest::newRow("ours") << "queue.message";
        QTest::newRow("no id") << "no_id";
        QTest::newRow("serial id, no time zone") << "naive";
    }

    void initTestCase()
    {
        m_server.set("timezone", "Asia/Kolkata");
        m_server.sql("CREATE TABLE no_id (channel text, data json, created_at timestamptz DEFAULT now(), updated_at "
                     "timestamptz);"
                     "CREATE TABLE naive (id serial, channel text, data jsonb, created_at timestamp DEFAULT now(), "
                     "updated_at timestamp)");
        const ConnectionPtr connection = m_server.connect();
        for (const char *table : {"queue.message", "no_id", "naive"})
            must(applyChange(*connection, must(planQueueInit(*connection, table, {})), {}));
    }

    void init()
    {
        QFETCH_GLOBAL(QString, table);
        m_table = table;
        m_channel = QTest::currentTestFunction();
    }

    void showsHistoryThenLive()
    {
        m_server.sql(insertSql(1));
        const Timestamp from = Timestamp::now();
        m_server.sql(insertSql(2));
        RunningListener follower(following(m_server.config(), {.from = from}));
        m_server.sql("NOTIFY \"" + m_channel + "\", 'no row'; SET LOCAL timezone = 'Asia/Kolkata';" + insertSql(3));
        EVENTUALLY_COMPARE(story(follower), "2 3");
        for (const auto &event : follower.heard())
            QVERIFY(from <= event.time && event.time <= Timestamp::now());
    }

    void fetchesRowsTooBigForAPayload()
    {
        RunningListener follower(following(m_server.config()));
        m_server.sql(insertSql(1) + insertSql(2, 100'000) + insertSql(3, 9000) + insertSql(4));
        m_server.sql(insertSql(5));
        EVENTUALLY_COMPARE(story(follower), "1 2 3 4 5");
        QVERIFY(follower.payloads()[1].size() > 100'000);
    }

    void showsAlikeMessagesEach()
    {
        RunningListener follower(following(m_server.config()));
        m_server.sql(insertSql(1) + insertSql(1) + insertSql(1));
        m_server.sql(insertSql(2));
        EVENTUALLY_COMPARE(story(follower), "1 1 1 2");
    }

    void showsAMessageThatWasConsumedAtOnce()
    {
        RunningListener follower(following(m_server.config()));
        m_server.sql(insertSql(1) + insertSql(2, 9000) + "DELETE FROM " + m_table);
        EVENTUALLY_COMPARE(story(follower), "1 gap");
        VERIFY_CONTAINS(follower.gaps().first().text, "gone from the table");
    }

    void showsAMessageOnceWhateverFormItsNotificationsHave()
    {
        RunningListener follower(following(m_server.config()));
        m_server.sql(insertSql(1) +
                     QString("SELECT pg_notify(channel, to_jsonb(m)::text), "
                             "pg_notify(channel, (to_jsonb(m) - 'id')::text) FROM %1 m WHERE channel = '%2'")
                         .arg(m_table, m_channel));
        m_server.sql(insertSql(2));
        EVENTUALLY_COMPARE(story(follower), "1 2");
    }

    void recoversALateCommitButNoOldOrUpdatedRow()
    {
        m_server.sql(insertSql(1));
        const ConnectionPtr slow = m_server.connect();
        must(slow->execute("BEGIN; SAVEPOINT s;" + insertSql(2) + "RELEASE s", {}));
        FaultProxy proxy(m_server);
        RunningListener follower(following(proxy.config()));
        m_server.sql(insertSql(3));
        EVENTUALLY_COMPARE(story(follower), "3");

        whileAway(proxy, follower, [&] {
            must(slow->execute("COMMIT", {}));
            m_server.sql("UPDATE " + m_table + " SET updated_at = now();" + insertSql(4, 9000));
        });
        EVENTUALLY_COMPARE(story(follower), "3 gap 2* 4*");
        m_server.sql(insertSql(5));
        EVENTUALLY_COMPARE(story(follower), "3 gap 2* 4* 5");
    }

    void repeatsNothingThatItHasForgotten()
    {
        for (int number = 1; number <= 5; ++number)
            m_server.sql(insertSql(number));
        FaultProxy proxy(m_server);
        RunningListener follower(following(proxy.config(), {.remembered = 3}));
        for (int number = 6; number <= 15; ++number) {
            m_server.sql(insertSql(number));
            EVENTUALLY_COMPARE(follower.payloads().size(), number - 5);
        }
        whileAway(proxy, follower, [&] { m_server.sql(insertSql(16)); });
        EVENTUALLY_COMPARE(story(follower), "6 7 8 9 10 11 12 13 14 15 gap 16*");
    }

    void everyMessageComesOnceUnderKillsAndCuts()
    {
        FaultProxy proxy(m_server, 9);
        QRandomGenerator random(9);
        std::vector<ConnectionPtr> publishers(4);
        std::ranges::generate(publishers, [this] { return m_server.connect(); });
        ConnectionConfig config = proxy.config();
        config.settings["application_name"] = "follower";
        RunningListener follower(following(config));

        // The publishers' transactions overlap, so they commit out of the order of their created_at.
        int published = 0;
        for (int faults = 0; follower.lossCount < 30;) {
            ++published;
            Connection &publisher = *publishers[random.bounded(4)];
            const bool isOpen = publisher.transactionState() == Backend::TransactionState::Open;
            must(publisher.execute((isOpen ? "" : "BEGIN;") + insertSql(published, published % 17 ? 0 : 9000) +
                                       (random.bounded(3) == 0 ? "COMMIT" : ""),
                                   {}));
            QTest::qWait(2);
            if (published % 20 != 0 || follower.readyCount <= faults)
                continue;
            faults = follower.readyCount;
            if (random.bounded(2) == 0)
                m_server.sql(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'follower'");
            else
                proxy.cutAll();
            proxy.set({.cutAfter = random.bounded(2) == 0 ? random.bounded(20'000) : -1});
        }
        proxy.set({});
        for (const ConnectionPtr &publisher : publishers)
            must(publisher->execute("COMMIT", {}));
        m_server.sql(insertSql(++published));

        EVENTUALLY(follower.payloads().size() >= published);
        QList<int> numbers;
        for (const QString &payload : follower.payloads())
            numbers.append(numberIn(payload));
        std::ranges::sort(numbers);
        QList<int> expected(published);
        std::iota(expected.begin(), expected.end(), 1);
        QCOMPARE(numbers, expected);
        qInfo("%d messages, %lld recovered, %lld gaps", published, story(follower).count('*'), follower.gaps().size());
        QVERIFY(story(follower).contains('*'));
    }
};

TUSK_TEST(FollowQueueTest)

} // namespace Tusk::Testing

#include "follow_queue_test.moc"
