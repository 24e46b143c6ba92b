#pragma once

#include "core/doctor/facts.h"

// Fixes and sentences that more than one rule uses.
namespace Tusk::Doctor {

Step onPublisher(const QString &sql);
Step onSubscriber(const QString &sql);
/// One step for each statement.
QList<Step> stepsOf(Side side, const QString &script);
Step alterSubscription(const SubscriptionLink &link, const QString &change);
/// Disables it, and gives its worker a moment to let go of its origin and its slot.
QList<Step> stopWorkerSteps(const SubscriptionLink &link);
/// Enables the subscription first if need be, since only then can it be refreshed.
QList<Step> refreshSteps(const SubscriptionLink &link);
Step truncateStep(const Schema &subscriber, const QStringList &tables);
/// ALTER SYSTEM and a reload.
QList<Step> settingSteps(Side side, const QString &setting, const QString &value);
Fix raiseLimit(Side side, const QString &setting, qint64 current);

/// Ends the session only if it is still in the same transaction.
Fix endSession(Side side, const Activity &session, int majorVersion);
QList<Fix> finishPrepared(Side side, const PreparedTransaction &transaction, const QString &currentDatabase);
/// Ends the connection of whatever reads the slot, and waits for that.
QList<Step> releaseSlotSteps(const Slot &slot, int majorVersion);
Fix dropSlot(const Slot &slot);
/// A new slot of the same name; for a subscription, with a fresh copy of its tables.
Fix recreateSlot(const Facts &facts, const Slot &slot);
Fix rebuildSubscription(const Facts &facts, const SubscriptionFacts &link);
/// Skips the transaction of this pending change. None unless it is known to be the next, and was read whole.
std::optional<Fix> skipTransaction(const Facts &facts, const SubscriptionFacts &link, int position);
/// Defines the function anew, with this text in place of its call.
Step replaceCall(const Notifier &notifier, const QString &call);

bool wasDisabledByError(const Subscription &subscription);
/// Whether its worker runs, and its error counts.
QString workerEvidence(const SubscriptionFacts &link);
/// Ties the finding to a change that the subscription has pending.
void pointAt(Finding &finding, const SubscriptionFacts &link, const PendingChange &change, int position);
RowPair incomingRow(const PendingChange &change);

/// How much WAL a slot may keep before that is worth a finding.
qint64 walAllowance(const Facts &facts);
QString retentionEvidence(const Facts &facts, const Slot &slot);
/// All but the lost ones and our own temporary copies.
QList<Slot> livingSlots(const Facts &facts);

} // namespace Tusk::Doctor
