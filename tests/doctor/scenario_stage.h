#pragma once

#include "core/doctor/apply_fix.h"
#include "core/doctor/doctor.h"
#include "tests/support/pooler.h"

#include <QJsonObject>

namespace Tusk::Testing {

/// A publisher and a subscriber on which one folder of tests/scenarios is played after another.
class ScenarioStage
{
public:
    ScenarioStage();
    ~ScenarioStage();

    static QJsonObject expectationsOf(const QString &scenario);
    /// Clears both servers, and sets the scenario up.
    void play(const QString &scenario);
    void clear();

    /// With the subscriber, if the scenario has one.
    Doctor::Diagnosis diagnose(Doctor::Options options = {});
    /// The first diagnosis that is wanted, or the last on giving up. QTRY_COMPARE would look again after a match, and
    /// might then find a restarting worker alive.
    Doctor::Diagnosis diagnoseUntil(const std::function<bool(const Doctor::Diagnosis &)> &isWanted,
                                    const Doctor::Options &options = {});
    /// Diagnoses until the first finding has this id, or gives up.
    Doctor::Diagnosis waitForFinding(const QString &id, const Doctor::Options &options = {});
    Doctor::FixTargets targets() const;
    /// Whether both servers come to hold the same rows.
    bool becomesSame(const QString &table);

    TestServer publisher;
    TestServer subscriber;
    std::unique_ptr<Pooler> pooler;

private:
    void configure(const QString &file);
    std::unique_ptr<QProcess> startPsql(const QString &uri);
    void runScript(const QString &uri, const QString &file);
    void hold(const QString &uri, const QString &file);

    std::unique_ptr<QProcess> m_holder;
    bool m_hasSubscriber = false;
    bool m_isConfigured = false;
};

/// Runs the statements over and over on a thread of its own, for as long as it lives.
class SteadyLoad
{
public:
    SteadyLoad(const ConnectionConfig &config, const QString &sql);
    ~SteadyLoad();

    /// How often they have run.
    int rounds() const { return m_rounds; }

private:
    CancelToken m_token;
    std::atomic<int> m_rounds = 0;
    std::unique_ptr<QThread> m_thread;
};

} // namespace Tusk::Testing
