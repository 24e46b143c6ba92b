#include "core/doctor/rules/rules.h"

namespace Tusk::Doctor {
namespace {

bool isIdleInTransaction(const Activity &session)
{
    return session.state.startsWith("idle in transaction");
}

/// The server does not say who listens. Any session that cannot take notifications now may be the one.
QList<Activity> suspectsOf(const ServerLook &publisher)
{
    QList<Activity> suspects;
    for (const Activity &session : publisher.health.activity) {
        const Activity *later = publisher.laterHealth.activityOf(session.pid);
        const bool staysInTransaction =
            !session.transactionStart.isEmpty() && later && later->transactionStart == session.transactionStart;
        if (session.type == "client backend" && (staysInTransaction || session.waitEvent == "ClientWrite"))
            suspects.append(session);
    }
    // A listener usually writes nothing.
    std::ranges::stable_sort(suspects, std::greater(), [](const Activity &session) {
        return std::tuple(!session.channels.isEmpty(),
                          isIdleInTransaction(session) || session.waitEvent == "ClientWrite", session.xid.isEmpty());
    });
    return suspects;
}

} // namespace

Findings notifyQueueRule(const Facts &facts)
{
    constexpr double NoticeableBytes = 1 << 20;
    constexpr double StuckSeconds = 2;
    constexpr qsizetype MostSuspects = 5;
    const ServerLook &publisher = facts.publisher;
    const double usage =
        std::min(publisher.state.server.notifyQueueUsage, publisher.laterState.server.notifyQueueUsage);
    const double capacity = 8192.0 * double(publisher.health.number("max_notify_queue_pages").value_or(1 << 20));
    const QList<Activity> suspects = suspectsOf(publisher).mid(0, MostSuspects);
    const bool isFull = usage >= 0.98;
    const bool isStuck = !suspects.isEmpty() && isIdleInTransaction(suspects.first()) &&
                         suspects.first().transactionSeconds > StuckSeconds &&
                         (usage > 0 || !suspects.first().channels.isEmpty());
    if (usage < 0.25 && !isStuck &&
        (usage * capacity < NoticeableBytes || (suspects.isEmpty() && publisher.state.server.rights.statistics)))
        return {};

    const QString holder = suspects.isEmpty() ? tr("a listener") : suspects.first().label();
    Finding finding{.id = isFull ? "notify-queue-full" : "notify-queue-held-by-listener",
                    .severity = isFull ? Severity::Error : Severity::Warning,
                    .object = suspects.isEmpty() ? tr("notification queue") : holder,
                    .summary = (isFull ? tr("Every transaction that notifies fails, because the notification queue is "
                                            "full: %1 seems to listen and take nothing from it.")
                                       : tr("Notifications pile up undelivered, because %1 seems to listen while it "
                                            "sits in a transaction or does not read."))
                                   .arg(holder),
                    .evidence = {tr("The queue is %1% full: about %2 of %3.")
                                     .arg(QString::number(usage * 100, 'g', 3), formatBytes(usage * capacity),
                                          formatBytes(capacity)),
                                 tr("Notifications are delivered only between transactions. The server does not show "
                                    "who listens, so these are suspects.")},
                    .isConfirmed = false};
    for (const Activity &suspect : suspects) {
        finding.evidence.append(suspect.describe());
        Fix &fix = finding.fixes.emplace_back(endSession(Side::Publisher, suspect, publisher.schema.version));
        fix.loses += ' ' + tr("It never gets the notifications that were waiting for it.");
        fix.note = tr("If its owner can end the transaction instead, the queue drains and nothing is lost.");
        // A full queue stays full until this function, or a listener, trims it.
        fix.steps.append(onPublisher("SELECT pg_notification_queue_usage();"));
    }
    return {finding};
}

} // namespace Tusk::Doctor
