#pragma once

#include "core/schema/inspect.h"
#include "core/stream/watch.h"

namespace Tusk::Doctor {

/// A change to one table that a consumer has yet to take.
struct PendingChange
{
    struct Tuple
    {
        SqlValues values;   ///< By the relation's columns; empty if there is no such row.
        QList<int> unknown; ///< Unchanged TOAST, or not sent.
    };

    /// As Schema::Table::sqlName().
    QString table() const;
    QString tableLabel() const;
    int columnIndex(const QString &column) const;
    /// The column's value in the row that the change writes; none if it is not known.
    std::optional<SqlValue> newValue(const QString &column) const;
    /// The same for the row that it replaces, of which only the replica identity is known.
    std::optional<SqlValue> oldValue(const QString &column) const;
    QStringList columns() const;
    QStringList keyColumns() const;
    /// "INSERT on public.parcel (id = 4)".
    QString describe() const;

    EventKind kind = EventKind::Insert;
    std::shared_ptr<const Relation> relation;
    Lsn lsn;
    Lsn commitLsn;
    quint32 xid = 0;
    Tuple before;
    Tuple after;
    QString sql; ///< Only if it was asked for.
};

/// The start of what a slot holds.
struct Backlog
{
    /// "3 changes in 1 transaction", "at least 5,000 changes in 20 transactions".
    QString describe() const;
    bool isEmpty() const { return isComplete && changes.isEmpty() && otherMessages == 0; }

    QList<PendingChange> changes;
    qint64 otherMessages = 0;
    QMap<Lsn, Lsn> transactions; ///< The commit and end of each that has changes and was read whole.
    bool isComplete = false;     ///< Nothing more was pending.
    QStringList publications;
    QStringList newerPublications; ///< Those that did not exist yet when a pending change was written.
    bool arePublicationsGuessed = false;
};

struct BacklogRequest
{
    WatchOptions watch; ///< The slot, its publications and plugin options, the start and the end.
    qsizetype mostChanges = 0;
    bool wantsSql = false;
};

/// Reads from a temporary copy of the slot until the request's end, its limit or its duration.
Result<Backlog> readBacklog(const ConnectionConfig &config, BacklogRequest request, const Context &context);

} // namespace Tusk::Doctor
