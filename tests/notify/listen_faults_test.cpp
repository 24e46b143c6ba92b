#include "core/notify/listen.h"
#include "tests/notify/running_listener.h"
#include "tests/support/fault_proxy.h"

#include <QRandomGenerator>

namespace Tusk::Testing {

class ListenFaultsTest : public QObject
{
    Q_OBJECT

    TestServer m_server;

    static auto listening(const ConnectionConfig &config, const ListenOptions &options)
    {
        return [=](StreamSink &sink, const Context &context) { return listen(config, options, sink, context); };
    }

    /// Sends the next numbers on channel "n", a transaction for all of them.
    void sendNumbers(int &sent, int count)
    {
        m_server.sql(QString("SELECT count(pg_notify('n', i::text)) FROM generate_series(%1, %2) i")
                         .arg(sent + 1)
                         .arg(sent + count));
        sent += count;
    }

    /// Returns how many were lost.
    static int verifyEveryLossIsAGap(const QList<RunningListener::Heard> &events)
    {
        int last = 0;
        int lost = 0;
        bool isAfterGap = false;
        for (const auto &event : events) {
            const int number = event.text.toInt();
            const bool isSound = event.isGap ? event.since && event.since <= event.time
                                             : number == last + 1 || (isAfterGap && number > last);
            if (!isSound)
                must(Status(fail(Error::Kind::Input, QString("\"%1\" follows %2").arg(event.text).arg(last))));
            isAfterGap = event.isGap;
            if (!event.isGap)
                lost += number - std::exchange(last, number) - 1;
        }
        return lost;
    }

    QString listenersWaitingToWrite()
    {
        return m_server.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN%' AND wait_event = 'ClientWrite'");
    }

private Q_SLOTS:
    void changesChannelsWhileRunning()
    {
        ListenOptions options{ChannelSet({"a"})};
        RunningListener listener(listening(m_server.config(), options));
        m_server.sql("NOTIFY a, '1'; NOTIFY \"B\", 'unheard'");
        options.channels.assign({"B"});
        EVENTUALLY_COMPARE(listener.readyCount.load(), 2);
        m_server.sql("NOTIFY a, 'unheard'; NOTIFY b, 'unheard'; NOTIFY \"B\", '2'");
        EVENTUALLY_COMPARE(listener.payloads(), QStringList({"1", "2"}));
        QVERIFY(listener.gaps().isEmpty());
    }

    void everyLossUnder200CutsIsAGap()
    {
        FaultProxy proxy(m_server, 6);
        QRandomGenerator random(6);
        RunningListener listener(listening(proxy.config(), {ChannelSet({"n"})}));
        int sent = 0;
        while (proxy.cutCount() < 200) {
            const int cuts = proxy.cutCount();
            proxy.set({.largestPiece = cuts % 2 ? 40 : 0, .cutAfter = random.bounded(2500)});
            while (proxy.cutCount() == cuts) {
                sendNumbers(sent, 20);
                QTest::qWait(2);
            }
            if (cuts % 4 != 0) { // Otherwise the next cut may hit the start-up.
                const int ready = listener.readyCount;
                QVERIFY(QTest::qWaitFor(
                    [&] {
                        sendNumbers(sent, 1);
                        return listener.readyCount > ready || listener.payloads().endsWith(QString::number(sent - 1));
                    },
                    60'000));
            }
        }
        EVENTUALLY((sendNumbers(sent, 1), QTest::qWait(100), listener.payloads().endsWith(QString::number(sent))));
        const int lost = verifyEveryLossIsAGap(listener.heard());
        qInfo("%d cuts, %lld gaps, %d of %d lost", proxy.cutCount(), listener.gaps().size(), lost, sent);
        QVERIFY(lost > 0);
        QCOMPARE(listener.payloads().size() + lost, sent);
    }

    void listensAgainAfterARestart_data()
    {
        QTest::addColumn<bool>("isImmediate");
        QTest::newRow("fast") << false;
        QTest::newRow("immediate") << true;
    }

    void listensAgainAfterARestart()
    {
        QFETCH(bool, isImmediate);
        RunningListener listener(listening(m_server.config(), {ChannelSet({"n"})}));
        const Timestamp before = Timestamp::now();
        m_server.restart(isImmediate ? Sandbox::Shutdown::Immediate : Sandbox::Shutdown::Fast);
        EVENTUALLY_COMPARE(listener.readyCount.load(), 2);
        m_server.sql("NOTIFY n, 'back'");
        EVENTUALLY_COMPARE(listener.payloads(), QStringList{"back"});
        QCOMPARE(listener.gaps().size(), 1);
        QVERIFY(listener.gaps().first().since);
        QVERIFY(listener.gaps().first().time > before);
    }

    void noticesAHalfOpenConnection()
    {
        static_assert(ListenOptions::DefaultPatience * 5 / 4 < 30s, "A heartbeat's interval, then its answer.");
        FaultProxy proxy(m_server);
        RunningListener listener(listening(proxy.config(), {.channels = ChannelSet({"n"}), .patience = 2s}));
        proxy.set({.isStalled = true});
        m_server.sql("NOTIFY n, 'lost'");
        EVENTUALLY(listener.lossCount > 0);
        proxy.set({});
        EVENTUALLY_COMPARE(listener.readyCount.load(), 2);
        m_server.sql("NOTIFY n, 'back'");
        EVENTUALLY_COMPARE(listener.payloads(), QStringList{"back"});
        VERIFY_CONTAINS(listener.heard().first().text, "did not answer");
    }

    void endingWhileDisconnectedLeavesAGap()
    {
        FaultProxy proxy(m_server);
        RunningListener listener(listening(proxy.config(), {ChannelSet({"n"})}));
        proxy.set({.isStalled = true});
        proxy.cutAll();
        EVENTUALLY(listener.lossCount > 0);
        QVERIFY(listener.stop());
        QCOMPARE(listener.gaps().size(), 1);
    }

    void aStuckSinkLetsGoOfTheServersQueue()
    {
        RunningListener listener(listening(m_server.config(), {.channels = ChannelSet({"n"}), .patience = 2s}));
        listener.isStuck = true;
        m_server.sql("SELECT count(pg_notify('n', i || repeat('x', 7000))) FROM generate_series(1, 6000) i");
        EVENTUALLY_COMPARE(listenersWaitingToWrite(), "1");
        EVENTUALLY_COMPARE(listenersWaitingToWrite(), "0");
        EVENTUALLY(m_server.sql("NOTIFY other; SELECT pg_notification_queue_usage()").toDouble() < 0.0005);

        listener.isStuck = false;
        EVENTUALLY_COMPARE(listener.readyCount.load(), 2);
        VERIFY_CONTAINS(listener.gaps().first().text, "faster than they were taken");
    }

    void aStuckSinkLosesNothingWhileItDoesNoHarm()
    {
        RunningListener listener(listening(m_server.config(), {.channels = ChannelSet({"n"}), .patience = 2s}));
        listener.isStuck = true;
        int sent = 0;
        sendNumbers(sent, 10);
        QTest::qWait(4500);
        sendNumbers(sent, 10);
        listener.isStuck = false;
        EVENTUALLY_COMPARE(listener.payloads().size(), 20);
        QVERIFY(listener.gaps().isEmpty());
    }

    void aStuckSinkDoesNotBlockAShutdown()
    {
        RunningListener listener(listening(m_server.config(), {ChannelSet({"n"})}));
        listener.isStuck = true;
        m_server.sql("SELECT count(pg_notify('n', i || repeat('x', 7000))) FROM generate_series(1, 6000) i");
        EVENTUALLY_COMPARE(listenersWaitingToWrite(), "1");
        m_server.restart();
        listener.isStuck = false;
        EVENTUALLY_COMPARE(listener.gaps().size(), 1);
    }
};

TUSK_TEST(ListenFaultsTest)

} // namespace Tusk::Testing

#include "listen_faults_test.moc"
