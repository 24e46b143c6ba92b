#pragma once

#include "core/server/session.h"
#include "core/stream/watch.h"

namespace Tusk {

/// A throwaway server with a small shop at work on it, a warehouse database that subscribes to the shop, and a slot
/// that nobody reads. It stops with this object.
class Demo
{
public:
    struct Servers
    {
        ConnectionConfig shop;
        ConnectionConfig warehouse;
        WatchOptions watch; ///< Shows every kind of message that this server can send.
    };

    /// A typical way for replication to break.
    struct Fault
    {
        QString title;
        QString shopSql;
        QString warehouseSql;
    };
    static QList<Fault> faults();

    QFuture<Result<Servers>> start(std::chrono::milliseconds tick = 350ms);
    /// Call once start() has succeeded.
    QFuture<Status> cause(const Fault &fault, const Servers &servers);

private:
    Worker m_workload;
    std::vector<std::unique_ptr<Session>> m_culprits; ///< Kept, as a fault may be an open transaction.
};

} // namespace Tusk
