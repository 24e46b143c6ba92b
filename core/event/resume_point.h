#pragma once

#include "protocol/replication/event.h"

#include <QSet>

namespace Tusk {

/// How far a stream has got: enough to carry on from another connection with nothing lost or repeated.
struct ResumePoint
{
    void advance(const Event &event);
    /// Takes a keepalive's position: the server has sent every commit before it.
    void reach(Lsn position);
    bool isInsideTransaction() const { return openCount > 0; }

    Lsn boundary; ///< Every transaction that ends at or before this has been received whole.
    /// The committed transaction that is partly received, and how many of its events we have, definitions aside.
    quint32 openXid = 0;
    qint64 openCount = 0;
    Lsn lastLsn;
    QSet<quint32> streamed; ///< Transactions being streamed, whose end has not come.
    QSet<quint32> prepared; ///< Prepared transactions that await their commit or rollback.
};

} // namespace Tusk
