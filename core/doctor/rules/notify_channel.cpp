#include "core/doctor/rules/rules.h"

#include "core/schema/typed_name.h"

namespace Tusk::Doctor {
namespace {

Fix changeChannel(const Notifier &notifier, const QString &channel)
{
    QString call = notifier.call.text;
    if (notifier.call.payload.isEmpty())
        call = "NOTIFY " + quoteIdentifier(channel);
    else
        call.replace(call.indexOf(notifier.call.channel, call.indexOf('(')), notifier.call.channel.size(),
                     quoteLiteral(channel));
    return {.title = tr("Have %1 notify the channel that is listened on").arg(notifier.function),
            .steps = {replaceCall(notifier, call)},
            .note = tr("Any listener that quotes the old spelling stops hearing it.")};
}

std::optional<Finding> caseFinding(const Facts &facts, const Notifier &notifier)
{
    const QString &sent = notifier.channel;
    const auto differsInCase = [&](const QString &channel) {
        return channel != sent && channel.compare(sent, Qt::CaseInsensitive) == 0;
    };
    QString heard;
    QString evidence;
    bool isHeard = false;
    for (const Activity &session : facts.publisher.health.activity) {
        for (const QString &channel :
             session.database == facts.publisher.state.server.database ? session.channels : QStringList()) {
            isHeard = isHeard || channel == sent;
            if (differsInCase(channel)) {
                heard = channel;
                evidence = tr("The last statement of %1 listens on %2.").arg(session.describe(), channel);
            }
        }
    }
    // A channel that was named with capitals may have been typed without quotes.
    if (heard.isEmpty() && differsInCase(facts.channel) && !isHeard && foldedName(facts.channel) != sent) {
        heard = facts.channel;
        evidence = tr("The channel that was asked about is %1.").arg(heard);
    }
    const bool isProven = !heard.isEmpty();
    if (!isProven && (isHeard || foldedName(sent) == sent))
        return std::nullopt;
    if (!isProven) {
        heard = foldedName(sent);
        evidence = tr("No listener's statement can be seen, so it is not known whether they quote the name.");
    }
    Finding finding{
        .id = "notify-channel-case-mismatch",
        .severity = isProven                ? Severity::Error
                    : facts.channel == sent ? Severity::Warning
                                            : Severity::Info,
        .object = sent,
        .summary =
            tr("Listeners on %1 hear nothing from %2, because it notifies %3, and channel names differ by letter case.")
                .arg(heard, notifier.function, sent),
        .evidence = {tr("The function has: %1").arg(notifier.call.text.simplified()), evidence,
                     tr("LISTEN folds a name without quotes to lower case, while pg_notify keeps it as it is.")},
        .fixes = {{tr("Have the listener run LISTEN %1").arg(quoteIdentifier(sent))}},
        .isConfirmed = isProven};
    if (!isHeard && notifier.hasFixedChannel)
        finding.fixes.prepend(changeChannel(notifier, heard));
    return finding;
}

} // namespace

Findings notifyChannelRule(const Facts &facts)
{
    Findings findings;
    QSet<std::pair<QString, QString>> seen;
    for (const Notifier &notifier : facts.notifiers) {
        if (notifier.channel.isEmpty() || seen.contains({notifier.function, notifier.channel}))
            continue;
        seen.insert({notifier.function, notifier.channel});
        if (const std::optional<Finding> finding = caseFinding(facts, notifier))
            findings.append(*finding);
    }
    if (!facts.delivery || facts.delivery->outcome == Delivery::Outcome::Arrived)
        return findings;
    const bool isPooled = facts.delivery->outcome == Delivery::Outcome::Pooled;
    const auto named = std::ranges::find_if_not(facts.notifiers, &QString::isEmpty, &Notifier::channel);
    return findings << Finding{
               .id = isPooled ? "listen-through-transaction-pooler" : "notify-not-delivered",
               .object = !facts.channel.isEmpty()         ? facts.channel
                         : named != facts.notifiers.end() ? named->channel
                                                          : "LISTEN",
               .summary = isPooled
                              ? tr("Notifications do not reach listeners on this connection, because a pooler takes "
                                   "the server connection back after each transaction and the LISTEN stays with that.")
                              : tr("Notifications do not reach listeners on this connection: a probe was sent and did "
                                   "not arrive."),
               .evidence = {facts.delivery->summary()},
               .fixes = {{tr("Connect the listener straight to the server, or set pool_mode = session for it")}}};
}

} // namespace Tusk::Doctor
