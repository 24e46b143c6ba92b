#pragma once

#include "core/catalog/slot.h"
#include "core/catalog/subscription.h"

namespace Tusk {

/// What this role may read.
struct CatalogRights
{
    bool statistics = false; ///< Other roles' senders and sessions, as pg_monitor allows.
    bool origins = false;
    bool subscriptionSources = false;
    bool walFolder = false;
    bool controlFile = false;
};

struct ServerFacts
{
    int version = 0; ///< As server_version_num.
    QString user;
    QString database;
    QString systemId;  ///< Empty if it cannot be read.
    QString startedAt; ///< Differs after a restart.
    bool isStandby = false;
    QString walLevel;
    qint64 maxSlots = 0;
    qint64 maxSenders = 0;
    std::optional<qint64> maxSlotWalKeepSize; ///< In bytes; none if unlimited.
    double notifyQueueUsage = 0;              ///< From 0 to 1.
    Lsn position;                             ///< Written on a primary; replayed on a standby.
    Lsn walEnd;                               ///< The same, but on a standby what it has received.
    CatalogRights rights;
    double idleSlotTimeout = 0; ///< In seconds; 0 if there is none.
};

/// The replication state of a whole server, all databases, at one moment.
struct Snapshot
{
    Timestamp time; ///< By our clock.
    ServerFacts server;
    QList<Slot> slots;
    QList<Sender> senders;
    QList<Subscription> subscriptions;

    const Slot *slot(const QString &name) const;
    /// In the connected database.
    const Subscription *subscription(const QString &name) const;
};

/// Takes one round trip when given the rights that the previous snapshot found, and otherwise two.
Result<Snapshot> readSnapshot(Connection &connection, const Context &context,
                              std::optional<CatalogRights> rights = std::nullopt);

/// What this role cannot see, with the grant as its fix; none if it sees everything that the snapshot would hold.
std::optional<Error> missingRights(const Snapshot &snapshot);

} // namespace Tusk
