#pragma once

#include "core/stream/watch.h"
#include "protocol/client/connection.h"

namespace Tusk {

/// A watch that the server looks able to serve, with every default settled.
struct WatchPlan
{
    ConnectionConfig config; ///< On the slot's own database.
    SourceInfo source;
    bool slotExists = false;
    Lsn slotConfirmed;
    bool publicationsAreGuessed = false;
    qint64 walBudget = 0;
    Lsn insertLsn;                              ///< Every commit so far lies before this.
    std::chrono::milliseconds flushDelay = 0ms; ///< The longest that an asynchronous commit stays unflushed.
    std::chrono::milliseconds senderTimeout = 0ms;
    QString replicationGrant; ///< SQL that lets this role replicate.
    QStringList notes;
};

/// Checks what streaming needs, changing nothing. It moves `connection` to the slot's database if need be.
Result<WatchPlan> planWatch(ConnectionPtr &connection, const WatchOptions &options, const Context &context);

/// Whether this value of synchronous_standby_names would count a connection of this name as a standby.
bool matchesStandbyNames(const QString &setting, const QString &applicationName);
Error wouldBeSynchronous(const QString &setting);

/// Adds the next step to an error from opening or starting a stream.
Error explainStreamError(Error error, const WatchPlan &plan);

} // namespace Tusk
