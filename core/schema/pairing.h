#pragma once

#include "core/catalog/snapshot.h"
#include "core/schema/publishing.h"

namespace Tusk {

/// A server's replication state, and the schema of the connected database.
struct ServerSide
{
    static Result<ServerSide> read(Connection &connection, Schema::Detail detail, const Context &context);

    Snapshot state;
    Schema schema;
};

/// A subscription to the publisher at hand. Tables are keyed by Table::sqlName().
struct SubscriptionLink
{
    Subscription subscription;
    QString role; ///< As which it logs in on the publisher; empty if that cannot be seen.
    bool namesPublisherPort = false;
    QMap<QString, SentTable> sent;
    QMap<QString, SubscriptionTable> subscribed;
};

struct Pairing
{
    QList<SubscriptionLink> links;
    QStringList otherSubscriptions; ///< Those that read from some other server or database.
    QSet<QString> sharedTables;     ///< More than one subscription writes to these.
};

/// Fails if both are the same database of the same server, which would agree with itself.
Status checkAreTwo(const Snapshot &publisher, const Snapshot &subscriber);

/// Finds the subscriptions of the subscriber's database that read from this publisher. The result points into
/// `publisher`, which was reached at `publisherPort`.
Result<Pairing> pairSubscriptions(const ServerSide &publisher, quint16 publisherPort, Connection &subscriber,
                                  const Snapshot &subscriberState, const Context &context);

} // namespace Tusk
