#pragma once

#include "protocol/client/connection.h"

namespace Tusk {

struct CatalogRights;

/// A process of a subscription, from pg_stat_subscription.
struct SubscriptionWorker
{
    enum class Kind { Apply, ParallelApply, TableSync };

    qint64 pid = 0;
    Kind kind = Kind::Apply;
    QString table;
    std::optional<Lsn> received, reported;
    std::optional<double> secondsSinceMessage;
};

/// What is unknown, or beyond the server's version, is empty.
struct Subscription
{
    qint64 oid = 0;
    QString name;
    QString database;
    QString owner;
    bool isEnabled = false;
    QString slotName;
    QStringList publications;
    QMap<QString, QString> options; ///< By their names in CREATE SUBSCRIPTION: binary, streaming and so on.
    std::optional<Lsn> skipLsn;
    std::optional<Lsn> origin; ///< On the publisher: the end of the last transaction applied here.
    QList<SubscriptionWorker> workers;
    std::optional<qint64> applyErrors, syncErrors;
    QMap<QString, qint64> conflicts;             ///< By kind: insert_exists and so on.
    std::optional<qint64> tables, tablesSyncing; ///< Known only in the connected database.

    const SubscriptionWorker *applyWorker() const;
    std::optional<qint64> errors() const;
    std::optional<qint64> conflictCount() const;
    QString stateText() const;
};

struct SubscriptionTable
{
    qint64 oid = 0;
    QString schema;
    QString name;
    QChar state; ///< As srsubstate.
    std::optional<Lsn> lsn;
    std::optional<qint64> copiedRows, copiedBytes; ///< While it is being copied, from PostgreSQL 14.

    QString stateText() const;
};

QString subscriptionsSql(int serverVersion, const CatalogRights &rights);
QString subscriptionWorkersSql();
Subscription subscriptionOf(const Row &row, const QList<Row> &workers);
/// The connection must be to the subscription's database.
Result<QList<SubscriptionTable>> readSubscriptionTables(Connection &connection, qint64 subscription,
                                                        const Context &context);

} // namespace Tusk
