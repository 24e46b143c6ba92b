#pragma once

#include "protocol/base/timestamp.h"

#include <QHash>

#include <optional>

namespace Tusk {

/// Which messages a follower has dealt with, by QueueRow::key. It holds the last `capacity` at least, and twice that
/// at most.
class MessageLedger
{
public:
    struct Entry
    {
        quint32 count = 0;      ///< Rows with no id may be exactly alike.
        bool isAwaited = false; ///< It was read from the table, and its notification has yet to come.
    };

    explicit MessageLedger(qsizetype capacity) : m_capacity(capacity) {}

    /// Null if unknown. It lives until the next add().
    Entry *find(size_t key);
    quint32 count(size_t key);
    Entry &add(size_t key, Timestamp createdAt);

    /// Of messages created at or before this, the ledger cannot tell.
    std::optional<Timestamp> horizon() const { return m_horizon; }
    void raiseHorizon(Timestamp time) { m_horizon = std::max(m_horizon.value_or(time), time); }

private:
    struct Generation
    {
        QHash<size_t, Entry> entries;
        Timestamp newest;
    };

    qsizetype m_capacity;
    Generation m_young;
    Generation m_old;
    std::optional<Timestamp> m_horizon;
};

} // namespace Tusk
