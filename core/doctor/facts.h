#pragma once

#include "core/compare/compare.h"
#include "core/doctor/notifiers.h"
#include "core/doctor/rehearsal.h"
#include "core/doctor/server_health.h"
#include "core/notify/probe.h"

namespace Tusk::Doctor {

/// A server seen twice, a moment apart, so that what passes by itself is not taken for a fault.
struct ServerLook : ServerSide
{
    ServerHealth health;
    Snapshot laterState;
    ServerHealth laterHealth;
};

/// Changes, and what they ran into when rehearsed on the subscriber.
struct Trial
{
    enum class Source {
        Backlog,     ///< The changes that are pending.
        InitialCopy, ///< A sample of the publisher's rows, for a table that is still to be copied.
        Sample,      ///< The same, in place of a backlog that could not be read.
    };

    Source source = Source::Backlog;
    QList<PendingChange> changes;
    QList<Obstacle> obstacles;
};

/// A right that a role lacks on a table.
struct MissingRight
{
    QString table; ///< As Schema::Table::sqlName().
    QString role;
    QString what;
    QString grant; ///< SQL.
};

struct SubscriptionFacts : SubscriptionLink
{
    /// The names under which findings block, or suffer from, this subscription's changes or one table's copy.
    QString flow() const;
    QString copyOf(const QString &table) const;

    QMap<QString, QList<int>> pending; ///< By table, the first pending change of each kind and each definition.
    bool isRunning = false;
    bool knowsOrigin = false;
    bool hasProgressed = false; ///< Between the two looks.
    QStringList copying;        ///< Tables whose initial copy was unfinished at both looks.
    QSet<QString> withCopyWorker;
    QSet<QString>
        withRows; ///< Of the tables that a refresh or a copy would fill, those that are not known to be empty.
    QHash<QString, QString> partitionBounds; ///< Of sent partitions that the subscriber lacks.
    QList<Trial> trials;
    QList<MissingRight> cannotRead;             ///< On the publisher.
    QList<MissingRight> cannotWrite;            ///< On the subscriber.
    QString loginProblem;                       ///< As what ALTER ROLE would have to give.
    std::optional<TableComparison> suspectRows; ///< Compared because nothing else explained a stop.
};

/// All that the rules judge. Its parts point into each other, so it stays where it is made.
struct Facts
{
    Facts() = default;
    Q_DISABLE_COPY_MOVE(Facts)

    const SubscriptionFacts *subscriptionOf(const QString &slot) const;
    /// Null if it was not read.
    const Backlog *backlogOf(const QString &slot) const;

    bool isQuick = false; ///< Only the publisher's catalogs were read, once.
    ServerLook publisher;
    std::optional<ServerLook> subscriber;
    QList<SubscriptionFacts> subscriptions;
    QMap<QString, Backlog> backlogs;
    QList<MissingRight> sendersCannotRead; ///< With no subscriber: what the roles of logical senders lack.
    SequenceCheck sequences;

    const Schema::Table *table = nullptr; ///< The one that was asked about.
    QList<TableComparison> comparisons;   ///< Of it, or of its partitions.

    QString channel; ///< The one that was asked about.
    QList<Notifier> notifiers;
    std::optional<Delivery> delivery;

    QList<NotChecked> notChecked;
};

/// Those that the subscriber asks for; with no subscription, all.
QStringList publicationsInUse(const Facts &facts);
/// Those of them that send the table that was asked about, or one of its partitions.
QList<const Schema::Publication *> publicationsOfTable(const Facts &facts);
/// Of insert, update and delete, those that none of them publishes.
QStringList unpublishedOperations(const QList<const Schema::Publication *> &publications);

QString flowOf(const QString &slot);
/// For a slot that a table's initial copy made, its name for SubscriptionFacts::copyOf(); otherwise empty.
QString copyBehind(const Slot &slot);

} // namespace Tusk::Doctor
