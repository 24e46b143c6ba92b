#include "core/monitor/alerts.h"
#include "tests/support/test.h"

using namespace Tusk;

/// Feeds a tracker the samples of one slot, two seconds apart.
class TrackerTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 Megabyte = 1 << 20;
    static constexpr qint64 KeepSize = 1000 * Megabyte;

    struct Course
    {
        std::function<qint64(int second)> written;
        std::function<qint64(int second)> confirmed = [](int) { return 0; };
        bool isActive = false;
        bool hasKeepSize = true;
        qint64 volume = 0;
    };

    static Snapshot snapshotAt(const Course &course, int second)
    {
        const auto position = [](qint64 megabytes) { return Lsn{quint64((megabytes + 1) * Megabyte)}; };
        const qint64 behind = (course.written(second) - course.confirmed(second)) * Megabyte;
        const Slot slot{.name = "s",
                        .isLogical = true,
                        .activePid = course.isActive ? std::optional(7) : std::nullopt,
                        .restart = position(course.confirmed(second)),
                        .confirmed = position(course.confirmed(second)),
                        .safeWalSize = course.hasKeepSize ? std::optional(KeepSize - behind) : std::nullopt,
                        .lag = behind,
                        .retained = behind};
        return {Timestamp::fromUnixMicros((1'800'000'000LL + second) * 1'000'000),
                {.position = position(course.written(second))},
                {slot}};
    }

    static QList<Observation> follow(const Course &course, int seconds)
    {
        Tracker tracker;
        QList<Observation> all;
        for (int second = 0; second <= seconds; second += 2)
            all.append(tracker.add(snapshotAt(course, second), {2s, course.volume}));
        return all;
    }

    static QString forecastOf(const Observation &observation)
    {
        const std::optional<Forecast> forecast = observation.slotTrends["s"].forecast;
        return forecast ? forecast->text() : "none";
    }

    static qint64 steady(int second) { return second; }

private Q_SLOTS:
    void forecastsWithinTenSeconds()
    {
        QCOMPARE(forecastOf(follow({steady}, 6).last()), "none");
        QCOMPARE(forecastOf(follow({steady}, 8).last()), "lost in about 17 min");
        QCOMPARE(forecastOf(follow({.written = steady, .hasKeepSize = false}, 8).last()), "none");
        QCOMPARE(forecastOf(follow({.written = steady, .volume = 308 * Megabyte}, 8).last()),
                 "disk full in about 5 min");
        QCOMPARE(forecastOf(follow({.written = steady, .volume = 2 * KeepSize}, 8).last()), "lost in about 17 min");
    }

    void forecastsTheIdleTimeout()
    {
        const auto forecastAfter = [](const Course &course, double timeout, double inactive, bool isSynced = false) {
            Tracker tracker;
            Observation last;
            for (int second = 0; second <= 8; second += 2) {
                Snapshot snapshot = snapshotAt(course, second);
                snapshot.server.idleSlotTimeout = timeout;
                snapshot.slots[0].inactiveSeconds = inactive;
                snapshot.slots[0].synced = isSynced;
                last = tracker.add(snapshot, {2s});
            }
            return forecastOf(last);
        };
        const Course quiet{[](int) -> qint64 { return 1; }};
        QCOMPARE(forecastAfter(quiet, 600, 300), "lost in about 5 min");
        QCOMPARE(forecastAfter(quiet, 600, 700), "lost at the next checkpoint");
        QCOMPARE(forecastAfter(quiet, 600, 5), "none");
        QCOMPARE(forecastAfter(quiet, 0, 300), "none");
        QCOMPARE(forecastAfter(quiet, 600, 300, true), "none");
        QCOMPARE(forecastAfter({steady}, 600, 300), "lost in about 5 min");
        QCOMPARE(forecastAfter({steady}, 86'400, 300), "lost in about 17 min");
    }

    void makesNoForecastForAWatchOfOurs()
    {
        const auto forecastFor = [](const QString &name) {
            Tracker tracker;
            Observation last;
            for (int second = 0; second <= 200; second += 2) {
                Snapshot snapshot = snapshotAt({steady}, second);
                snapshot.slots[0].name = name;
                snapshot.slots[0].isTemporary = true;
                last = tracker.add(snapshot, {2s});
            }
            return last.slotTrends[name].forecast;
        };
        QVERIFY(forecastFor("theirs"));
        QVERIFY(!forecastFor("tuskscope_0badcafe"));
    }

    void forecastsCatchingUp()
    {
        const Course course{[](int second) { return 500 + second; }, [](int second) { return 3 * second; }, true};
        QCOMPARE(forecastOf(follow(course, 10).last()), "catches up in about 4 min");
    }

    void followsAChangeOfPace()
    {
        const Course course{[](int second) { return second < 300 ? second : 300 + 10 * (second - 300); }};
        QCOMPARE(forecastOf(follow(course, 310).last()), "lost in about 1 min");
    }

    void makesNoForecastFromABurstOrAHealthySawtooth()
    {
        const Course burst{[](int second) { return second < 40 ? 0 : 200; }};
        const Course sawtooth{[](int second) { return 5 * second; }, [](int second) { return 5 * (second / 30 * 30); },
                              true};
        for (const Observation &observation : follow(burst, 900) + follow(sawtooth, 900))
            QCOMPARE(forecastOf(observation), "none");
    }

    void dropsTheForecastOnceWritingStops()
    {
        const Course course{[](int second) { return std::min(second, 400); }};
        QCOMPARE(forecastOf(follow(course, 480).last()), "none");
    }

    void aBreakIsAGapAndEndsTheForecast()
    {
        Tracker tracker;
        for (int second = 0; second < 20; second += 2)
            tracker.add(snapshotAt({steady}, second), {});
        const Observation later = tracker.add(snapshotAt({steady}, 120), {});
        QVERIFY(!later.walRate);
        QCOMPARE(forecastOf(later), "none");
        QVERIFY(later.slotTrends["s"].retained.at(10).isGap());
    }

    void lagTimeIsTheAgeOfTheFirstUnconfirmedWal()
    {
        const Course course{steady, [](int second) { return std::min(second, 100); }, true};
        const QList<Observation> all = follow(course, 400);
        QCOMPARE(all[25].slotTrends["s"].lagSeconds, 0.0);
        QCOMPARE(all.last().slotTrends["s"].lagSeconds, 298.0);
    }

    void raisesEachAlertOnce()
    {
        AlertGate gate;
        QStringList raised;
        for (const Observation &each : follow({.written = steady, .hasKeepSize = false}, 1000)) {
            for (const Alert &alert : gate.fresh(alertsOf(each, {.retainedBytes = 100 * Megabyte}), each.time()))
                raised.append(alert.text);
        }
        QCOMPARE(raised.size(), 1);
        VERIFY_CONTAINS(raised.first(),
                        "Slot s retains 100 MB of WAL. It has no consumer, and WAL has been waiting since");
    }

    void inactivityAlertsOnlyWhenNothingMovesTheSlot()
    {
        const auto quiet = [](int) { return 0; };
        QVERIFY(alertsOf(follow({quiet}, 890).last(), {}).isEmpty());
        QCOMPARE(alertsOf(follow({quiet}, 900).last(), {}).size(), 1);
        QVERIFY(alertsOf(follow({steady, [](int second) { return second / 10 * 10; }}, 1000).last(), {}).isEmpty());
    }
};

TUSK_TEST(TrackerTest)
#include "tracker_test.moc"
