#pragma once

#include "core/monitor/tracker.h"

namespace Tusk {

/// When to raise an alert. Zero turns a limit off.
struct Thresholds
{
    static Thresholds load();
    void save() const;

    qint64 retainedBytes = 2LL << 30;
    std::chrono::milliseconds lagTime = 5min;
    std::chrono::milliseconds inactivity = 15min;
    bool onSlotLost = true; ///< Lost, or forecast to be lost or to fill the disk within a day.
    bool onSubscriptionErrors = true;
    bool notifiesDesktop = true;
};

/// All that is wrong with one slot or subscription.
struct Alert
{
    enum class Subject { Slot, Subscription };

    Subject subject = Subject::Slot;
    QString name;
    bool isCritical = false;
    QString text;
};

/// The worst first. For the main thread, since times are put in the user's zone.
QList<Alert> alertsOf(const Observation &observation, const Thresholds &thresholds);
const Alert *findAlert(const QList<Alert> &alerts, Alert::Subject subject, const QString &name);
/// "since 09:14 (5 h)", with `atLeast` "since 09:14 or earlier (5 h)".
QString sinceText(Timestamp now, double seconds, bool atLeast);

/// Lets each alert through once, and again only if it turns critical or comes back after ten quiet minutes.
class AlertGate
{
public:
    QList<Alert> fresh(const QList<Alert> &alerts, qint64 now);

private:
    std::map<std::tuple<Alert::Subject, QString, bool>, qint64> m_lastSeen;
};

} // namespace Tusk
