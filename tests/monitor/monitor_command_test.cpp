#include "core/monitor/history_charts.h"
#include "core/profiles/connection_string.h"
#include "core/profiles/profile_store.h"
#include "tests/monitor/replication_fixtures.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>

using namespace Tusk;
using namespace Tusk::Testing;

class MonitorCommandTest : public QObject
{
    Q_OBJECT

    TestServer m_server;
    const QString m_name = QString::fromUtf8("Zoë's \"Заказы\" \\ x");

    CommandOutcome cli(const QStringList &arguments) { return runOn(m_server.uri(), arguments); }

    static QString fetch(const QString &url)
    {
        QNetworkAccessManager network;
        network.setProxy(QNetworkProxy::NoProxy);
        QNetworkReply *reply = network.get(QNetworkRequest(url));
        return QTest::qWaitFor([&] { return reply->isFinished(); }, 20'000) ? QString::fromUtf8(reply->readAll())
                                                                            : QString();
    }

    static QString promtoolComplaints(const QStringList &arguments, const QString &input = {})
    {
        QProcess promtool;
        promtool.setProcessChannelMode(QProcess::MergedChannels);
        promtool.start("promtool", arguments);
        promtool.write(input.toUtf8());
        promtool.closeWriteChannel();
        return promtool.waitForFinished(60'000) && promtool.exitCode() == 0 ? QString()
                                                                            : "failed: " + promtool.readAll();
    }

private Q_SLOTS:
    void managesPublicationsWithAnyNames()
    {
        m_server.sql("CREATE SCHEMA \"My S\"; CREATE TABLE \"My S\".\"Заказ \"\"1\"\"\" (id int PRIMARY KEY, \"a,b\" "
                     "int, c int);"
                     "CREATE TABLE log (v int); CREATE TABLE \"Log\" (v int)");
        const QString odd = "My S.Заказ \"1\"";
        VERIFY_REFUSED(cli({"publications", "create", m_name, "--table", "log"}), "public.log has no replica identity");
        VERIFY_REFUSED(cli({"publications", "create", m_name, "--table", "Log"}), "could be");
        VERIFY_REFUSED(cli({"publications", "create", m_name, "--table", "nope"}), "no table nope");
        VERIFY_REFUSED(cli({"publications", "create", m_name, "--publish", "upsert"}), "upsert");
        VERIFY_DONE(cli({"publications", "create", m_name, "--table", odd, "--table", "LOG", "--fix-identity"}));
        QCOMPARE(m_server.sql("SELECT relreplident FROM pg_class WHERE relname = 'log'"), "f");
        const QJsonObject listed = cli({"publications", "list", "--format", "jsonl"}).rows.value(0);
        QCOMPARE(listed["name"].toString(), m_name);
        QCOMPARE(listed["tables"].toString(), odd + ",public.log");

        VERIFY_REFUSED(cli({"publications", "alter", m_name, "--drop-table", "log"}), "--yes");
        VERIFY_DONE(cli({"publications", "alter", m_name, "--drop-table", "log", "--add-table", "\"Log\"", "--identity",
                         "\"Log\"=full", "--publish", "Update, insert", "--rename", "p", "--yes"}));
        QCOMPARE(m_server.sql("SELECT pubname, pubdelete, tablename FROM pg_publication JOIN pg_publication_tables "
                              "USING (pubname) WHERE schemaname = 'public'"),
                 "p|f|Log");
        if (m_server.version() >= 15) {
            VERIFY_DONE(
                cli({"publications", "alter", "p", "--columns", odd + "=id, \"a,b\"", "--where", odd + "=id <> 3"}));
            QCOMPARE(m_server.sql("SELECT attnames, rowfilter FROM pg_publication_tables WHERE schemaname = 'My S'"),
                     "{id,\"a,b\"}|(id <> 3)");
        }
        VERIFY_DONE(cli({"publications", "drop", "p", "--yes"}));
        QCOMPARE(m_server.sql("SELECT count(*) FROM pg_publication"), "0");
    }

    void managesASubscriptionWithoutShowingItsPassword()
    {
        m_server.sql("CREATE PUBLICATION empty");
        VERIFY_DONE(cli({"slots", "create", "s"}));
        const QStringList create{"subscriptions", "create", m_name, "--publisher",     m_server.uri(), "--publication",
                                 "empty",         "--slot", "s",    "--existing-slot", "--log-sql"};
        for (const QStringList &arguments : {create + QStringList{"--dry-run"}, create}) {
            const CommandOutcome created = cli(arguments);
            VERIFY_DONE(created);
            QVERIFY(!(created.output + created.errors).contains(m_server.config().value("password")));
        }
        QTRY_COMPARE_WITH_TIMEOUT(cli({"subscriptions", "list", "--format", "jsonl"}).rows.value(0)["state"].toString(),
                                  "running", 60'000);
        VERIFY_DONE(cli({"subscriptions", "refresh", m_name}));
        VERIFY_DONE(cli({"subscriptions", "disable", m_name}));
        QCOMPARE(m_server.sql("SELECT subenabled FROM pg_subscription"), "f");
        VERIFY_DONE(cli({"subscriptions", "enable", m_name}));
        QCOMPARE(m_server.sql("SELECT subenabled FROM pg_subscription"), "t");
    }

    void servesMetricsAndRecordsHistoryForSeveralProfiles()
    {
        must(ProfileStore().save({.name = "main\"1", .keywords = m_server.config().keywords}));
        TestServer other;
        must(ProfileStore().save({.name = "other", .keywords = other.config().keywords}));
        other.sql("SELECT pg_create_physical_replication_slot('replica', true)");
        QFile passwords(QDir::home().filePath(".pgpass"));
        QVERIFY(passwords.open(QFile::WriteOnly) && passwords.setPermissions(QFile::ReadOwner | QFile::WriteOwner));
        for (const ConnectionConfig &config : {m_server.config(), other.config()})
            passwords.write(QString("*:%1:*:*:%2\n").arg(config.port()).arg(config.value("password")).toUtf8());
        passwords.close();

        const qint64 start = QDateTime::currentMSecsSinceEpoch();
        Program monitor(
            {"monitor", "--profile", "main\"1", "--profile", "other", "--interval", "200ms", "--listen", ":0"});
        QVERIFY2(monitor.waitForError("history in"), qPrintable(monitor.errors()));
        const QString url =
            QRegularExpression("http://127\\.0\\.0\\.1:\\d+/metrics").match(monitor.errors()).captured();
        const QString metrics = fetch(url);
        QCOMPARE(promtoolComplaints({"check", "metrics"}, metrics), "");
        VERIFY_CONTAINS(promtoolComplaints({"check", "metrics"}, metrics + "broken{\n"), "failed");
        VERIFY_CONTAINS(metrics, "tuskscope_subscription_enabled{server=\"main\\\"1\",database=\"postgres\","
                                 "subscription=\"Zoë's \\\"Заказы\\\" \\\\ x\"} 1");
        VERIFY_CONTAINS(metrics, "tuskscope_slot_retained_bytes{server=\"other\",slot=\"replica\"} ");
        VERIFY_REFUSED(cli({"monitor", "--listen", QUrl(url).authority()}), "Cannot listen");

        must(other.sandbox().stop(Sandbox::Shutdown::Fast, {}));
        QTRY_VERIFY_WITH_TIMEOUT(fetch(url).contains("tuskscope_up{server=\"other\"} 0"), 30'000);
        QVERIFY(!fetch(url).contains("replica\""));
        must(other.sandbox().start({}));
        QVERIFY(monitor.waitForError("other: The server has restarted"));
        monitor.process().terminate();
        QCOMPARE(monitor.finish(), 0);

        const QString key = History::keyOf(other.config(), must(readSnapshot(*other.connect(), {})).server);
        const HistoryLines history =
            must(must(History::open(History::defaultPath()))->read(key, {start, start + 600'000}, 1000));
        QVERIFY(!chartSeries(history, HistoryChart::Retained, {"replica"}).first().points.isEmpty());
    }

    void dropsASubscriptionWithItsSlot()
    {
        VERIFY_REFUSED(cli({"subscriptions", "drop", m_name}), "--yes");
        VERIFY_DONE(cli({"subscriptions", "drop", m_name, "--yes"}));
        QCOMPARE(m_server.sql("SELECT (SELECT count(*) FROM pg_subscription), count(*) FROM pg_replication_slots"),
                 "0|0");
    }

    void alertRulesFire()
    {
        QCOMPARE(promtoolComplaints({"check", "rules", sourcePath("packaging/prometheus/tuskscope.rules.yml")}), "");
        QCOMPARE(promtoolComplaints({"test", "rules", sourcePath("tests/monitor/alert_rules.yml")}), "");
    }
};

TUSK_TEST(MonitorCommandTest)
#include "monitor_command_test.moc"
