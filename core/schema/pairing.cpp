#include "core/schema/pairing.h"

#include "core/profiles/connection_string.h"
#include "protocol/base/quoting.h"

namespace Tusk {
namespace {

/// Host names say little, since each machine has its own for the other; slots and publications say more.
bool readsFrom(const ServerSide &publisher, const SubscriptionLink &link, const Keywords &source)
{
    const Subscription &subscription = link.subscription;
    const QString &database = publisher.state.server.database;
    if (source.value("dbname", database) != database)
        return false;
    const SubscriptionWorker *worker = subscription.applyWorker();
    const bool isStreaming = worker && worker->received > Lsn();
    if (const Slot *slot = publisher.state.slot(subscription.slotName))
        return slot->database == database && (link.namesPublisherPort || slot->isActive() || !isStreaming);
    return !isStreaming && std::ranges::any_of(subscription.publications, [&](const QString &name) {
        return publisher.schema.publication(name) != nullptr;
    });
}

} // namespace

Result<ServerSide> ServerSide::read(Connection &connection, Schema::Detail detail, const Context &context)
{
    TUSK_TRY(schema, Schema::read(connection, detail, context));
    TUSK_TRY(state, readSnapshot(connection, context));
    return ServerSide{state, schema};
}

Status checkAreTwo(const Snapshot &publisher, const Snapshot &subscriber)
{
    if (publisher.server.startedAt == subscriber.server.startedAt &&
        publisher.server.database == subscriber.server.database)
        return fail(Error::Kind::Input, tr("The subscriber is the publisher's own database."),
                    tr("Give the connection of the database that has the subscription."));
    return {};
}

Result<Pairing> pairSubscriptions(const ServerSide &publisher, quint16 publisherPort, Connection &subscriber,
                                  const Snapshot &subscriberState, const Context &context)
{
    QHash<qint64, Keywords> sources;
    if (subscriberState.server.rights.subscriptionSources) {
        TUSK_TRY(rows, inspect(subscriber, "SELECT oid, subconninfo FROM pg_subscription", context));
        for (const Row &row : rows)
            sources.insert(row.integer("oid").value_or(0),
                           parseConnectionString(row.text("subconninfo")).value_or(Keywords()));
    }
    Pairing pairing;
    QSet<QString> written;
    for (const Subscription &subscription : subscriberState.subscriptions) {
        if (subscription.database != subscriberState.server.database)
            continue;
        TUSK_TRY(tables, readSubscriptionTables(subscriber, subscription.oid, context));
        const Keywords source = sources.value(subscription.oid);
        SubscriptionLink link{.subscription = subscription,
                              .role = source.value("user"),
                              .namesPublisherPort =
                                  !source.isEmpty() &&
                                  source.value("port", "5432").split(',').contains(QString::number(publisherPort))};
        for (const SubscriptionTable &table : tables) {
            const QString name = quoteQualified(table.schema, table.name);
            link.subscribed.insert(name, table);
            (written.contains(name) ? pairing.sharedTables : written).insert(name);
        }
        if (!readsFrom(publisher, link, source)) {
            pairing.otherSubscriptions.append(subscription.name);
            continue;
        }
        if (const Slot *slot = publisher.state.slot(subscription.slotName); slot && slot->sender)
            link.role = slot->sender->user;
        link.sent = sentTables(publisher.schema, subscription.publications);
        pairing.links.append(link);
    }
    return pairing;
}

} // namespace Tusk
