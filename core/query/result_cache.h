#pragma once

#include "core/query/row_store.h"
#include "core/server/server_link.h"

#include <QCache>
#include <QElapsedTimer>

namespace Tusk {

/// A ServerLink service that keeps the results of reads, by statement and parameters. A result goes when the change
/// stream shows a change to one of its tables, when we write, when it is too old, or to make room. One that is asked
/// for in the second half of its life is read again in the background.
class ResultCache : public QObject
{
    Q_OBJECT

public:
    struct Hit
    {
        RowStorePtr rows;
        std::chrono::milliseconds age{0};
    };
    /// Taken before a read begins, so that a change made meanwhile keeps its result out.
    struct Ticket
    {
        quint64 changeCount = 0;
        QElapsedTimer since;
    };

    explicit ResultCache(ServerLink &server);

    void setLimits(qint64 bytes, std::chrono::milliseconds age);

    std::optional<Hit> find(const Statement &statement);
    Ticket ticket() const;
    /// `tables` are as cacheableTables() gave them.
    void store(const Statement &statement, const RowStorePtr &rows, const QStringList &tables, const Ticket &ticket);

    /// For catalog lookups: answers from the cache, at once, or else from the server. A failure gives no rows.
    void lookUp(const Statement &statement, QObject *receiver,
                const std::function<void(const QList<QStringList> &)> &handler);

    /// Each as "schema.table" with no quotes.
    void invalidate(const QStringList &tables);
    /// After a write of our own, which through triggers and cascades can reach any table.
    void clear();

private:
    struct Entry
    {
        RowStorePtr rows;
        QStringList tables;
        Ticket ticket;
        bool isRefilling = false;
    };

    bool isCurrent(const QStringList &tables, const Ticket &ticket) const;
    QFuture<Result<RowStorePtr>> fill(const Statement &statement, const QStringList &tables);

    Session m_session;
    QCache<QByteArray, Entry> m_entries;
    std::chrono::milliseconds m_ageLimit{0};
    quint64 m_changeCount = 0;
    quint64 m_clearedAt = 0;
    QHash<QString, quint64> m_changedAt;
};

/// The tables that a statement's result follows from, or nothing if it may not be cached: when it is more than one
/// plain SELECT, calls a volatile function, reads a view, a catalog or statistics, or runs in a transaction or in a
/// session with settings of its own.
Result<std::optional<QStringList>> cacheableTables(Connection &connection, const QString &sql, const Context &context);

} // namespace Tusk
