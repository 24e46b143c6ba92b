#include "core/monitor/alerts.h"

#include "core/settings/preferences.h"
#include "core/text/units.h"

#include <QSettings>

namespace Tusk {
namespace {

constexpr qint64 NotableLagBytes = 1 << 20; // An idle server's own WAL can sit unconfirmed for hours, harmlessly.
constexpr double NearFutureSeconds = 86400;
constexpr double ImminentSeconds = 3600;

bool passes(std::optional<double> seconds, std::chrono::milliseconds limit)
{
    return limit > 0ms && seconds && *seconds * 1000 >= double(limit.count());
}

QString describeUse(const Slot &slot, const SlotTrend &trend, Timestamp now)
{
    if (slot.inactiveSeconds && !slot.isActive() && trend.lagSeconds.value_or(0) <= *slot.inactiveSeconds + 60)
        return tr("It has had no consumer %1.").arg(sinceText(now, *slot.inactiveSeconds, false));
    const QString consumer = slot.isActive() ? tr("Its consumer is connected") : tr("It has no consumer");
    if (trend.lagSeconds > 30)
        return tr("%1, and WAL has been waiting %2.").arg(consumer, sinceText(now, trend.lagSeconds.value_or(0), true));
    if (trend.idleSeconds > 30)
        return tr("It has had no consumer %1.").arg(sinceText(now, trend.idleSeconds.value_or(0), true));
    return consumer + '.';
}

std::optional<Alert> slotAlert(const Slot &slot, const SlotTrend &trend, const Thresholds &limits, Timestamp now)
{
    if (slot.isLost()) {
        if (!limits.onSlotLost)
            return std::nullopt;
        const QString reason = slot.invalidationReason.isEmpty() ? QString() : " (" + slot.invalidationReason + ')';
        return Alert{
            Alert::Subject::Slot, slot.name, true,
            tr("Slot %1 is lost%2: its consumer cannot resume, and has to start afresh.").arg(slot.name, reason)};
    }
    const bool isDoomed = limits.onSlotLost && trend.forecast && trend.forecast->kind != Forecast::Kind::CatchesUp &&
                          trend.forecast->seconds < NearFutureSeconds;
    const bool retainsMuch = limits.retainedBytes > 0 && slot.retained >= limits.retainedBytes;
    // Our own slots never confirm anything, by design.
    const bool lags = !slot.isOurs() && slot.lag >= NotableLagBytes && passes(trend.lagSeconds, limits.lagTime);
    const bool idles = slot.retained && slot.synced != true && passes(trend.idleSeconds, limits.inactivity);
    if (!retainsMuch && !lags && !idles && (!isDoomed || slot.isOurs()))
        return std::nullopt;

    const QString outlook = trend.forecast ? ": " + trend.forecast->text() : QString();
    return Alert{
        Alert::Subject::Slot, slot.name, isDoomed && trend.forecast && trend.forecast->seconds < ImminentSeconds,
        tr("Slot %1 retains %2 of WAL%3. %4")
            .arg(slot.name, formatBytes(double(slot.retained.value_or(0))), outlook, describeUse(slot, trend, now))};
}

std::optional<Alert> subscriptionAlert(const Subscription &subscription, const SubscriptionTrend &trend,
                                       const Observation &now)
{
    QString text;
    if (trend.lastError && now.time() - trend.lastError < 60'000)
        text = tr("Subscription %1 has failed in the last minute: %2 so far.")
                   .arg(subscription.name, formatCount(subscription.errors().value_or(0), tr("error"), tr("errors")));
    else if (now.time() - trend.lastWell > 20'000 && !now.snapshot.server.isStandby)
        text =
            tr("Subscription %1 is enabled, but its worker has not been seen running %2.")
                .arg(subscription.name, sinceText(now.snapshot.time, double(now.time() - trend.lastWell) / 1000, true));
    else if (!subscription.isEnabled && subscription.errors() > 0 &&
             subscription.options.value("disable_on_error") == u"on")
        text = tr("Subscription %1 is disabled. It has had errors, and is set to disable itself on one.")
                   .arg(subscription.name);
    else
        return std::nullopt;
    return Alert{Alert::Subject::Subscription, subscription.name, true, text};
}

} // namespace

Thresholds Thresholds::load()
{
    const QSettings settings;
    const Thresholds usual;
    const auto duration = [&](const char *key, std::chrono::milliseconds fallback) {
        return std::chrono::milliseconds(settings.value(key, qint64(fallback.count())).toLongLong());
    };
    return {.retainedBytes = settings.value("alerts/retainedBytes", usual.retainedBytes).toLongLong(),
            .lagTime = duration("alerts/lagMillis", usual.lagTime),
            .inactivity = duration("alerts/inactivityMillis", usual.inactivity),
            .onSlotLost = settings.value("alerts/slotLost", true).toBool(),
            .onSubscriptionErrors = settings.value("alerts/subscriptionErrors", true).toBool(),
            .notifiesDesktop = settings.value("alerts/desktop", true).toBool()};
}

void Thresholds::save() const
{
    QSettings settings;
    settings.setValue("alerts/retainedBytes", retainedBytes);
    settings.setValue("alerts/lagMillis", qint64(lagTime.count()));
    settings.setValue("alerts/inactivityMillis", qint64(inactivity.count()));
    settings.setValue("alerts/slotLost", onSlotLost);
    settings.setValue("alerts/subscriptionErrors", onSubscriptionErrors);
    settings.setValue("alerts/desktop", notifiesDesktop);
}

QString sinceText(Timestamp now, double seconds, bool atLeast)
{
    const QDateTime then = Preferences::current().display({now.micros - qint64(seconds * 1e6)});
    const bool isToday = then.date() == Preferences::current().display(now).date();
    return (atLeast ? tr("since %1 or earlier (%2)") : tr("since %1 (%2)"))
        .arg(then.toString(isToday ? "HH:mm" : "d MMM HH:mm"), formatSeconds(std::max(std::round(seconds), 1.0)));
}

QList<Alert> alertsOf(const Observation &observation, const Thresholds &thresholds)
{
    const Snapshot &snapshot = observation.snapshot;
    QList<Alert> alerts;
    for (const Slot &slot : snapshot.slots) {
        if (const auto alert = slotAlert(slot, observation.slotTrends[slot.name], thresholds, snapshot.time))
            alerts.append(*alert);
    }
    for (const Subscription &subscription : snapshot.subscriptions) {
        const auto alert =
            subscriptionAlert(subscription, observation.subscriptionTrends[subscription.oid], observation);
        if (alert && thresholds.onSubscriptionErrors)
            alerts.append(*alert);
    }
    // What can still take the server down comes before what has already stopped.
    std::ranges::stable_sort(alerts, std::greater(), [&](const Alert &alert) {
        const Slot *slot = alert.subject == Alert::Subject::Slot ? snapshot.slot(alert.name) : nullptr;
        const qint64 retained = slot ? slot->retained.value_or(0) : 0;
        const bool isLarge = thresholds.retainedBytes > 0 && retained >= thresholds.retainedBytes;
        return std::tuple(alert.isCritical && retained > 0, isLarge, alert.isCritical, retained);
    });
    return alerts;
}

QList<Alert> AlertGate::fresh(const QList<Alert> &alerts, qint64 now)
{
    std::erase_if(m_lastSeen, [now](const auto &entry) { return now - entry.second > 600'000; });
    QList<Alert> unseen;
    for (const Alert &alert : alerts) {
        if (m_lastSeen.insert_or_assign({alert.subject, alert.name, alert.isCritical}, now).second)
            unseen.append(alert);
        m_lastSeen[{alert.subject, alert.name, false}] = now;
    }
    return unseen;
}

const Alert *findAlert(const QList<Alert> &alerts, Alert::Subject subject, const QString &name)
{
    const auto found = std::ranges::find_if(
        alerts, [&](const Alert &alert) { return alert.subject == subject && alert.name == name; });
    return found == alerts.end() ? nullptr : &*found;
}

} // namespace Tusk
