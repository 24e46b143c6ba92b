#include "core/doctor/rules/rules.h"
#include "core/sql/split.h"

namespace Tusk::Doctor {
namespace {

QString createSlotSql(const QString &name, const QString &plugin, bool isTwoPhase, bool isFailover)
{
    const QString flags = isFailover   ? QString(", false, %1, true").arg(isTwoPhase ? "true" : "false")
                          : isTwoPhase ? ", false, true"
                                       : "";
    return QString("SELECT pg_create_logical_replication_slot(%1, %2%3);")
        .arg(quoteLiteral(name), quoteLiteral(plugin), flags);
}

Step moveOrigin(const SubscriptionLink &link, Lsn position)
{
    return onSubscriber(QString("SELECT pg_replication_origin_advance('pg_%1', '%2');")
                            .arg(link.subscription.oid)
                            .arg(position.toString()));
}

} // namespace

Step onPublisher(const QString &sql)
{
    return {Side::Publisher, sql};
}

Step onSubscriber(const QString &sql)
{
    return {Side::Subscriber, sql};
}

QList<Step> stepsOf(Side side, const QString &script)
{
    QList<Step> steps;
    for (const SqlSpan &span : splitStatements(script))
        steps.append({side, span.textIn(script) + ';'});
    return steps;
}

Step alterSubscription(const SubscriptionLink &link, const QString &change)
{
    return onSubscriber(QString("ALTER SUBSCRIPTION %1 %2;").arg(quoteIdentifier(link.subscription.name), change));
}

QList<Step> stopWorkerSteps(const SubscriptionLink &link)
{
    return {alterSubscription(link, "DISABLE"), onSubscriber("SELECT pg_sleep(1.5);")};
}

QList<Step> refreshSteps(const SubscriptionLink &link)
{
    const Step refresh = alterSubscription(link, "REFRESH PUBLICATION");
    return link.subscription.isEnabled ? QList{refresh} : QList{alterSubscription(link, "ENABLE"), refresh};
}

Step truncateStep(const Schema &subscriber, const QStringList &tables)
{
    QStringList sources;
    for (const QString &name : tables)
        sources.append(subscriber.table(name)->source());
    return onSubscriber(QString("TRUNCATE %1;").arg(sources.join(", ")));
}

QList<Step> settingSteps(Side side, const QString &setting, const QString &value)
{
    return {{side, QString("ALTER SYSTEM SET %1 = %2;").arg(setting, quoteLiteral(value))},
            {side, "SELECT pg_reload_conf();"}};
}

Fix raiseLimit(Side side, const QString &setting, qint64 current)
{
    return {.title = tr("Raise %1").arg(setting),
            .steps = {{side, QString("ALTER SYSTEM SET %1 = %2;").arg(setting).arg(current + 10)}},
            .note = tr("It takes effect only after a restart of the server.")};
}

Fix endSession(Side side, const Activity &session, int majorVersion)
{
    const QString sameTransaction =
        session.transactionStart.isEmpty() ? QString() : " AND xact_start = " + quoteLiteral(session.transactionStart);
    return {
        .title = tr("End the session of %1").arg(session.label()),
        .steps = {{side, QString("SELECT pg_terminate_backend(pid%1) FROM pg_stat_activity WHERE pid = %2%3;")
                             .arg(majorVersion >= 14 ? ", 5000" : "", QString::number(session.pid), sameTransaction)}},
        .loses = tr("Its open transaction is rolled back, and its client is disconnected."),
        .note = tr("If its owner can commit or roll back instead, nothing is lost.")};
}

QList<Fix> finishPrepared(Side side, const PreparedTransaction &transaction, const QString &currentDatabase)
{
    const QString database = transaction.database == currentDatabase ? QString() : transaction.database;
    const QString note = tr("Whether to commit or roll back is for the transaction's owner to decide.");
    return {{.title = tr("Commit the prepared transaction"),
             .steps = {{side, "COMMIT PREPARED " + quoteLiteral(transaction.gid) + ';', database}},
             .loses = tr("It can no longer be rolled back."),
             .note = note},
            {.title = tr("Roll the prepared transaction back"),
             .steps = {{side, "ROLLBACK PREPARED " + quoteLiteral(transaction.gid) + ';', database}},
             .loses = tr("Everything that it wrote."),
             .note = note}};
}

QList<Step> releaseSlotSteps(const Slot &slot, int majorVersion)
{
    if (!slot.isActive())
        return {};
    return {onPublisher(QString("SELECT %1 FROM pg_replication_slots WHERE slot_name = %2;")
                            .arg(majorVersion >= 14 ? "pg_terminate_backend(active_pid, 5000)"
                                                    : "pg_terminate_backend(active_pid), pg_sleep(1)",
                                 quoteLiteral(slot.name)))};
}

Fix dropSlot(const Slot &slot)
{
    return {.title = tr("Drop slot %1, if nothing needs it any more").arg(slot.name),
            .steps = {onPublisher(QString("SELECT pg_drop_replication_slot(%1);").arg(quoteLiteral(slot.name)))},
            .loses =
                tr("Every change that the slot's consumer has not read. That consumer would need a new snapshot.")};
}

Fix recreateSlot(const Facts &facts, const Slot &slot)
{
    if (const SubscriptionFacts *link = facts.subscriptionOf(slot.name))
        return rebuildSubscription(facts, *link);
    Fix fix = dropSlot(slot);
    fix.title = tr("Make slot %1 anew, and give its consumer a new snapshot").arg(slot.name);
    fix.steps = releaseSlotSteps(slot, facts.publisher.schema.version) + fix.steps;
    if (slot.isLogical)
        fix.steps.append({Side::Publisher,
                          createSlotSql(slot.name, slot.plugin, slot.twoPhase == true, slot.failover == true),
                          slot.database == facts.publisher.state.server.database ? QString() : slot.database});
    else
        fix.steps.append(
            onPublisher(QString("SELECT pg_create_physical_replication_slot(%1);").arg(quoteLiteral(slot.name))));
    if (!facts.subscriber && slot.plugin == "pgoutput")
        fix.note = tr("If a subscription reads this slot, do not use this fix: examine again with the subscriber, to "
                      "get one that copies its tables.");
    return fix;
}

Fix rebuildSubscription(const Facts &facts, const SubscriptionFacts &link)
{
    // A refresh against an empty publication makes it forget its tables, and it keeps its password and options.
    const Subscription &subscription = link.subscription;
    const QString empty = quoteIdentifier(QString("tuskscope_empty_%1").arg(subscription.oid));
    QList<Step> steps{onPublisher("DROP PUBLICATION IF EXISTS " + empty + ';'),
                      onPublisher("CREATE PUBLICATION " + empty + ';')};
    if (!subscription.isEnabled)
        steps += alterSubscription(link, "ENABLE");
    steps += alterSubscription(link, "SET PUBLICATION " + empty);
    steps += stopWorkerSteps(link);
    steps += alterSubscription(
        link, QString("SET PUBLICATION %1 WITH (refresh = false)").arg(identifierList(subscription.publications)));
    steps += onPublisher("DROP PUBLICATION " + empty + ';');
    if (const Slot *slot = facts.publisher.state.slot(subscription.slotName))
        steps += dropSlot(*slot).steps;
    if (subscription.origin > facts.publisher.laterState.server.position)
        steps += moveOrigin(link, {});

    QStringList tables = link.sent.keys();
    tables.removeIf([&](const QString &name) { return !facts.subscriber->schema.table(name); });
    QStringList labels;
    for (const QString &name : tables)
        labels.append(link.sent.value(name).table->label());
    if (!tables.isEmpty())
        steps += truncateStep(facts.subscriber->schema, tables);
    steps += onPublisher(
        createSlotSql(subscription.slotName, "pgoutput", false, subscription.options.value("failover") == "on"));
    steps += {alterSubscription(link, "ENABLE"), alterSubscription(link, "REFRESH PUBLICATION")};
    return {.title = tr("Make a new slot, and copy the subscription's tables again"),
            .steps = steps,
            .loses = tr("Every row of %1 on the subscriber is deleted before the copy, so rows that only the "
                        "subscriber has are lost.")
                         .arg(nameList(labels))};
}

std::optional<Fix> skipTransaction(const Facts &facts, const SubscriptionFacts &link, int position)
{
    const Backlog *backlog = facts.backlogOf(link.subscription.slotName);
    if (!backlog || !link.knowsOrigin || link.subscription.options.value("two_phase", "off") != "off")
        return std::nullopt;
    const Lsn commit = backlog->changes[position].commitLsn;
    if (backlog->changes.first().commitLsn != commit || !backlog->transactions.contains(commit))
        return std::nullopt;

    Fix fix{.title = tr("Skip the whole transaction")};
    if (facts.subscriber->schema.version >= 15)
        fix.steps = {alterSubscription(link, QString("SKIP (lsn = '%1')").arg(commit.toString()))};
    else
        fix.steps = stopWorkerSteps(link)
                    << moveOrigin(link, backlog->transactions[commit]) << alterSubscription(link, "ENABLE");
    QStringList others;
    for (int index = 0; index < backlog->changes.size() && backlog->changes[index].commitLsn == commit; ++index) {
        if (index == position)
            continue;
        others.append(backlog->changes[index].describe());
        if (!backlog->changes[index].sql.isEmpty())
            fix.discarded.append(backlog->changes[index].sql);
    }
    const QString culprit = backlog->changes[position].describe();
    fix.loses =
        others.isEmpty()
            ? tr("The subscriber never gets the %1.").arg(culprit)
            : tr("The subscriber never gets the %1, nor %2: %3.")
                  .arg(culprit, formatCount(others.size(), tr("other change"), tr("other changes")), nameList(others));
    return fix;
}

Step replaceCall(const Notifier &notifier, const QString &call)
{
    return onPublisher(QString(notifier.definition).replace(notifier.call.text, call).trimmed() + ';');
}

bool wasDisabledByError(const Subscription &subscription)
{
    return !subscription.isEnabled && subscription.options.value("disable_on_error") == "on" &&
           subscription.errors() > 0;
}

QString workerEvidence(const SubscriptionFacts &link)
{
    const Subscription &subscription = link.subscription;
    const QString state = !subscription.isEnabled ? tr("Subscription %1 is disabled.")
                          : link.isRunning        ? tr("Subscription %1 has an apply worker running.")
                                                  : tr("Subscription %1 has no apply worker running.");
    if (!subscription.applyErrors)
        return state.arg(subscription.name);
    return state.arg(subscription.name) + ' ' +
           tr("Its apply_error_count is %1 and its sync_error_count %2.")
               .arg(*subscription.applyErrors)
               .arg(subscription.syncErrors.value_or(0));
}

RowPair incomingRow(const PendingChange &change)
{
    const PendingChange::Tuple &tuple = change.after.values.isEmpty() ? change.before : change.after;
    RowPair pair{.columns = tuple.values.isEmpty() ? QStringList() : change.columns(), .incoming = tuple.values};
    for (const int column : tuple.unknown)
        pair.unsent.append(pair.columns[column]);
    return pair;
}

void pointAt(Finding &finding, const SubscriptionFacts &link, const PendingChange &change, int position)
{
    finding.slot = link.subscription.slotName;
    finding.lsn = change.lsn;
    finding.publications = link.subscription.publications;
    finding.pendingIndex = position;
    finding.blocks.append(link.flow());
    finding.evidence << tr("Pending in slot %1: %2 at %3, in transaction %4, which commits at %5.")
                            .arg(finding.slot, change.describe(), change.lsn.toString(), QString::number(change.xid),
                                 change.commitLsn.toString())
                     << workerEvidence(link);
    if (const RowPair pair = incomingRow(change); !pair.columns.isEmpty())
        finding.rows = pair;
}

qint64 walAllowance(const Facts &facts)
{
    const qint64 usual = facts.publisher.health.number("max_wal_size").value_or(1 << 30);
    const std::optional<qint64> limit = facts.publisher.state.server.maxSlotWalKeepSize;
    return limit ? std::min(usual, std::max<qint64>(*limit / 2, 16 << 20)) : usual;
}

QString retentionEvidence(const Facts &facts, const Slot &slot)
{
    QString text =
        tr("Slot %1 keeps %2 of WAL, from restart_lsn %3, against a max_wal_size of %4.")
            .arg(slot.name, formatBytes(double(slot.retained.value_or(0))), slot.restart.value_or(Lsn()).toString(),
                 formatBytes(double(facts.publisher.health.number("max_wal_size").value_or(0))));
    if (!slot.walStatus.isEmpty())
        text += ' ' + tr("Its wal_status is %1.").arg(slot.walStatus);
    if (slot.safeWalSize > 0)
        text += ' ' + tr("After %1 more it is lost.").arg(formatBytes(double(*slot.safeWalSize)));
    return text;
}

QList<Slot> livingSlots(const Facts &facts)
{
    QList<Slot> slots = facts.publisher.state.slots;
    slots.removeIf([](const Slot &slot) { return slot.isOurs() || slot.isLost(); });
    return slots;
}

} // namespace Tusk::Doctor
