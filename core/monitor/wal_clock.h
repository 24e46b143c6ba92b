#pragma once

#include "core/catalog/snapshot.h"

namespace Tusk {

/// Says how long ago a position was written. The server reports lag times only for consumers that answer.
class WalClock
{
public:
    /// Everything before `position` had been written by `time`.
    struct Mark
    {
        Lsn position;
        qint64 time = 0;
    };

    /// Marks must come in order of position.
    void add(Mark mark);
    /// The least age, in seconds, of the WAL that follows `position`; none if the marks tell nothing of it.
    std::optional<double> ageAfter(Lsn position, qint64 now) const;

private:
    QList<Mark> m_marks;
};

/// Marks from the dates of the files in pg_wal, for the time before we connected. None without pg_monitor.
Result<QList<WalClock::Mark>> readWalFileMarks(Connection &connection, const Snapshot &snapshot,
                                               const Context &context);

} // namespace Tusk
