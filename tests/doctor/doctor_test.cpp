#include "core/change/subscription_changes.h"
#include "core/doctor/report.h"
#include "core/doctor/rules/rules.h"
#include "core/notify/notify_source.h"
#include "tests/doctor/scenario_stage.h"
#include "tests/support/eventually.h"
#include "tests/support/program.h"

namespace Tusk::Testing {

using namespace Doctor;

class DoctorTest : public QObject
{
    Q_OBJECT

    static QString idsOf(const Findings &findings)
    {
        QStringList ids;
        for (const Finding &finding : findings) {
            if (finding.severity != Severity::Info)
                ids.append((finding.causedBy.isEmpty() ? "" : "> ") + finding.id);
        }
        return ids.join(", ");
    }

    static QString linksOf(const Diagnosis &diagnosis, ChainLink::State state)
    {
        QStringList names;
        for (const ChainLink &link : diagnosis.chain) {
            if (link.state == state)
                names.append(link.name);
        }
        return names.join(", ");
    }

    ScenarioStage m_stage;

private Q_SLOTS:
    void startsFromTheOriginPosition()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("healthy");
        QVERIFY(m_stage.becomesSame("parcel"));
        m_stage.publisher.sql("SELECT pg_copy_logical_replication_slot('shipping_sub', 'trailing');");
        m_stage.publisher.sql("INSERT INTO parcel VALUES (10, 'applied', '')");
        QVERIFY(m_stage.becomesSame("parcel"));
        m_stage.subscriber.sql("ALTER SUBSCRIPTION shipping_sub DISABLE");
        m_stage.subscriber.sql("ALTER SUBSCRIPTION shipping_sub SET (slot_name = 'trailing')");
        QTRY_COMPARE(m_stage.subscriber.sql("SELECT count(pid) FROM pg_stat_subscription"), "0");
        QCOMPARE(idsOf(m_stage.diagnose().findings), "subscription-disabled");

        m_stage.subscriber.sql(
            "CREATE ROLE watcher LOGIN IN ROLE pg_monitor; GRANT SELECT ON parcel, courier, label TO watcher");
        ConnectionConfig watcher = m_stage.subscriber.config();
        watcher.keywords["user"] = "watcher";
        const Diagnosis blind = m_stage.diagnose({.subscriber = watcher});
        const QString report = reportText(blind);
        VERIFY_CONTAINS(report, "[error, unconfirmed] subscriber-duplicate-key");
        VERIFY_CONTAINS(report, "pg_replication_origin_status");
        QVERIFY2(!report.contains("DELETE FROM") && !report.contains("SKIP") && !report.contains("origin_advance"),
                 qPrintable(report));
    }

    void putsFirstWhatTheSubscriberMeetsFirst()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("subscriber-duplicate-key");
        m_stage.publisher.sql("ALTER TABLE parcel ADD weight int; INSERT INTO parcel VALUES (6, '', '', 1)");
        m_stage.subscriber.sql("DELETE FROM parcel WHERE id = 1");
        m_stage.publisher.sql("UPDATE parcel SET status = 'lost' WHERE id IN (1, 5)");
        const QString order =
            "subscriber-duplicate-key, > subscription-not-running, subscriber-missing-column, subscriber-row-missing";
        const auto isInOrder = [&](const Diagnosis &seen) { return idsOf(seen.findings) == order; };
        QCOMPARE(idsOf(m_stage.diagnoseUntil(isInOrder).findings), order);
    }

    void listsWhatASkipDiscardsAsSqlThatRestoresIt()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("duplicate-skipped");
        const Fix skip = m_stage.waitForFinding("subscriber-duplicate-key").findings.value(0).fixes.value(1);
        QCOMPARE(skip.discarded.size(), 1);
        m_stage.subscriber.sql(skip.discarded.join('\n'));
        QCOMPARE(m_stage.subscriber.sql("SELECT * FROM item WHERE id = 4"), "4|d|40");
    }

    void emptiesNoTableThatTwoPhaseKeepsFromBeingCopied()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 15);
        m_stage.play("subscription-not-refreshed");
        const QString source = m_stage.subscriber.sql("SELECT subconninfo FROM pg_subscription");
        m_stage.subscriber.sql("DROP SUBSCRIPTION shipping_sub");
        m_stage.publisher.sql("ALTER PUBLICATION shipping DROP TABLE courier");
        m_stage.subscriber.sql(QString("CREATE SUBSCRIPTION shipping_sub CONNECTION %1 PUBLICATION shipping "
                                       "WITH (two_phase, copy_data = false)")
                                   .arg(quoteLiteral(source)));
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT subtwophasestate FROM pg_subscription"), "e", 30'000);
        m_stage.subscriber.sql("INSERT INTO courier VALUES (9, 'local')");
        m_stage.publisher.sql("ALTER PUBLICATION shipping ADD TABLE courier");
        const QString report = reportText(m_stage.waitForFinding("subscription-not-refreshed"));
        VERIFY_CONTAINS(report, "two_phase");
        VERIFY_CONTAINS(report, "REFRESH PUBLICATION WITH (copy_data = false)");
        QVERIFY2(!report.contains("TRUNCATE"), qPrintable(report));

        const ConnectionPtr subscriber = m_stage.subscriber.connect();
        VERIFY_CONTAINS(errorText(refreshSubscription("shipping_sub", true)(*subscriber, {})), "two_phase");
        QVERIFY(refreshSubscription("shipping_sub", false)(*subscriber, {}));
    }

    void enablesNoSubscriptionThatHasNoSlot()
    {
        m_stage.play("healthy");
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel"),
                                  "t", 30'000);
        m_stage.subscriber.sql("ALTER SUBSCRIPTION shipping_sub DISABLE");
        QTRY_COMPARE(m_stage.subscriber.sql("SELECT count(pid) FROM pg_stat_subscription"), "0");
        m_stage.subscriber.sql("ALTER SUBSCRIPTION shipping_sub SET (slot_name = NONE)");
        const QString report = reportText(m_stage.diagnose());
        VERIFY_CONTAINS(report, "slot_name");
        QVERIFY2(!report.contains("ENABLE;"), qPrintable(report));
        VERIFY_CONTAINS(errorText(enableSubscription("shipping_sub", true)(*m_stage.subscriber.connect(), {})),
                        "has no slot");
    }

    void leavesOutALatePublicationWithoutARefreshThatIsRefused()
    {
        Facts facts;
        facts.publisher.state.slots = {{.name = "depot", .isLogical = true}};
        facts.subscriber.emplace();
        facts.backlogs["depot"].publications = QStringList{"early", "late"};
        facts.backlogs["depot"].newerPublications = QStringList{"late"};
        facts.subscriptions.resize(1);
        Subscription &subscription = facts.subscriptions.first().subscription;
        subscription = {.name = "depot", .isEnabled = true, .slotName = "depot", .publications = {"early", "late"}};
        const auto script = [&facts] { return latePublicationRule(facts).first().fixes.first().script(); };
        QVERIFY(!script().contains("refresh = false"));
        subscription.options["two_phase"] = "on";
        VERIFY_CONTAINS(script(), "refresh = false");
    }

    void blamesNothingThatTheSubscriberAccepts_data()
    {
        QTest::addColumn<int>("version");
        QTest::addColumn<QString>("change");
        // In steps, since ADD COLUMN of PostgreSQL 11.5 and 12.3 leaves out a domain's default.
        QTest::newRow("a domain's default")
            << 10
            << "CREATE DOMAIN site AS text DEFAULT 'here'; ALTER TABLE parcel ADD site site; "
               "UPDATE parcel SET site = DEFAULT; ALTER TABLE parcel ALTER site SET NOT NULL";
        QTest::newRow("a check that is not enforced") << 18 << "ALTER TABLE parcel ADD CHECK (id < 10) NOT ENFORCED";
    }

    void blamesNothingThatTheSubscriberAccepts()
    {
        QFETCH(int, version);
        QFETCH(QString, change);
        SKIP_BEFORE_VERSION(m_stage.publisher, version);
        m_stage.play("healthy");
        QVERIFY(m_stage.becomesSame("parcel"));
        QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql("SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel"),
                                  "t", 30'000);
        m_stage.subscriber.sql("ALTER SUBSCRIPTION shipping_sub DISABLE; " + change);
        QTRY_COMPARE(m_stage.subscriber.sql("SELECT count(pid) FROM pg_stat_subscription"), "0");
        m_stage.publisher.sql("INSERT INTO parcel VALUES (10, '', '')");
        QCOMPARE(idsOf(m_stage.diagnose().findings), "subscription-disabled");
    }

    void tellsLostWalFromAConflictWhenNoReasonIsGiven()
    {
        Facts facts;
        facts.publisher.state.slots = {
            {.name = "behind", .walStatus = "lost", .conflicting = true},
            {.name = "conflicted", .restart = Lsn{1}, .walStatus = "lost", .conflicting = true}};
        QCOMPARE(idsOf(lostSlotRule(facts)), "slot-lost-wal-limit, slot-invalidated");
    }

    void callsAPreparedTransactionForgottenAfterFiveMinutes()
    {
        Facts facts;
        facts.publisher.health.prepared = {{.gid = "recent", .seconds = 290}, {.gid = "it's old", .seconds = 310}};
        const Findings findings = vacuumRule(facts);
        QCOMPARE(idsOf(findings), "prepared-transaction-forgotten");
        VERIFY_CONTAINS(findingText(findings.first()), "ROLLBACK PREPARED 'it''s old'");
    }

    void blamesNoTransactionForWalThatOnlyAwaitsACheckpoint()
    {
        Facts facts;
        Slot &slot = facts.publisher.state.slots.emplace_back(Slot{.name = "shipping", .isLogical = true});
        slot.restart = Lsn{1};
        slot.retained = 100LL << 30;
        slot.lag = 0;
        slot.catalogXminAge = 1000;
        facts.publisher.health.prepared = {{.gid = "recent", .xidAge = 2, .seconds = 1}};
        const Finding finding = pinnedWalRule(facts).value(0);
        QCOMPARE(finding.id, "restart-lsn-trails");
        QCOMPARE(finding.severity, Severity::Info);
    }

    void reportsAProbeThatDoesNotArrive()
    {
        Facts facts;
        facts.delivery = Delivery{Delivery::Outcome::Lost, 5};
        QCOMPARE(idsOf(notifyChannelRule(facts)), "notify-not-delivered");
    }

    void onlyMentionsErrorsThatAreOver()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 15);
        m_stage.play("subscriber-duplicate-key");
        EVENTUALLY_COMPARE(m_stage.subscriber.sql("SELECT apply_error_count > 0 FROM pg_stat_subscription_stats"), "t");
        m_stage.subscriber.sql("DELETE FROM parcel WHERE id = 4");
        QVERIFY(m_stage.becomesSame("parcel"));
        const Diagnosis diagnosis = m_stage.waitForFinding("subscription-past-errors");
        QCOMPARE(diagnosis.findings.value(0).id, "subscription-past-errors");
        QVERIFY2(!diagnosis.hasProblems(), qPrintable(reportText(diagnosis)));
    }

    void onlyMentionsACopyThatIsUnderWay()
    {
        m_stage.play("initial-copy-failing");
        m_stage.subscriber.sql("CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
                               "$$ BEGIN PERFORM pg_sleep(600); RETURN NEW; END $$");
        const Diagnosis diagnosis = m_stage.waitForFinding("initial-copy-running");
        QCOMPARE(diagnosis.findings.value(0).id, "initial-copy-running");
        QVERIFY2(!diagnosis.hasProblems(), qPrintable(reportText(diagnosis)));
    }

    void saysWhenTheSlotCannotBeCopied()
    {
        m_stage.play("subscriber-duplicate-key");
        m_stage.publisher.sql(
            "SELECT pg_create_physical_replication_slot('filler_' || n) FROM generate_series(1, 18) n");
        const Diagnosis diagnosis = m_stage.waitForFinding("subscriber-duplicate-key");
        const QString report = reportText(diagnosis);
        VERIFY_CONTAINS(report, "[error, unconfirmed] subscriber-duplicate-key");
        VERIFY_CONTAINS(report, "id = 4");
        VERIFY_CONTAINS(report, m_stage.publisher.version() < 12 ? "needs PostgreSQL 12" : "last free");
        QVERIFY(!report.contains("DELETE FROM"));
    }

    void changesNothing()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("unchanged-toast-value");
        const QString state =
            "SELECT txid_snapshot_xmax(txid_current_snapshot()), (SELECT json_agg(json_build_array(slot_name, "
            "restart_lsn, confirmed_flush_lsn)) FROM pg_replication_slots)";
        const QString before = m_stage.publisher.sql(state);
        QCOMPARE(idsOf(m_stage.diagnose({.table = "parcel"}).findings), "unchanged-toast-value");
        QTRY_COMPARE(m_stage.publisher.sql(state), before);
    }

    void worksWhileATableIsLocked()
    {
        m_stage.play("healthy");
        QVERIFY(m_stage.becomesSame("parcel"));
        const ConnectionPtr migration = m_stage.subscriber.connect();
        must(migration->execute("SET application_name = migration; BEGIN; LOCK parcel", {}));
        m_stage.publisher.sql("INSERT INTO parcel VALUES (10, '', '')");
        const Diagnosis diagnosis = m_stage.waitForFinding("subscriber-apply-stalled", {.table = "parcel"});
        VERIFY_CONTAINS(diagnosis.findings.value(0).summary, "migration");
        VERIFY_CONTAINS(reportText(diagnosis), "The rows of public.parcel: canceling statement due to lock timeout");
    }

    void showsWhereATablesWayBreaks_data()
    {
        QTest::addColumn<QString>("scenario");
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("broken");
        QTest::newRow("nowhere") << "healthy"
                                 << "parcel"
                                 << "";
        QTest::newRow("unpublished") << "healthy"
                                     << "parcel_import"
                                     << "Publication";
        QTest::newRow("refresh") << "subscription-not-refreshed"
                                 << "courier"
                                 << "Subscription refresh, Rows";
        QTest::newRow("copy") << "initial-copy-permission-denied"
                              << "parcel"
                              << "Initial copy";
        QTest::newRow("another table") << "subscriber-missing-table"
                                       << "parcel"
                                       << "Slot";
        QTest::newRow("publisher alone") << "no-replica-identity"
                                         << "LABEL"
                                         << "Replica identity, Slot";
    }

    void showsWhereATablesWayBreaks()
    {
        QFETCH(QString, scenario);
        QFETCH(QString, table);
        QFETCH(QString, broken);
        m_stage.play(scenario);
        const auto showsTheBreak = [&](const Diagnosis &seen) {
            return linksOf(seen, ChainLink::State::Broken) == broken;
        };
        QCOMPARE(linksOf(m_stage.diagnoseUntil(showsTheBreak, {.table = table}), ChainLink::State::Broken), broken);
    }

    void showsWhatLimitsATable()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 15);
        m_stage.play("row-filter-outside-identity");
        m_stage.publisher.sql("ALTER PUBLICATION shipping SET (publish = 'insert')");
        const Diagnosis diagnosis = m_stage.diagnose({.table = "parcel"});
        QCOMPARE(idsOf(diagnosis.findings), "operation-not-published");
        QCOMPARE(linksOf(diagnosis, ChainLink::State::Limits), "Operations, Row filter and columns");
    }

    void saysWhatAPlainRoleCannotCheck()
    {
        m_stage.play("unchanged-toast-value");
        m_stage.publisher.sql("CREATE ROLE plain LOGIN");
        ConnectionConfig plain = m_stage.publisher.config();
        plain.keywords["user"] = "plain";
        QStringList ids;
        for (const NotChecked &each : must(diagnose(*must(Connection::open(plain, {})), {}, {})).notChecked)
            ids.append(each.id);
        QCOMPARE(ids.join(", "), "sessions, subscriber, pending-changes");
    }

    void readsNotifyingSource()
    {
        QCOMPARE(listenedChannels(R"(listen Ärger_X; /* LISTEN no */ LISTEN "A ""b"""; UNLISTEN c; SELECT 'listen d')"),
                 (QStringList{"Ärger_x", "A \"b\""}));
        const QString body = "DECLARE c text := 'One'; BEGIN IF a = 1 THEN NOTIFY Two; END IF; SELECT f(a, ')') INTO "
                             "p; PERFORM pg_notify(c, p || 'p'); END";
        const QList<NotifyCall> calls = notifyCalls(body);
        QCOMPARE(calls.size(), 2);
        QCOMPARE(literalText(calls[0].channel), "two");
        QCOMPARE(literalText(inlineVariables(calls[1].channel, body, calls[1])), "One");
        QCOMPARE(inlineVariables(calls[1].payload, body, calls[1]), "(f(a, ')')) || 'p'");

        QVERIFY(isPlainExpression("json_build_object('a', NEW.a, 'b', to_jsonb(OLD) - 'c')::text"));
        for (const char *expression : {"own(NEW)", "public.lower(NEW.a)", "(SELECT a FROM t)", "NEW.a::public.own",
                                       "1); DROP TABLE t; SELECT (1"})
            QVERIFY2(!isPlainExpression(expression), expression);
    }

    void commandPrintsEachFormatWithoutSecrets()
    {
        SKIP_BEFORE_VERSION(m_stage.publisher, 12);
        m_stage.play("healthy");
        const QStringList command{"doctor", "-d", m_stage.publisher.uri(), "--subscriber", m_stage.subscriber.uri()};
        QCOMPARE(Program(command).finish(), 0);
        Program unknown(command + QStringList{"--table", "nothing"});
        QCOMPARE(unknown.finish(), 1);
        VERIFY_CONTAINS(unknown.errors(), "no table nothing");

        m_stage.subscriber.sql(
            "ALTER TABLE parcel ADD api_token text; INSERT INTO parcel VALUES (8, '<script>', '', 'sesame')");
        m_stage.publisher.sql("ALTER TABLE parcel ADD api_token text; INSERT INTO parcel VALUES (8, '', '', 'sesame'), "
                              "(9, '', '', 'sesame')");
        m_stage.waitForFinding("subscriber-duplicate-key");
        Program json(command + QStringList{"--format", "json", "--time-limit", "30s"});
        QCOMPARE(json.finish(), 3);
        const QJsonValue finding = QJsonDocument::fromJson(json.output())["findings"][0];
        QCOMPARE(finding["id"].toString(), "subscriber-duplicate-key");
        QCOMPARE(finding["existing_row"]["tracking_code"].toString(), "<script>");
        QVERIFY(finding["fix"][0].toString().startsWith("DELETE") &&
                finding["fix"][0].toString().endsWith("-- on the subscriber"));

        Program html(command + QStringList{"--format", "html", "--time-limit", "30s"});
        QCOMPARE(html.finish(), 3);
        VERIFY_CONTAINS(html.output(), "&lt;script&gt;");
        VERIFY_CONTAINS(html.output(), "= '8' AND xmin");
        for (const QString &secret :
             {QString("<script"), QString("sesame"), m_stage.publisher.config().keywords["password"],
              m_stage.subscriber.config().keywords["password"]})
            QVERIFY2(!html.output().contains(secret.toUtf8()), qPrintable(secret));
    }

    void docsListEveryFinding()
    {
        QFile page(sourcePath("docs/findings.md"));
        QVERIFY(page.open(QFile::ReadOnly));
        const QString text = page.readAll();
        for (const QString &id : findingIds())
            QVERIFY2(text.contains('`' + id + '`'), qPrintable(id));
    }
};

TUSK_TEST(DoctorTest)

} // namespace Tusk::Testing

#include "doctor_test.moc"
