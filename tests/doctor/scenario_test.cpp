#include "core/doctor/report.h"
#include "tests/doctor/scenario_stage.h"
#include "tests/support/files.h"

namespace Tusk::Testing {

class ScenarioTest : public QObject
{
    Q_OBJECT

    static void addScenarios(bool healthy)
    {
        QTest::addColumn<QString>("scenario");
        for (const QString &name : QDir(sourcePath("tests/scenarios")).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            if (name.startsWith("healthy") == healthy)
                QTest::newRow(qPrintable(name)) << name;
        }
    }

    static Doctor::Options optionsOf(const QJsonObject &expected)
    {
        return {.table = expected["table"].toString(), .channel = expected["channel"].toString()};
    }

    void verifyCure(const QJsonObject &expected)
    {
        for (const QJsonValue table : expected["same"].toArray())
            QVERIFY2(m_stage.becomesSame(table.toString()), qPrintable(table.toString()));
        if (expected.contains("cured"))
            QTRY_COMPARE_WITH_TIMEOUT(m_stage.publisher.sql(expected["cured"].toString()), "t", 60'000);
        if (expected.contains("curedOnSubscriber"))
            QTRY_COMPARE_WITH_TIMEOUT(m_stage.subscriber.sql(expected["curedOnSubscriber"].toString()), "t", 60'000);
        if (expected.contains("heard")) {
            const ConnectionPtr listener = m_stage.publisher.connect();
            int heard = 0;
            listener->onNotification = [&](const Backend::Notification &) { ++heard; };
            must(listener->execute("LISTEN " + expected["heard"]["channel"].toString(), {}));
            m_stage.publisher.sql(expected["heard"]["after"].toString());
            QTRY_VERIFY(listener->execute("SELECT", {}) && heard == 1);
        }
    }

    ScenarioStage m_stage;

private Q_SLOTS:
    void findsAndCures_data() { addScenarios(false); }

    void findsAndCures()
    {
        QFETCH(QString, scenario);
        const QJsonObject expected = ScenarioStage::expectationsOf(scenario);
        if (m_stage.publisher.version() < expected["version"].toInt())
            QSKIP("Needs a newer PostgreSQL");
        m_stage.play(scenario);

        const QString id = expected["id"].toString(scenario);
        const Doctor::Diagnosis diagnosis = m_stage.waitForFinding(id, optionsOf(expected));
        const QString report = Doctor::reportText(diagnosis);
        if (qEnvironmentVariableIsSet("TUSKSCOPE_SHOW_REPORTS"))
            qInfo().noquote() << '\n' << report;
        const Doctor::Finding finding = diagnosis.findings.value(0);
        QVERIFY2(finding.id == id && finding.severity != Doctor::Severity::Info, qPrintable(report));
        VERIFY_CONTAINS(finding.object, expected["object"].toString());
        for (const QJsonValue text : expected["mentions"].toArray())
            VERIFY_CONTAINS(Doctor::findingText(finding), text.toString());
        for (const Doctor::Finding &each : diagnosis.findings) {
            QVERIFY2(readFile(sourcePath("docs/findings.md")).contains('`' + each.id.toUtf8() + '`'),
                     qPrintable(each.id));
            for (const QJsonValue text : expected["omits"].toArray())
                QVERIFY2(!Doctor::findingText(each).contains(text.toString()), qPrintable(report));
        }

        const QString manual = expected["manual"].toString();
        const Doctor::Fix fix = finding.fixes.value(expected["fix"].toInt());
        QCOMPARE(fix.steps.isEmpty(), manual == "none" || manual == "connect directly");
        if (manual == "none")
            return;
        must(Doctor::applyFix(fix, m_stage.targets(), Context().within(60s)));
        if (manual == "restart")
            m_stage.publisher.restart();
        m_stage.pooler.reset();
        verifyCure(expected);

        Doctor::Diagnosis later;
        const auto isCured = [&] {
            later = m_stage.diagnose(optionsOf(expected));
            return !later.hasProblems();
        };
        QTRY_VERIFY2_WITH_TIMEOUT(isCured(), qPrintable(Doctor::reportText(later)), 20'000);
    }

    void findsNothingWhenHealthy_data() { addScenarios(true); }

    void findsNothingWhenHealthy()
    {
        QFETCH(QString, scenario);
        const QJsonObject expected = ScenarioStage::expectationsOf(scenario);
        m_stage.play(scenario);
        Doctor::Diagnosis diagnosis = m_stage.diagnose(optionsOf(expected));
        QVERIFY2(!diagnosis.hasProblems(), qPrintable(Doctor::reportText(diagnosis)));

        const SteadyLoad load(m_stage.publisher.config(), expected["load"].toString());
        QTRY_VERIFY(load.rounds() > 30);
        for (int attempt = 0; attempt < 8; ++attempt) {
            diagnosis = m_stage.diagnose(optionsOf(expected));
            QVERIFY2(!diagnosis.hasProblems(), qPrintable(Doctor::reportText(diagnosis)));
        }
        const int rounds = load.rounds();
        QTRY_VERIFY(load.rounds() > rounds);
        QVERIFY(must(Doctor::quickFindings(*m_stage.publisher.connect(), {})).isEmpty());
    }
};

TUSK_TEST(ScenarioTest)

} // namespace Tusk::Testing

#include "scenario_test.moc"
