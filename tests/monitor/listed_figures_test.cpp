#include "tests/monitor/replication_fixtures.h"
#include "tests/notify/running_listener.h"
#include "tests/stream/watching.h"

namespace Tusk::Testing {

/// The counters and states that the listings show, against the server's own views.
class ListedFiguresTest : public QObject
{
    Q_OBJECT

    TestServer m_server{{.settings = {{"wal_retrieve_retry_interval", "200ms"}}}};

    CommandOutcome cli(const QStringList &arguments) { return runOn(m_server.uri(), arguments); }

    /// These columns of the listing's first row, joined by "|".
    QString listed(const QStringList &command, const QString &columns)
    {
        const QJsonObject row = cli(command + QStringList{"--format", "jsonl"}).rows.value(0);
        QStringList values;
        for (const QString &name : columns.split(", "))
            values.append(row[name].toString("NULL"));
        return values.join('|');
    }

private Q_SLOTS:
    void init()
    {
        resetServer(m_server);
        m_server.sql("CREATE TABLE parcel (id int PRIMARY KEY)");
    }

    void showsASlotsAgeAndSpillsAndEndsItsConsumer()
    {
        if (m_server.version() >= 13)
            m_server.set("logical_decoding_work_mem", "64kB");
        VERIFY_DONE(cli({"slots", "create", "shipping", "--plugin", "test_decoding"}));
        m_server.sql("INSERT INTO parcel SELECT generate_series(1, 5000)");
        const auto consumer = startSilentConsumer(m_server, "shipping");
        WAIT_FOR_SQL(m_server, "SELECT state FROM pg_stat_replication", "streaming");
        QCOMPARE(listed({"slots", "list"}, "active_pid, catalog_xmin_age, xmin_age"),
                 m_server.sql("SELECT active_pid, age(catalog_xmin), xmin FROM pg_replication_slots"));

        VERIFY_DONE(cli({"slots", "disconnect", "shipping"}));
        QCOMPARE(consumer->finish(), 1);
        WAIT_FOR_SQL(m_server, "SELECT active FROM pg_replication_slots", "f");
        VERIFY_REFUSED(cli({"slots", "disconnect", "shipping"}), "Nothing is connected");

        if (m_server.version() >= 14) {
            const QString counters = "spill_txns, spill_count, spill_bytes, stream_txns, total_txns, total_bytes";
            WAIT_FOR_SQL(m_server, "SELECT spill_txns > 0 AND total_txns > 0 FROM pg_stat_replication_slots", "t");
            EVENTUALLY_COMPARE(listed({"slots", "list"}, counters),
                               m_server.sql("SELECT " + counters + " FROM pg_stat_replication_slots"));
        }
    }

    void showsTheLagTimesThatAConsumerReports()
    {
        TestServer subscriber;
        subscriber.sql("CREATE TABLE parcel (id int PRIMARY KEY)");
        VERIFY_DONE(runOn(subscriber.uri(), {"subscriptions", "create", "orders", "--publisher", m_server.uri(),
                                             "--publication", "everything", "--no-copy"}));
        const auto agrees = [this] {
            m_server.sql("INSERT INTO parcel VALUES (txid_current())");
            const QString ours = listed({"slots", "list"}, "write_lag_seconds, flush_lag_seconds, replay_lag_seconds");
            const QString seconds = "round(extract(epoch FROM %1_lag)::numeric, 3)";
            return ours == m_server.sql(QString("SELECT %1, %2, %3 FROM pg_stat_replication")
                                            .arg(seconds.arg("write"), seconds.arg("flush"), seconds.arg("replay")));
        };
        QVERIFY(QTest::qWaitFor(agrees, 60'000)); // A later report can come between the two readings.
        VERIFY_DONE(runOn(subscriber.uri(), {"subscriptions", "drop", "orders", "--yes"}));
    }

    void showsASubscriptionsErrorsAndSkipsFromTheCommandLine()
    {
        SKIP_BEFORE_VERSION(m_server, 15);
        TestServer publisher;
        publisher.sql("CREATE TABLE parcel (id int PRIMARY KEY); CREATE PUBLICATION everything FOR ALL TABLES");
        VERIFY_DONE(cli({"subscriptions", "create", "orders", "--publisher", publisher.uri(), "--publication",
                         "everything", "--no-copy", "--option", "disable_on_error=true"}));
        m_server.sql("INSERT INTO parcel VALUES (2)");
        publisher.sql("INSERT INTO parcel VALUES (1)");
        WAIT_FOR_SQL(m_server, "SELECT count(*) FROM parcel", "2");

        const JsonEvents failing = eventsOf(publisher, {"INSERT INTO parcel VALUES (2)"});
        WAIT_FOR_SQL(m_server, "SELECT subenabled FROM pg_subscription", "f");
        EVENTUALLY_COMPARE(listed({"subscriptions", "list"}, "enabled, apply_errors, sync_errors, conflicts"),
                           m_server.version() >= 18 ? "false|1|0|1" : "false|1|0|NULL");
        QCOMPARE(listed({"subscriptions", "list"}, "origin_lsn"),
                 m_server.sql("SELECT remote_lsn FROM pg_replication_origin_status"));
        QCOMPARE(listed({"subscriptions", "list", "--tables"}, "subscription, table"), "orders|parcel");

        const QString finish = only(failing, "begin").value(0)["final_lsn"].toString();
        VERIFY_REFUSED(cli({"subscriptions", "skip", "orders", finish}), "--yes");
        VERIFY_DONE(cli({"subscriptions", "skip", "orders", finish, "--yes"}));
        VERIFY_DONE(cli({"subscriptions", "enable", "orders"}));
        publisher.sql("INSERT INTO parcel VALUES (3)");
        WAIT_FOR_SQL(m_server, "SELECT sum(id) FROM parcel", "6");
        VERIFY_DONE(cli({"subscriptions", "drop", "orders", "--yes"}));
    }
};

TUSK_TEST(ListedFiguresTest)

} // namespace Tusk::Testing

#include "listed_figures_test.moc"
